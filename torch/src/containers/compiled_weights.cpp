// AOTInductor writes the storages of a model's constants one after the other: into its library, behind that, or into a
// .blob. Its generated C++ describes them in order, with lines that always have this form:
//
//     constants_info_[0].shape = {5, 3};
//
// Nothing else of the code is looked at.

#include "containers/compiled_weights.hpp"

#include <brine/internal/endian.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>
#include <charconv>

#include "containers/elf_symbols.hpp"
#include "containers/file_names.hpp"
#include "containers/source_storage.hpp"
#include "containers/storage_id.hpp"
#include "tensor/factories.hpp"

namespace brine::detail {
namespace {

/// The text of each field of one constant.
class ConstantInfo {
 public:
  std::map<std::string_view, std::string_view> fields;

  [[nodiscard]] std::string_view text(std::string_view field) const {
    const auto found = fields.find(field);
    return found == fields.end() ? "" : found->second;
  }

  /// The word that follows `start` in a field, such as the "float32" of "cached_torch_dtype_float32".
  [[nodiscard]] std::string_view word(std::string_view field, std::string_view start) const {
    const std::size_t at = text(field).find(start);
    if (at == std::string_view::npos) return {};
    const std::string_view rest = text(field).substr(at + start.size(), 64);
    return rest.substr(0, rest.find(')'));
  }

  [[nodiscard]] std::vector<std::int64_t> numbers(std::string_view field, const Limits& limits) const {
    std::vector<std::int64_t> found;
    std::string_view rest = text(field);
    if (rest.empty()) fail(ErrorCode::malformed, "a compiled constant has no {}", field);
    for (std::size_t at = 0; (at = rest.find_first_not_of("{, }")) != std::string_view::npos;) {
      check_limit(&Limits::rank, limits, found.size() + 1);
      const auto [end, fault] = std::from_chars(rest.data() + at, rest.data() + rest.size(), found.emplace_back());
      if (fault != std::errc{}) fail(ErrorCode::malformed, "the {} of a compiled constant is no number", field);
      rest.remove_prefix(end - rest.data());
    }
    return found;
  }

  [[nodiscard]] std::int64_t number(std::string_view field, const Limits& limits) const {
    const std::vector<std::int64_t> found = numbers(field, limits);
    if (found.size() != 1) fail(ErrorCode::malformed, "the {} of a compiled constant is no number", field);
    return found.front();
  }

