#include "numpy/access.hpp"
#include "numpy/times.hpp"

#include <brine/detail/sizes.hpp>
#include <brine/internal/fail.hpp>

#include <algorithm>
#include <charconv>

namespace brine::detail {
namespace {

struct NumericCode {
  char letter;
  DType dtype;
};

constexpr NumericCode numeric_codes[] = {
    {'b', DType::boolean},   {'i', DType::int8},       {'i', DType::int16},   {'i', DType::int32},
    {'i', DType::int64},     {'u', DType::uint8},      {'u', DType::uint16},  {'u', DType::uint32},
    {'u', DType::uint64},    {'f', DType::float16},    {'f', DType::float32}, {'f', DType::float64},
    {'c', DType::complex64}, {'c', DType::complex128},
};

std::optional<numpy::Kind> kind_of_code(TypeCode code) noexcept {
  using enum numpy::Kind;
  const std::size_t size = code.item_size;
  const bool is_numeric = numeric_dtype(code) || code.extension != nullptr;
  const auto when = [](bool is_valid, numpy::Kind kind) { return is_valid ? std::optional(kind) : std::nullopt; };
  switch (code.letter) {
    case 'b': return when(is_numeric, boolean);
    case 'i': return when(is_numeric, signed_integer);
    case 'u': return when(is_numeric, unsigned_integer);
    case 'f': return when(is_numeric || size == 12 || size == 16, floating);
    case 'c': return when(is_numeric || size == 24 || size == 32, complex);
    case 'S': return bytes;
    case 'U': return when(size % 4 == 0, unicode);
    case 'T': return when(size == 16, string);
    case 'M': return when(size == 8, datetime);
    case 'm': return when(size == 8, timedelta);
    case 'O': return when(size == 4 || size == 8, object);
    case 'V': return opaque;
    default: return std::nullopt;
  }
}

/// Accounts for `count` copies of `part` inside `whole`.
void add_part(NumpyDtype& whole, const numpy::Dtype& part, std::uint64_t count) {
  const NumpyDtype& inner = NumpyAccess::node(part);
  whole.has_objects |= inner.has_objects;
  whole.depth = std::max(whole.depth, inner.depth + 1);
  whole.values = add_saturating(whole.values, inner.values, count);
  whole.empty_values = add_saturating(whole.empty_values, inner.empty_values, count);
  whole.work = add_saturating(whole.work, inner.work);
}

void check_names_differ(std::span<const numpy::Field> fields) {
  std::vector<std::string_view> names;
  for (const numpy::Field& field : fields) {
    names.emplace_back(field.name);
    if (field.title) names.emplace_back(*field.title);
  }
  std::sort(names.begin(), names.end());
  if (const auto twice = std::adjacent_find(names.begin(), names.end()); twice != names.end()) {
    fail(ErrorCode::malformed, "a dtype has two fields named '{}'", twice->substr(0, 80));
  }
}

/// "[ns]" or "[25s]".
numpy::TimeUnit parse_time_unit(std::string_view text) {
  if (!text.ends_with(']')) fail(ErrorCode::malformed, "a time unit lacks its closing bracket");
  const char* end = &text.back();
  std::int64_t multiple = 1;
  const auto [name, error] = std::from_chars(text.data() + 1, end, multiple);
  return time_unit_named({name, end}, error == std::errc::result_out_of_range ? INT64_MAX : multiple);
}

TypeCode code_of_numeric(DType dtype) {
  for (const NumericCode& code : numeric_codes) {
    if (code.dtype == dtype) return {code.letter, item_size(dtype)};
  }
  fail(ErrorCode::unsupported, "NumPy has no dtype {}", name_of(dtype));
}

}  // namespace

void check_dtype_depth(std::size_t depth) {
  if (depth > max_dtype_depth) {
    fail(ErrorCode::unsupported, "a dtype contains itself, or is nested more than {} deep", max_dtype_depth);
  }
}

numpy::Dtype NumpyAccess::wrap(NumpyDtype node) {
  check_dtype_depth(node.depth);
  if (node.item_size > INT32_MAX)
    fail(ErrorCode::malformed, "an item of {} bytes is too large for NumPy", node.item_size);
  node.work = add_saturating(node.work, price::dtype_part);
  if (node.item_size == 0) node.empty_values = add_saturating(node.empty_values, 1);
  return numpy::Dtype(std::make_shared<const NumpyDtype>(std::move(node)));
}

std::optional<DType> numeric_dtype(TypeCode code) noexcept {
  if (code.extension != nullptr) return code.extension->dtype;
  for (const auto [letter, dtype] : numeric_codes) {
    if (letter == code.letter && item_size(dtype) == code.item_size) return dtype;
  }
  return std::nullopt;
}

numpy::Dtype plain_dtype(TypeCode code, bool big_endian, numpy::TimeUnit unit) {
  const auto kind = kind_of_code(code);
  if (!kind) {
    fail(ErrorCode::unsupported, "the NumPy dtype '{}' of {} bytes is unknown", code.letter, code.item_size);
  }
  NumpyDtype node{.kind = *kind, .letter = code.letter, .item_size = code.item_size, .numeric = numeric_dtype(code)};
  node.has_objects = kind == numpy::Kind::object || kind == numpy::Kind::string;
  node.time_unit = unit;
  node.extension = code.extension;
  node.big_endian = big_endian && code.item_size != 1 && !node.has_objects && code.letter != 'S' && code.letter != 'V';
  return NumpyAccess::wrap(std::move(node));
}

DType number_dtype(const numpy::Dtype& dtype) {
  if (const auto numeric = dtype.numeric()) return *numeric;
  const numpy::Kind kind = dtype.kind();
  if (kind == numpy::Kind::datetime || kind == numpy::Kind::timedelta) return DType::int64;
  if (narrow_format_of(dtype) != nullptr) {
    fail(ErrorCode::unsupported, "no tensor or C++ type has the dtype {}, so it can only be copied", dtype.name());
  }
  if (kind == numpy::Kind::floating || kind == numpy::Kind::complex) {
    fail(ErrorCode::unsupported, "the format of {} depends on the machine that wrote it; save it as float64",
         dtype.name());
  }
  fail(ErrorCode::wrong_type, "expected numbers, found dtype {}", dtype.name().substr(0, 200));
}

bool is_extension_dtype(const numpy::Dtype& dtype) noexcept { return NumpyAccess::node(dtype).extension != nullptr; }

const NarrowFormat* narrow_format_of(const numpy::Dtype& dtype) noexcept {
  const ExtensionType* const type = NumpyAccess::node(dtype).extension;
  return type != nullptr && !type->dtype ? &type->narrow : nullptr;
}

void convert_narrow(const NarrowFormat& format, ByteSpan codes, std::span<std::byte> output, DType target) {
  std::vector<float> values(codes.size());
  widen_narrow(format, codes, values);
  convert_elements(std::as_bytes(std::span(values)), DType::float32, output, target);
}

std::size_t field_index(const numpy::Dtype& dtype, std::string_view name) {
  const auto fields = dtype.fields();
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].name == name || fields[i].title == name) return i;
  }
  fail(ErrorCode::not_found, "no field '{}' in dtype {}", name, dtype.name().substr(0, 200));
}

}  // namespace brine::detail

