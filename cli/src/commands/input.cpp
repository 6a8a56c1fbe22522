#include "commands/input.hpp"
#include "commands/tables.hpp"

#include <brine/file.hpp>

#include <algorithm>

namespace brine::cli {
namespace {

constexpr std::size_t read_size = 64U << 10U;

Source after_skip(const Source& source, std::uint64_t skip) {
  if (skip > source.size()) {
    throw Error(ErrorCode::truncated,
                fmt::format("--skip {} passes the end: the input has {}", skip, count_text(source.size(), "byte")));
  }
  return skip == 0 ? source : source.slice(skip, source.size() - skip);
}

/// Appends what one read gives, and returns whether the stream goes on.
bool read_more(const Reader& input, std::string& bytes) {
  const std::size_t size = bytes.size();
  bytes.resize(size + read_size);
  bytes.resize(size + input(std::as_writable_bytes(std::span(bytes).subspan(size))));
  return bytes.size() > size;
}

/// Whether a stream that starts so is of plain pickles; nothing while too little has arrived to tell.
std::optional<bool> starts_pickles(const std::string& start) {
  Format format = Format::other;
  bool is_whole = false;
  try {
    format = detect_format(Source(Buffer(start))).format;
    if (!may_be_pickle(format)) return false;
    is_whole = disassemble(bytes_of(start), [](const Instruction&) {}) > 0;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::truncated && error.code() != ErrorCode::empty) return false;
  }
  return is_whole || start.size() >= read_size ? std::optional(format == Format::pickle) : std::nullopt;
}

}  // namespace

std::filesystem::path path_of(const std::string& utf8) { return std::u8string(utf8.begin(), utf8.end()); }

LoadOptions load_options(const Request& request) {
  return {.classes = &table_classes(),
          .strict = request.strict,
          .python2_strings = request.python2_strings,
          .limits = request.limits};
}

pytorch::Listing listing_of(const Request& request) {
  return request.all ? pytorch::Listing::all : pytorch::Listing::state_dict;
}

std::optional<Memo> memo_of(const Request& request) {
  return request.shared_memo ? std::optional(Memo::shared) : std::nullopt;
}

bool may_be_pickle(Format format) { return format == Format::pickle || format == Format::other; }

bool names_folder(const std::string& file) {
  std::error_code reported_on_opening;
  return file != "-" && std::filesystem::is_directory(path_of(file), reported_on_opening);
}

bool opens_by_path(const std::string& file, const Request& request) {
  if (request.skip > 0 && names_folder(file)) throw UsageError("--skip does not apply to a folder");
  return file != "-" && request.skip == 0;
}

Source open_source(const std::string& file, const Request& request, const Screen& screen) {
  return after_skip(file == "-" ? screen.console().read_input() : Source::file(path_of(file)), request.skip);
}

pytorch::Checkpoint open_checkpoint(const std::string& file, const Request& request, const Screen& screen) {
  if (opens_by_path(file, request)) return pytorch::open(path_of(file), load_options(request));
  return pytorch::open(open_source(file, request, screen), load_options(request));
}

Source unpack_noting(const Source& source, const Request& request, Screen& screen) {
  std::vector<std::string> notes;
  Source content = unpack(source, request.limits, &notes);
  screen.note_later(notes);
  return content;
}

std::variant<Source, Reader> open_stream(const std::string& file, const Request& request, Screen& screen) {
  const Reader& pipe = screen.console().read_pipe;
  if (file != "-" || !request.each || !pipe) return open_source(file, request, screen);

  std::string start;
  std::optional<bool> is_pickles;
  while (!is_pickles && read_more(pipe, start)) {
    if (start.size() > request.skip) is_pickles = starts_pickles(start.substr(request.skip));
  }
  if (is_pickles != true) {
    for (bool goes_on = is_pickles.has_value(); goes_on;) goes_on = read_more(pipe, start);
    return after_skip(Source(Buffer(std::move(start))), request.skip);
  }
  return Reader([&pipe, &screen, start, used = request.skip](std::span<std::byte> out) mutable {
    if (used == start.size()) {
      screen.flush();  // before it may have to wait
      return pipe(out);
    }
    const std::size_t count = start.copy(reinterpret_cast<char*>(out.data()), out.size(), used);
    used += count;
    return count;
  });
}

pytorch::StateDict select_tensors(const pytorch::Checkpoint& checkpoint, const Request& request, Screen& screen) {
  const std::optional<std::string>& under = request.selection.under;
  return select_further(
      under ? checkpoint.state_dict_under(*under, listing_of(request)) : checkpoint.state_dict(listing_of(request)),
      request, screen);
}

pytorch::StateDict select_further(const pytorch::StateDict& tensors, const Request& request, Screen& screen) {
  pytorch::Selection steps = request.selection;
  steps.under.reset();
  const pytorch::Selected selected = pytorch::select(tensors, steps);
  screen.note_later(selected.notes);
  if (request.command == Command::convert) return selected.tensors;  // its report has the rest
  if (selected.tensors.empty() && !tensors.empty() && selected.notes.empty()) {
    screen.note_later("the selection leaves no tensor");
  }
  screen.note_later(tensors.notes());
  note_hidden(tensors.hidden(), screen);
  return selected.tensors;
}

void note_hidden(std::size_t hidden, Screen& screen) {
  if (hidden == 0) return;
  screen.note_later(
      fmt::format("left out {} that a state dict would not hold; --all adds them", count_text(hidden, "tensor")));
}

void note_unread(const pytorch::Checkpoint& checkpoint, const Request& request, Screen& screen) {
  screen.note_later(checkpoint.notes());
  if (request.command != Command::graph) note_dropped_calls(checkpoint, screen);
  const bool has_each = request.command == Command::ls || request.command == Command::show ||
                        request.command == Command::json || request.command == Command::dis;
  if (has_each && checkpoint.trailing_bytes() > 0) screen.note_later("--each reads on after the end");
}

void note_dropped_calls(const pytorch::Checkpoint& checkpoint, Screen& screen) {
  // To ask for the document of these would unpack all their arrays.
  if (checkpoint.format() == Format::npy || checkpoint.format() == Format::npz) return;
  note_dropped_calls(checkpoint.document(), screen);
}

void note_dropped_calls(const Document& document, Screen& screen) {
  if (document.calls().empty()) return;
  screen.note_later(fmt::format("the pickle also makes {} whose result it drops; 'brine graph' shows everything",
                                count_text(document.calls().size(), "call")));
}

}  // namespace brine::cli
