// array.array: a typecode with a list or, from protocol 3 on, with packed elements and the number of their format.

#include "python/payload.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/strided.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>

namespace brine {
namespace python {
namespace {

struct Typecode {
  std::string_view code;
  DType widest;  // that any machine gives it
};

constexpr Typecode typecodes[] = {
    {"b", DType::int8},    {"B", DType::uint8},  {"h", DType::int16},      {"H", DType::uint16},
    {"i", DType::int32},   {"I", DType::uint32}, {"l", DType::int64},      {"L", DType::uint64},
    {"q", DType::int64},   {"Q", DType::uint64}, {"e", DType::float16},    {"f", DType::float32},
    {"d", DType::float64}, {"c", DType::uint8},  {"Zf", DType::complex64}, {"Zd", DType::complex128},
    {"u", DType::uint32},  {"w", DType::uint32},
};

/// Formats 2 and 3, 4 and 5 and so on: little-endian, then big-endian. 18 is UTF-16 and 20 is UTF-32.
constexpr DType paired_formats[] = {DType::uint16,    DType::int16,      DType::uint32,  DType::int32,  DType::uint64,
                                    DType::int64,     DType::float32,    DType::float64, DType::uint16, DType::uint32,
                                    DType::complex64, DType::complex128, DType::float16};
constexpr int format_count = 2 + 2 * static_cast<int>(std::size(paired_formats));
constexpr std::int64_t last_code_point = 0x10FFFF;

DType dtype_of_format(int format) {
  return format == 0 ? DType::uint8 : format == 1 ? DType::int8 : paired_formats[format / 2 - 1];
}

const Typecode* find_typecode(std::string_view code) {
  const Typecode* found = std::ranges::find(typecodes, code, &Typecode::code);
  return found == std::end(typecodes) ? nullptr : found;
}

bool holds_characters(std::string_view code) { return code == "c" || code == "u" || code == "w"; }

/// The code of a string of one character, or of one byte if the array is Python 2's "c".
std::optional<char32_t> character_in(Value element, std::string_view typecode) {
  if (typecode == "c") {
    const ByteSpan bytes = element.python2_bytes().value_or(ByteSpan());
    return bytes.size() == 1 ? std::optional(std::to_integer<char32_t>(bytes[0])) : std::nullopt;
  }
  std::string_view text = element.kind() == Kind::str ? element.as<std::string_view>() : "";
  const std::optional<char32_t> code = text.empty() ? std::nullopt : detail::take_code_point(text);
  return text.empty() ? code : std::nullopt;
}

bool suits(Value element, const Typecode& type) {
  if (holds_characters(type.code)) return character_in(element, type.code).has_value();
  const DTypeKind kind = kind_of(type.widest);
  if (kind == DTypeKind::complex) return element.kind() == Kind::complex;
  if (kind == DTypeKind::floating) return element.kind() == Kind::floating;
  if (const std::optional<BigInt> big = element.get_if<BigInt>()) {
    return type.widest == DType::uint64 && big->bytes().size() == 9 && big->bytes().back() == std::byte{0};
  }
  const std::optional<std::int64_t> number = element.get_if<std::int64_t>();
  if (!number) return false;
  const std::size_t bits = 8 * item_size(type.widest);
  if (kind == DTypeKind::unsigned_integer) return *number >= 0 && (bits == 64 || *number >> bits == 0);
  return (*number < 0 ? ~*number : *number) >> (bits - 1) == 0;
}

template <Element T>
T unpack_as(ByteSpan packed, int format, std::size_t index) {
  const DType dtype = dtype_of_format(format);
  const detail::Strided one{.bytes = packed.subspan(index * item_size(dtype), item_size(dtype)),
                            .layout = {.dtype = dtype, .shape = {}, .strides = {}},
                            .big_endian = format > 1 && format % 2 == 1};
  T number{};
  detail::copy_elements(one, dtype_of<T>, std::as_writable_bytes(std::span(&number, 1)));
  return number;
}

}  // namespace

Array::Array(std::string_view typecode, Items elements) : items_(elements) {
  const Typecode* type = find_typecode(typecode);
  if (type == nullptr) detail::fail(ErrorCode::invalid_argument, "an array has no typecode '{:.20}'", typecode);
  typecode_ = type->code;
  for (const Value element : elements) {
    if (suits(element, *type)) continue;
    detail::fail(ErrorCode::invalid_argument, "typecode '{}' cannot hold {}", typecode, detail::describe(element));
  }
}

std::size_t Array::size() const noexcept {
  return format_ < 0 ? items_.size() : packed_.size() / item_size(dtype_of_format(format_));
}

Value Array::at(std::size_t index, Builder& builder) const {
  if (index >= size()) detail::fail(ErrorCode::not_found, "no index {} among {} elements", index, size());
  if (format_ < 0) {
    const Value element = items_[index];
    if (holds_characters(typecode_)) return static_cast<std::int64_t>(*character_in(element, typecode_));
    if (const auto big = element.get_if<BigInt>()) return builder.integer(big->bytes());
    if (const auto number = element.get_if<Complex>()) return builder.complex(number->real(), number->imag());
    return element;
  }
  switch (kind_of(dtype_of_format(format_))) {
    case DTypeKind::floating: return unpack_as<double>(packed_, format_, index);
    case DTypeKind::complex: return builder.make(unpack_as<std::complex<double>>(packed_, format_, index));
    case DTypeKind::unsigned_integer: return builder.make(unpack_as<std::uint64_t>(packed_, format_, index));
    default: return unpack_as<std::int64_t>(packed_, format_, index);
  }
}

}  // namespace python

python::Array Converter<python::Array>::from(Value value, Conversion& conversion) {
  const python::Payload payload(value, python::Type::array, 1, 4);
  const bool is_packed = payload.object().type()->name() != "array";
  const auto typecode = payload.argument<std::string_view>(is_packed ? 1 : 0);
  const Items items = is_packed || payload.size() == 1 ? Items() : payload.argument<List>(1);
  conversion.work().spend_nodes(items.size());
  std::optional<python::Array> array;
  try {
    array.emplace(typecode, items);
  } catch (const Error& error) {
    payload.fail(error.message());
  }
  if (!is_packed) return *array;

  const auto format = payload.argument<std::int64_t>(2);
  if (format < 0 || format >= python::format_count) payload.fail(fmt::format("there is no format {}", format));
  array->format_ = static_cast<int>(format);
  array->packed_ = payload.argument<ByteSpan>(3);
  const DType dtype = python::dtype_of_format(array->format_);
  if (kind_of(dtype) != kind_of(python::find_typecode(typecode)->widest)) {
    payload.fail(fmt::format("format {} does not suit typecode '{}'", format, typecode));
  }
  if (array->packed_.size() % item_size(dtype) != 0) payload.fail("its bytes end inside an element");
  if (python::holds_characters(typecode)) {
    conversion.work().spend_nodes(array->size());
    for (std::size_t i = 0; i < array->size(); ++i) {
      const auto code = python::unpack_as<std::int64_t>(array->packed_, array->format_, i);
      if (code > python::last_code_point) payload.fail(fmt::format("{:#x} is no character", code));
    }
  }
  return *array;
}

Value Converter<python::Array>::make(Builder& builder, const python::Array& view) {
  const std::string_view typecode = view.typecode() == "c" ? "B" : view.typecode();  // Python 3 has no "c"
  std::vector<Value> elements(view.size());
  for (std::size_t i = 0; i < view.size(); ++i) {
    elements[i] = view.at(i, builder);
    if (!python::holds_characters(typecode)) continue;
    std::string character;
    detail::append_utf8(character, elements[i].as<std::uint32_t>());
    elements[i] = builder.str(character);
  }
  return python::make_call(builder, "array", "array", {builder.str(typecode), builder.list(elements)});
}

}  // namespace brine