  [[nodiscard]] std::string name() const {
    const std::string_view quoted = text(fields.contains("original_fqn") ? "original_fqn" : "name");
    if (quoted.size() < 2 || !is_utf8(quoted, Surrogates::refuse) || quoted.front() != '"' || quoted.back() != '"') {
      fail(ErrorCode::malformed, "a compiled constant has no name");
    }
    return std::string(quoted.substr(1, quoted.size() - 2));
  }
};

/// Those that have bytes: the folded ones are computed when the model runs.
std::vector<ConstantInfo> constants_in(std::string_view code, Budget& budget) {
  constexpr std::string_view start = "constants_info_[";
  budget.work().spend(code.size(), price::searched_byte);
  std::vector<ConstantInfo> constants;
  for (std::size_t at = 0; (at = code.find(start)) != std::string_view::npos;) {
    const std::string_view line = code.substr(at, code.find('\n', at) - at);
    code.remove_prefix(at + line.size());
    const std::optional<NumberedName> index = number_after(line, start);
    const std::size_t equals =
        index && index->after.starts_with("].") ? index->after.find(" = ") : std::string_view::npos;
    if (equals == std::string_view::npos) continue;
    if (index->number > constants.size()) fail(ErrorCode::malformed, "the compiled constants are out of order");
    if (index->number == constants.size()) constants.emplace_back();
    budget.memory().spend(price::small_record);
    const std::string_view value = index->after.substr(equals + 3);
    constants[index->number].fields[index->after.substr(2, equals - 2)] = value.substr(0, value.rfind(';'));
  }
  std::erase_if(constants, [](const ConstantInfo& constant) { return constant.text("from_folded") == "true"; });
  return constants;
}

/// Large weights follow the library, which then holds only their size and a number that also ends the file.
std::optional<Source> weights_of_library(const Source& library, Account& work) {
  std::optional<Source> inner =
      bytes_between_symbols(library, "_binary_constants_bin_start", "_binary_constants_bin_end", work);
  constexpr std::uint64_t word = 8;
  if (!inner || inner->size() != 2 * word) return inner;
  const Buffer words = inner->read_all();
  if (!std::ranges::equal(words.bytes().last(word), library.read(library.size() - word, word).bytes())) return inner;
  const auto size = load_little<std::uint64_t>(words.data());
  return library.slice(library.size() - size, size - word);
}

/// The sizes must agree, since nothing else shows that the table describes these bytes.
std::optional<Source> find_weights(const Folder& archive, std::span<const std::string> files, std::uint64_t size,
                                   Opening& opening) {
  for (const std::string& file : files) {
    std::optional<Source> weights;
    if (file.ends_with("_weights.blob")) weights = opening.open(archive, file);
    if (file.ends_with(".so")) weights = weights_of_library(opening.open(archive, file), opening.budget().work());
    if (weights && weights->size() == size) return weights;
  }
  return {};
}

pytorch::Tensor compiled_tensor(const ConstantInfo& constant, Source content, const Limits& limits) {
  const std::vector<std::int64_t> shape = constant.numbers("shape", limits);
  const std::optional<DType> dtype = find_dtype(constant.word("dtype", "torch_dtype_"));
  if (!dtype || constant.word("layout", "torch_layout_") != "strided") {
    const Error reason(ErrorCode::unsupported, "the weight was compiled to a dtype or layout that brine cannot read");
    return unreadable_tensor(reason, dtype ? name_of(*dtype) : "unknown", {shape, {}}, limits);
  }
  StorageInfo info{.dtype = *dtype};
  const std::string_view device = constant.word("device_type", "torch_device_type_");
  if (!device.empty() && is_ascii(device)) info.device = device;
  const std::vector<std::int64_t> strides = constant.numbers("stride", limits);
  return strided_tensor(range_storage(std::move(info), std::move(content)), *dtype,
                        {shape, strides, constant.number("offset", limits)}, limits,
                        {.is_parameter = constant.word("type", "ConstantType::") == "Parameter"});
}

}  // namespace

std::optional<std::vector<CompiledTensor>> read_compiled_tensors(const Folder& archive,
                                                                 std::span<const std::string> files, Opening& opening) {
  const auto wrapper = std::ranges::find_if(
      files, [](std::string_view file) { return file.ends_with(".cpp") && !file.ends_with(".kernel.cpp"); });
  if (wrapper == files.end()) return {};
  const Buffer code = archive.read(*wrapper);
  const std::vector<ConstantInfo> constants = constants_in(chars_of(code.bytes()), opening.budget());
  std::uint64_t size = 0;
  for (const ConstantInfo& constant : constants)
    size = add_saturating(size, constant.number("data_size", opening.limits()));
  const std::optional<Source> weights = find_weights(archive, files, size, opening);
  if (!weights) return {};

  std::vector<CompiledTensor> tensors;
  std::set<std::string> names;
  std::uint64_t start = 0;
  for (const ConstantInfo& constant : constants) {
    std::string name = constant.name();
    if (!names.insert(name).second) fail(ErrorCode::malformed, "two compiled constants have the name '{:.200}'", name);
    opening.budget().memory().spend(2 * storage_cost(name));
    const Source content = weights->slice(start, constant.number("data_size", opening.limits()));
    start += content.size();
    const std::string_view type = constant.word("type", "ConstantType::");
    tensors.push_back({std::move(name), compiled_tensor(constant, content, opening.limits()),
                       type == "Parameter" || type == "Buffer"});
  }
  return tensors;
}

}  // namespace brine::detail
