// What `load_file` reads, here with tensors.

#include "containers/formats.hpp"

namespace brine::detail {
namespace {

Container read_plain_file(const FormatInput& input, Opening& opening) {
  PackedArrays packed;
  const FileContext context{
      .beside = input.siblings, .add_input = [&](std::uint64_t size) { opening.count_input(size); }, .packed = &packed};
  LoadedFile loaded = load_unwrapped(input.file, opening.options(), opening.budget(), context);
  const Source& content = input.file.content;
  const Source rest = content.slice(content.size() - loaded.trailing_bytes, loaded.trailing_bytes);
  Container container = container_of(std::move(loaded), opening);
  container.rest = rest;
  if (container.format == Format::npz && !packed.empty()) {
    container.verifiers.push_back({[zip = Folders::zip_of(*input.file.folder)] { return zip->verify(); }});
  }
  container.packed = std::move(packed);
  if (const auto note = note_on_unread(rest)) std::erase(container.notes, *note);  // `Opening` words it for all formats
  return container;
}

std::optional<Buffer> plain_pickle(const FormatInput& input, Opening& opening) {
  if (input.file.type.format != Format::pickle) return {};
  refuse_foreign_file(input.file.content, opening.limits());
  return input.file.content.read_all();
}

}  // namespace

const FileFormat plain_file{[](const FormatInput&) { return true; }, read_plain_file, plain_pickle};

}  // namespace brine::detail
