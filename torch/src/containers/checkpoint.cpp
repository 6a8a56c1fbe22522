#include <brine/internal/entry_point.hpp>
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

detail::NamingOptions naming_options(const detail::CheckpointData& data, Listing listing) {
  detail::NamingOptions options{.all = listing == Listing::all,
                                .script_classes = &data.container.script_classes,
                                .locate = [&data](ByteSpan bytes) { return position_in(data.content, bytes); }};
  for (const auto& side : data.container.sides) options.side_pickles.push_back({side.name, &side.document});
  return options;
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
  detail::Budget budget = detail::EntryPoint::budget(limits());
  return detail::name_tensors(document(), root(), naming_options(*data_, listing), budget);
}

StateDict Checkpoint::state_dict_under(std::string_view key, Listing listing) const {
  detail::Budget budget = detail::EntryPoint::budget(limits());
  detail::NamingOptions options = naming_options(*data_, listing);
  options.under = key;
  StateDict tensors = detail::name_tensors(document(), root(), options, budget);
  if (!tensors.empty()) return tensors;
  options.under.reset();  // The error lists the keys that do hold tensors.
  return detail::name_tensors(document(), root(), options, budget).under(key);
}

PathTarget Checkpoint::at(std::string_view path) const& {
  detail::Budget budget = detail::EntryPoint::budget(limits());
  const auto target = detail::follow_name(document(), path, naming_options(*data_, Listing::all), budget);
  if (const Value* value = std::get_if<Value>(&target)) return {*value};
  Builder builder;
  const Value made = Converter<Tensor>::make(builder, std::get<Tensor>(target));
  return {made, std::move(builder).finish(made)};
}

}  // namespace pytorch
}  // namespace brine
