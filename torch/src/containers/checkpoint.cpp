#include <brine/pytorch/checkpoint.hpp>

#include "containers/checkpoint_data.hpp"

namespace brine {

void detail::GlobalList::add(const Document& document) {
  for (const Global global : document.globals()) {
    if (seen_.contains({global.module(), global.name()})) continue;
    const Global copy = copies_.global(global.module(), global.name());
    seen_.emplace(copy.module(), copy.name());
    globals_.push_back(copy);
  }
}

namespace pytorch {
namespace {

/// Where bytes of the graph, such as a NumPy array's, lie in the file, if the load did not have to copy them.
std::optional<Position> position_in(const Source& content, ByteSpan bytes) {
  if (!content.is_in_memory() || !content.offset()) return {};
  const auto distance =
      reinterpret_cast<std::uintptr_t>(bytes.data()) - reinterpret_cast<std::uintptr_t>(content.read_all().data());
  if (distance >= content.size()) return {};
  return Position{content.path(), *content.offset() + distance};
}

}  // namespace

Format Checkpoint::format() const noexcept { return data_->container.format; }
std::span<const Format> Checkpoint::wrappers() const noexcept { return data_->wrappers; }
const Document& Checkpoint::document() const& noexcept { return data_->container.document; }
std::span<const Global> Checkpoint::globals() const& noexcept { return data_->globals.globals(); }
std::uint64_t Checkpoint::trailing_bytes() const noexcept { return data_->container.trailing_bytes; }
const Limits& Checkpoint::limits() const noexcept { return data_->limits; }

std::size_t Checkpoint::verify() const { return data_->container.verify ? data_->container.verify() : 0; }

StateDict Checkpoint::state_dict(Listing listing) const {
  const detail::Container& container = data_->container;
  std::vector<detail::SidePickle> sides;
  sides.reserve(container.sides.size());
  for (const detail::SideDocument& side : container.sides) sides.push_back({side.name, &side.document});
  return detail::name_tensors(document(), root(),
                              {.all = listing == Listing::all,
                               .limits = limits(),
                               .script_classes = &container.script_classes,
                               .side_pickles = sides,
                               .locate = [&](ByteSpan bytes) { return position_in(data_->content, bytes); }});
}

}  // namespace pytorch
}  // namespace brine
