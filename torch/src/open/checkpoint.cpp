#include <brine/internal/entry_point.hpp>
#include <brine/pytorch/checkpoint.hpp>
#include <brine/text.hpp>

#include <variant>

#include "containers/source_storage.hpp"
#include "open/checkpoint_data.hpp"

namespace brine::pytorch {
namespace {

/// The part of the file that holds bytes of the graph, such as a NumPy array's, if the load did not have to copy them.
std::optional<Source> source_of(const detail::Container& container, ByteSpan bytes) {
  if (std::optional<Source> packed = container.packed.find(bytes)) return packed;
  const Source& content = container.content;
  if (!content.is_in_memory()) return {};
  const auto distance =
      reinterpret_cast<std::uintptr_t>(bytes.data()) - reinterpret_cast<std::uintptr_t>(content.read_all().data());
  return distance < content.size() ? std::optional(content.slice(distance, bytes.size())) : std::nullopt;
}

detail::NamingOptions naming_options(const detail::CheckpointData& data, Listing listing) {
  detail::NamingOptions options{
      .all = listing == Listing::all,
      .script_classes = &data.container.script_classes,
      .find_storage = [&data](ByteSpan bytes, const detail::StorageInfo& info) -> std::optional<Storage> {
        std::optional<Source> elements = source_of(data.container, bytes);
        if (!elements) return {};
        return detail::range_storage(info, std::move(*elements));
      }};
  for (const auto& side : data.container.sides) options.side_pickles.push_back({side.name, &side.document});
  return options;
}

}  // namespace

Format Checkpoint::format() const noexcept { return data_->container.format; }
std::span<const Format> Checkpoint::wrappers() const noexcept { return data_->container.wrappers; }
const Document& Checkpoint::document() const& {
  data_->container.packed.unpack();
  return data_->container.document;
}

Value Checkpoint::outline() const& { return data_->container.document.root(); }
std::span<const Global> Checkpoint::globals() const& noexcept { return data_->globals.globals(); }
std::uint64_t Checkpoint::trailing_bytes() const noexcept { return data_->container.rest.size(); }
const Limits& Checkpoint::limits() const noexcept { return data_->limits; }

Value Checkpoint::nested_root() const& { return data_->container.nested.value_or(root()); }
Source Checkpoint::rest() const noexcept { return data_->container.rest; }
std::span<const std::string> Checkpoint::notes() const& noexcept { return data_->container.notes; }
std::span<const std::pair<std::string, std::string>> Checkpoint::metadata() const& noexcept { return data_->metadata; }

std::size_t Checkpoint::verify() const {
  if (!data_->container.damaged.empty()) throw Error(data_->container.damaged.front());
  std::size_t count = 0;
  for (const detail::Verifier& verifier : data_->container.verifiers)
    count += detail::in_file(verifier.file, verifier.run);
  return count;
}

StateDict Checkpoint::state_dict(Listing listing) const { return detail::state_dict_of(*this, listing, {}, false); }

StateDict Checkpoint::state_dict_under(std::string_view key, Listing listing) const {
  return detail::state_dict_of(*this, listing, key, false);
}

PathTarget Checkpoint::at(std::string_view path) const& {
  detail::Budget budget = detail::EntryPoint::budget(limits());
  const auto target = [&]() -> std::variant<Value, Tensor> {
    try {
      return detail::follow_name(document(), path, naming_options(*data_, Listing::all), budget);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::not_found || !data_->container.nested) throw;
      return at_path(*data_->container.nested, path, limits());
    }
  }();
  if (const Value* value = std::get_if<Value>(&target)) return {*value};
  Builder builder;
  const Value made = Converter<Tensor>::make(builder, std::get<Tensor>(target));
  return {made, std::move(builder).finish(made)};
}

}  // namespace brine::pytorch

brine::pytorch::StateDict brine::detail::state_dict_of(const pytorch::Checkpoint& checkpoint, pytorch::Listing listing,
                                                       std::optional<std::string_view> key, bool copies_each) {
  const Document& structure = structure_of(checkpoint);
  Budget budget = EntryPoint::budget(checkpoint.limits());
  NamingOptions options = pytorch::naming_options(CheckpointData::of(checkpoint), listing);
  options.under = key;
  options.copies_each = copies_each;
  pytorch::StateDict tensors = name_tensors(structure, structure.root(), options, budget);
  if (!key || !tensors.empty()) return tensors;
  options.under.reset();  // The error lists the keys that do hold tensors.
  return name_tensors(structure, structure.root(), options, budget).under(*key);
}
