#include "io/side_files.hpp"

#include <brine/internal/fail.hpp>
#include <brine/internal/folders.hpp>
#include <brine/internal/numpy.hpp>

#include "io/layers.hpp"

namespace brine::detail {
namespace {

bool is_compressed_side_file(std::string_view name) noexcept { return name.ends_with(".z"); }

/// The first versions saved the path as it was given to `dump`. Only the folder of the pickle is ever searched.
std::string side_file_name(Object wrapper) {
  const Value saved = wrapper.attr("filename");
  std::string_view name = saved.kind() == Kind::bytes ? chars_of(saved.as<ByteSpan>()) : saved.as<std::string_view>();
  constexpr std::size_t longest = 4096;
  const bool is_plausible = name.size() <= longest && (name.ends_with(".npy") || name.ends_with(".npy.z"));
  if (!is_plausible) fail(ErrorCode::malformed, "joblib keeps no array in a file named '{}'", name.substr(0, 200));
  name.remove_prefix(name.find_last_of("/\\") + 1);
  return name_inside_folder(name);
}

}  // namespace

LoadOptions SideFiles::options() {
  LoadOptions with_wrappers = options_;
  with_wrappers.find_class = [this](Global type) -> std::optional<Reconstructor> {
    if (!is_old_joblib_wrapper(type)) return options_.find_class ? options_.find_class(type) : std::nullopt;
    if (context_.beside == nullptr) {
      fail(ErrorCode::unsupported,
           "this was written by joblib before 0.10, which kept each array in a file beside it; load it by its path");
    }
    return Reconstructor::at_build(
        [this](Object wrapper, Builder& builder, RawInput& /*input*/) { return array_of(wrapper, builder); });
  };
  return with_wrappers;
}

Value SideFiles::array_of(Object wrapper, Builder& builder) {
  if (!Value(wrapper).earlier_states().empty()) fail(ErrorCode::malformed, "a joblib array is given its state twice");
  const std::string name = side_file_name(wrapper);
  builder.spend(name.size() * price::node);
  auto found = contents_.find(name);
  if (found == contents_.end()) {
    const Value content = located([&] { return Location{.file = name}; }, [&] { return read(name, builder); });
    found = contents_.emplace(name, content).first;
  }
  return is_compressed_side_file(name) ? old_joblib_array_of_bytes(wrapper, found->second, builder)
                                       : old_joblib_array(wrapper, found->second, builder);
}

Value SideFiles::read(const std::string& name, Builder& builder) {
  const Source source = open_for_unwrapping(*context_.beside, name, Unpacking::at_once);
  if (context_.add_input && !Folders::is_archive(*context_.beside)) context_.add_input(source.size());
  if (is_compressed_side_file(name)) return builder.bytes(unpack_old_joblib(source, budget_));

  Npy npy = read_npy(source.read_all(), builder, options_, budget_);
  if (npy.pickle) pickles_.push_back(std::move(*npy.pickle));
  return npy.array;
}

}  // namespace brine::detail