namespace brine::numpy {

Dtype::Dtype(DType dtype) : Dtype(detail::plain_dtype(detail::code_of_numeric(dtype), false)) {}

Dtype Dtype::parse(std::string_view code) {
  const bool big_endian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  if (const detail::ExtensionType* const type = detail::find_extension_type(code)) {
    return detail::plain_dtype(detail::code_of_extension(*type), big_endian);
  }
  const std::size_t bracket = code.find_first_of("Mm") == 0 ? code.find('[') : std::string_view::npos;
  const detail::TypeCode type = detail::parse_type_code(code.substr(0, bracket));
  if (bracket == std::string_view::npos) return detail::plain_dtype(type, big_endian);
  return detail::plain_dtype(type, big_endian, detail::parse_time_unit(code.substr(bracket)));
}

Dtype Dtype::record(std::vector<Field> fields, std::size_t item_size) {
  detail::check_names_differ(fields);
  detail::NumpyDtype node{.kind = Kind::record, .item_size = item_size, .values = 0};
  for (const Field& field : fields) {
    if (field.offset > item_size || field.dtype.item_size() > item_size - field.offset) {
      detail::fail(ErrorCode::malformed, "the field '{}' lies outside its record of {} bytes", field.name.substr(0, 80),
                   item_size);
    }
    node.mask_offsets.push_back(node.values);
    detail::add_part(node, field.dtype, 1);
    node.work = detail::add_saturating(node.work, 8 * (field.name.size() + (field.title ? field.title->size() : 0)));
  }
  node.fields = std::move(fields);
  return detail::NumpyAccess::wrap(std::move(node));
}

Dtype Dtype::subarray(Dtype base, Shape shape) {
  if (shape.empty()) return base;
  const std::size_t size = detail::to_size(detail::numpy_byte_size(shape, base.item_size()));
  detail::NumpyDtype node{.kind = Kind::subarray, .item_size = size, .values = 0};
  node.work = detail::price::node * shape.size();
  detail::add_part(node, base, detail::element_count(shape));
  node.base = std::move(base);
  node.shape = std::move(shape);
  return detail::NumpyAccess::wrap(std::move(node));
}

Kind Dtype::kind() const noexcept { return node_->kind; }
std::optional<DType> Dtype::numeric() const noexcept { return node_->numeric; }
std::size_t Dtype::item_size() const noexcept { return node_->item_size; }
bool Dtype::is_big_endian() const noexcept { return node_->big_endian; }
bool Dtype::has_objects() const noexcept { return node_->has_objects; }
std::span<const Field> Dtype::fields() const noexcept { return node_->fields; }
const Dtype& Dtype::base() const noexcept { return node_->base ? *node_->base : *this; }
std::span<const std::int64_t> Dtype::shape() const noexcept { return node_->shape; }
TimeUnit Dtype::time_unit() const noexcept { return node_->time_unit; }

}  // namespace brine::numpy
