#include "commands/parts.hpp"

#include <brine/load_each.hpp>
#include <brine/pytorch/classes.hpp>

#include "commands/input.hpp"

namespace brine::cli {
namespace {

using Visit = std::function<void(const Part&)>;

/// A part has the work that its own bytes earn. What any input is granted, and what the earlier bytes that it can reach
/// through a shared memo earn, shrinks from part to part. Otherwise many tiny parts would each be granted all of it.
Limits limits_for_part(const Limits& limits, std::uint64_t number, std::uint64_t own_size, std::uint64_t reach) {
  constexpr std::uint64_t parts_in_full = 2;
  Limits granted = limits.for_input(reach);
  if (limits.work.per_input_byte > 0 && number > parts_in_full) {
    const std::uint64_t common = limits.work.for_input(reach - own_size) / (number - 1);
    granted.work = Allowance(common, limits.work.per_input_byte).for_input(own_size);
  }
  return granted;
}

/// `stored_share` is how many bytes of the file one byte of the input stands for.
template <class Input>
void for_each_pickle(const Input& input, double stored_share, const Request& request, LoadOptions options,
                     Screen& screen, const Visit& visit) {
  Registry classes = *options.classes;
  pytorch::add_classes(classes);
  options.classes = &classes;
  const auto stored = [&](std::uint64_t size) {
    return static_cast<std::uint64_t>(stored_share * static_cast<double>(size));
  };
  std::uint64_t number = 0;
  const auto visit_pickle = [&](const Pickle& pickle) {
    const std::uint64_t end = pickle.offset + pickle.bytes.size();
    if constexpr (std::same_as<Input, Reader>) screen.limit_output(request.limits.for_input(end));
    ++number;
    const std::uint64_t reach = pickle.memo == Memo::shared ? end : pickle.bytes.size();
    if (pickle.is_memo_in_doubt) {
      screen.note_later(fmt::format(
          "pickle {} would read differently if one Pickler wrote them all; if so, pass --shared-memo", number));
    }
    note_dropped_calls(pickle.document, screen);
    const Limits limits = limits_for_part(request.limits, number, stored(pickle.bytes.size()), stored(reach));
    visit({nullptr, &pickle.document, Format::pickle, limits, number});
  };
  load_each(input, visit_pickle, memo_of(request), options);
  if (number == 0) throw Error(ErrorCode::empty, "the input is empty");
}

Part part_of(const pytorch::Checkpoint& checkpoint, std::uint64_t number) {
  return {&checkpoint, nullptr, checkpoint.format(), checkpoint.limits(), number};
}

void for_each_in_file(const Source& source, const Request& request, Screen& screen, const Visit& visit) {
  LoadOptions options = load_options(request);
  const Limits whole = request.limits.for_input(source.size());
  screen.limit_output(whole);
  Source rest = unpack_noting(source, request, screen);
  const bool is_packed = rest.size() != source.size();
  if (is_packed) options.limits = whole;
  if (detect_format(rest, whole).format == Format::pickle) {
    const double share =
        static_cast<double>(source.size()) / static_cast<double>(std::max<std::uint64_t>(rest.size(), 1));
    return for_each_pickle(rest.read_all(), share, request, options, screen, visit);
  }
  Tally work("work", whole.work);
  for (std::uint64_t number = 1; number == 1 || rest.size() > 0; ++number) {
    constexpr std::uint64_t work_to_open = 1U << 16U;
    work.spend(work_to_open);
    if (number > 1) options.limits.work = whole.work.floor / number;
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
  const std::variant<Source, Reader> input = open_stream(request.file(), request, screen);
  if (const Source* source = std::get_if<Source>(&input)) return for_each_in_file(*source, request, screen, visit);
  for_each_pickle(std::get<Reader>(input), 1, request, load_options(request), screen, visit);
}

}  // namespace brine::cli
