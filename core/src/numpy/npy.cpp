#include "numpy/access.hpp"
#include "numpy/header_literal.hpp"

#include <brine/internal/endian.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/load.hpp>
#include <brine/value.hpp>

namespace brine::detail {
namespace {

ByteSpan npy_part(ByteSpan input, std::uint64_t offset, std::uint64_t size, std::string_view what) {
  if (size > input.size() - offset) {
    fail(ErrorCode::truncated, "the .npy file is cut short: its {} needs {} bytes, but {} are left", what, size,
         input.size() - offset);
  }
  return input.subspan(offset, size);
}

// NOLINTBEGIN(misc-no-recursion): the header's parser has bounded the depth
numpy::Dtype dtype_of_descr(Value descr, const Limits& limits);

/// Each field is (name, descr) or (name, descr, shape), where the name may be (title, name).
numpy::Dtype record_of_descr(List descr, const Limits& limits) {
  std::vector<numpy::Field> fields;
  std::size_t offset = 0;
  for (const Value item : descr) {
    const auto parts = item.as<Tuple>();
    const auto titled = parts[0].get_if<Tuple>();
    numpy::Field field{(titled ? (*titled)[1] : parts[0]).as<std::string>(), dtype_of_descr(parts[1], limits), offset};
    if (titled && (*titled)[0].kind() == Kind::str) field.title = (*titled)[0].as<std::string>();
    const bool is_padding = field.name.empty() && field.dtype.kind() == numpy::Kind::opaque;
    if (parts.size() > 2) field.dtype = numpy::Dtype::subarray(field.dtype, numpy_shape(parts[2], limits));
    offset += field.dtype.item_size();
    if (!is_padding) fields.push_back(std::move(field));
  }
  return numpy::Dtype::record(std::move(fields), offset);
}

numpy::Dtype dtype_of_descr(Value descr, const Limits& limits) {
  if (const auto fields = descr.get_if<List>()) return record_of_descr(*fields, limits);
  if (const auto parts = descr.get_if<Tuple>()) {
    return numpy::Dtype::subarray(dtype_of_descr((*parts)[0], limits), numpy_shape((*parts)[1], limits));
  }
  return numpy::Dtype::parse(descr.as<std::string_view>());
}
// NOLINTEND(misc-no-recursion)

NpyHeader parse_npy_header(std::string_view text, HeaderEncoding encoding, const Limits& limits) try {
  Builder scratch;
  const auto header = parse_header_literal(text, encoding, scratch).as<Dict>();
  return {dtype_of_descr(header["descr"], limits), numpy_shape(header["shape"], limits),
          numpy_flag(header["fortran_order"]) ? numpy::Order::fortran : numpy::Order::c, 0};
} catch (const Error& error) {
  if (error.code() != ErrorCode::wrong_type && error.code() != ErrorCode::not_found) throw;
  fail(ErrorCode::malformed, "the .npy header is not what NumPy writes: {}", error.message());
}

Document load_npy_pickle(const Buffer& input, std::uint64_t start, const LoadOptions& options, Budget& budget) try {
  const std::uint64_t memory_before = budget.memory().spent();
  Document pickle = load(input.slice(start), options, budget);
  budget.memory().spend(budget.memory().spent() - memory_before, price::imported_byte);
  return pickle;
} catch (const Error& error) {
  Location location = error.location();
  location.offset = start + location.offset.value_or(0);
  throw Error(error.code() == ErrorCode::empty ? ErrorCode::truncated : error.code(), error.message(), location);
}

}  // namespace

bool is_npy(ByteSpan start) noexcept { return chars_of(start).starts_with(npy_magic); }

NpyHeader read_npy_header(ByteSpan start, Budget& budget) {
  if (!is_npy(start)) fail(ErrorCode::malformed, "this is not a .npy file");
  const ByteSpan version = npy_part(start, npy_magic.size(), 2, "version");
  const auto major = std::to_integer<int>(version[0]);
  if (major < 1 || major > 3 || version[1] != std::byte{0}) {
    fail(ErrorCode::unsupported, "version {}.{} of the .npy format is unknown", major,
         std::to_integer<int>(version[1]));
  }
  const ByteSpan length = npy_part(start, npy_magic.size() + 2, major == 1 ? 2 : 4, "header");
  const std::uint64_t text_start = npy_magic.size() + 2 + length.size();
  const std::uint64_t text_size =
      major == 1 ? load_little<std::uint16_t>(length.data()) : load_little<std::uint32_t>(length.data());
  const std::string_view text = chars_of(npy_part(start, text_start, text_size, "header"));

  // Only the dtype outlasts the parsing.
  budget.memory().spend(text_size, price::npy_header_byte);
  NpyHeader header =
      parse_npy_header(text, major == 3 ? HeaderEncoding::utf8 : HeaderEncoding::latin1, budget.limits());
  if (header.dtype.fields().empty()) budget.memory().refund(text_size * price::npy_header_byte);
  budget.work().spend_nodes(text_size);
  header.size = text_start + text_size;
  return header;
}

Npy read_npy(const Buffer& input, Builder& builder, const LoadOptions& options, Budget& budget) {
  const NpyHeader header = read_npy_header(input.bytes(), budget);
  const std::uint64_t start = header.size;
  if (header.dtype.has_objects()) {
    Document pickle = load_npy_pickle(input, start, options, budget);
    const std::uint64_t end = start + pickle.bytes_read();
    return {builder.import(pickle, pickle.root()), end, std::move(pickle)};
  }
  if (header.dtype.kind() == numpy::Kind::subarray)
    fail(ErrorCode::malformed, "a .npy file's dtype cannot be a subarray");
  const std::size_t size =
      npy_part(input.bytes(), start, numpy_byte_size(header.shape, header.dtype.item_size()), "data").size();
  return {numpy::make_array(builder, header.dtype, header.shape, input.slice(start, size), header.order), start + size,
          std::nullopt};
}

}  // namespace brine::detail
