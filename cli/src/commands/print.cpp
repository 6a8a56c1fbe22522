// The commands that print a file's graph.

#include <brine/file.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/text.hpp>

#include "commands/input.hpp"
#include "commands/parts.hpp"
#include "commands/tables.hpp"

namespace brine::cli {
namespace {

pytorch::PathTarget target_in(const Part& part, const Request& request) {
  if (part.checkpoint != nullptr) return part.checkpoint->at(request.path);
  return {at_path(part.pickle->root(), request.path, part.limits)};
}

/// Whether this is a tensor whose elements can be printed.
bool has_numbers(Value value) {
  const std::optional<pytorch::Tensor> tensor = pytorch::find_tensor(value);
  return tensor && !tensor->why_unreadable() && kind_of(tensor->dtype()) != DTypeKind::opaque;
}

bool fits_one_line(const pytorch::Tensor& tensor) { return tensor.shape().size() <= 1 && tensor.element_count() <= 6; }

void print_graph_of(const Document& document, const Limits& limits, Screen& screen) {
  to_graph_json(document, screen.writer(), limits);
  screen.write("\n");
}

}  // namespace

void show(const Request& request, Screen& screen) {
  for_each_part(request, screen, [&](const Part& part) {
    const pytorch::PathTarget target = target_in(part, request);
    // A whole model's numbers would bury its structure.
    const auto describe = [&](Value value) -> std::optional<std::string> {
      const bool shows_elements =
          has_numbers(value) && (value.is(target.value) || fits_one_line(pytorch::find_tensor(value).value()));
      return shows_elements ? std::nullopt : pytorch::describe_tensor(value);
    };
    if (show_table(target.value, request, part, screen)) return;
    pretty(target.value, screen.writer(),
           {.width = request.width, .full = request.full, .describe = describe, .limits = part.limits});
    screen.write("\n");
  });
}

void print_json(const Request& request, Screen& screen) {
  if (request.each && request.indent > 0)
    throw UsageError("--each prints one line for each pickle, so it takes no --indent");
  for_each_part(request, screen, [&](const Part& part) {
    JsonOptions options{.indent = request.indent, .limits = part.limits};
    options.data = request.data;
    options.threads = request.threads;
    options.replace = [&](Value value, Builder& builder) -> std::optional<Value> {
      if (request.data && has_numbers(value)) return std::nullopt;
      const std::optional<Value> description = pytorch::describe_tensor_as_dict(value, builder);
      if (request.data && description) {
        screen.note_later("a bare storage, or a tensor whose elements cannot be read, is described instead");
      }
      return description;
    };
    const pytorch::PathTarget target = target_in(part, request);
    if (request.data) keep_tables_as_rows(options, target.value, screen);
    to_json(target.value, screen.writer(), options);
    screen.write("\n");
  });
}

void print_graph(const Request& request, Screen& screen) {
  const auto print_checkpoint = [&](const pytorch::Checkpoint& checkpoint) {
    if (checkpoint.format() == Format::safetensors) {
      throw Error(ErrorCode::unsupported, "this is a safetensors file, which holds no pickle; try 'brine ls'");
    }
    note_unread(checkpoint, request, screen);
    print_graph_of(checkpoint.document(), checkpoint.limits(), screen);
  };
  if (names_folder(request.file())) return print_checkpoint(open_checkpoint(request.file(), request, screen));
  const Source source = open_source(request.file(), request, screen);
  const Source content = unpack_noting(source, request, screen);
  LoadOptions options = load_options(request);
  const bool is_pickle = may_be_pickle(detect_format(content, request.limits.for_input(source.size())).format);
  if (is_pickle || content.size() != source.size()) options.limits = request.limits.for_input(source.size());
  if (!is_pickle) return print_checkpoint(pytorch::open(content, options));
  // A plain pickle is only data here: what it says about tensors need not make sense.
  const LoadedFile contents = load_file_with_notes(content, options);
  screen.note_later(contents.notes);
  print_graph_of(contents.document, options.limits, screen);
}

}  // namespace brine::cli
