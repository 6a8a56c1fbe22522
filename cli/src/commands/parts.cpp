#include "commands/parts.hpp"

#include <brine/load_each.hpp>
#include <brine/pytorch/classes.hpp>

#include "commands/input.hpp"

namespace brine::cli {
namespace {

using Visit = std::function<void(const Part&)>;

template <class Input>
void for_each_pickle(const Input& input, const Request& request, LoadOptions options, Screen& screen,
                     const Visit& visit) {
  Registry classes = *options.classes;
  pytorch::add_classes(classes);
  options.classes = &classes;
  std::uint64_t number = 0;
  const auto visit_pickle = [&](const Pickle& pickle) {
    const Limits limits = options.limits.for_input(pickle.offset + pickle.bytes.size());
    screen.limit_output(limits);
    spend_work(limits, price::visited_part);
    ++number;
    if (pickle.is_memo_in_doubt) {
      screen.note_later(fmt::format(
          "pickle {} would read differently if one Pickler wrote them all; if so, pass --shared-memo", number));
    }
    note_dropped_calls(pickle.document, screen);
    visit({nullptr, &pickle.document, Format::pickle, limits, number});
  };
  load_each(input, visit_pickle, memo_of(request), options);
  if (number == 0) throw Error(ErrorCode::empty, "the input is empty");
}

Part part_of(const pytorch::Checkpoint& checkpoint, std::uint64_t number) {
  return {&checkpoint, nullptr, checkpoint.format(), checkpoint.limits(), number};
}

void for_each_in_file(const Source& source, const Request& request, LoadOptions options, Screen& screen,
                      const Visit& visit) {
  const Limits whole = options.limits.for_input(source.size());
  screen.limit_output(whole);
  Source rest = unpack_noting(source, request, screen);
  const bool is_pickle = detect_format(rest, whole).format == Format::pickle;
  if (is_pickle || rest.size() != source.size()) options.limits = whole;
  if (is_pickle) return for_each_pickle(rest.read_all(), request, options, screen, visit);
  for (std::uint64_t number = 1; number == 1 || rest.size() > 0; ++number) {
    if (number > 1) {
      options.limits = whole;
      spend_work(whole, price::appended_checkpoint);
    }
    const pytorch::Checkpoint checkpoint = pytorch::open(rest, options);
    if (number == 1) screen.limit_output(checkpoint.limits());  // an index has the size of its shards
    rest = checkpoint.rest();
    // The last note is about the rest, which is read next.
    screen.note_later(checkpoint.notes().first(checkpoint.notes().size() - (rest.size() > 0 ? 1 : 0)));
    note_dropped_calls(checkpoint, screen);
    visit(part_of(checkpoint, number));
  }
}

}  // namespace

void for_each_part(const Request& request, Screen& screen, const Visit& visit) {
  if (!request.each || names_folder(request.file())) {
    const pytorch::Checkpoint checkpoint = open_checkpoint(request.file(), request, screen);
    screen.limit_output(checkpoint.limits());
    note_unread(checkpoint, request, screen);
    return visit(part_of(checkpoint, 1));
  }
  Spending total;
  LoadOptions options = load_options(request);
  options.limits.total = &total;
  const std::variant<Source, Reader> input = open_stream(request.file(), request, screen);
  if (const Source* source = std::get_if<Source>(&input))
    return for_each_in_file(*source, request, options, screen, visit);
  for_each_pickle(std::get<Reader>(input), request, options, screen, visit);
}

}  // namespace brine::cli
