#include "core/arrays/helpers.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace brine::test {
namespace {

using Sizes = std::vector<std::int64_t>;

/// One element at a time, straight from the definition of strides.
std::string copied_naively(const detail::Strided& source, std::int64_t first, std::int64_t count) {
  const detail::Layout& layout = source.layout;
  const std::size_t size = item_size(layout.dtype);
  std::string bytes;
  for (std::int64_t element = first; element < first + count; ++element) {
    std::int64_t position = layout.offset;
    std::int64_t index = element;
    for (std::size_t axis = layout.shape.size(); axis-- > 0; index /= layout.shape[axis]) {
      position += index % layout.shape[axis] * layout.strides[axis];
    }
    bytes += chars_of(source.bytes).substr(position * size, size);
  }
  return bytes;
}

std::string copied(const detail::Strided& source, DType target, std::int64_t count, detail::CopyOptions options = {}) {
  std::string bytes(1 + brine::size_bytes(target, count), '?');
  detail::copy_elements(source, target, std::as_writable_bytes(std::span(bytes)).subspan(1), options);
  return bytes.substr(1);
}

void check_view(std::mt19937& random, DType dtype, const Sizes& shape, const Sizes& strides, unsigned threads = 1) {
  const detail::Layout layout{dtype, shape, strides, static_cast<std::int64_t>(random() % 3)};
  std::string storage(1 + detail::bytes_needed(layout), '\0');
  for (char& byte : storage) byte = static_cast<char>(random());
  const detail::Strided source{bytes_of(storage).subspan(1), layout};
  const std::int64_t total = detail::element_count(shape);
  const auto first = static_cast<std::int64_t>(random() % 2 * (random() % (total / 4 + 1)));
  const auto count = total - first - static_cast<std::int64_t>(random() % 2 * (random() % (total / 4 + 1)));

  const std::string expected = copied_naively(source, first, count);
  std::string widened(brine::size_bytes(DType::complex128, count), '?');
  detail::convert_elements(bytes_of(expected), dtype, std::as_writable_bytes(std::span(widened)), DType::complex128);
  for (const bool portable : {true, false}) {
    const detail::CopyOptions options{static_cast<std::uint64_t>(first), threads, portable};
    CHECK((copied(source, dtype, count, options) == expected));
    CHECK((copied(source, DType::complex128, count, options) == widened));
  }
}

template <class T>
std::string_view raw(const std::vector<T>& numbers) {
  return chars_of(std::as_bytes(std::span(numbers)));
}

}  // namespace

TEST_CASE("any range of any view is copied as its strides say") {
  std::mt19937 random(1);
  const DType dtypes[] = {DType::uint8, DType::int16, DType::int32, DType::int64, DType::complex128};
  for (int round = 0; round < 400; ++round) {
    INFO("round " << round);
    Sizes shape(random() % 5);
    for (std::int64_t& size : shape) size = 1 + static_cast<std::int64_t>(random() % (shape.size() > 2 ? 9 : 40));
    std::vector<std::size_t> order(shape.size());
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random);
    Sizes strides(shape.size());
    std::int64_t extent = 1;
    for (const std::size_t axis : order) {
      strides[axis] = random() % 8 == 0 ? 0 : extent * (random() % 6 == 0 ? 2 : 1);
      extent = std::max(extent, strides[axis] * shape[axis]);
    }
    check_view(random, dtypes[round % 5], shape, strides);
  }
  for (const DType dtype : {DType::int16, DType::int32}) {
    check_view(random, dtype, {301, 531}, {1, 301}, 3);
    check_view(random, dtype, {2, 3, 9001}, {27003, 1, 3});
  }
}

TEST_CASE("an output that is written past the cache is the same") {
  std::mt19937 random(2);
  std::vector<std::uint64_t> storage(2'200'000);
  for (std::uint64_t& bits : storage) bits = random() * 0x100000001;
  const Sizes shape{2053, 2063};
  for (const Sizes& strides : {Sizes{1, 2053}, Sizes{2063, 1}}) {
    for (const DType dtype : {DType::float32, DType::float16}) {
      const detail::Strided source{std::as_bytes(std::span(storage)), {dtype, shape, strides}};
      const std::int64_t count = detail::element_count(shape);
      CHECK((copied(source, DType::float32, count, {.threads = 2}) ==
             copied(source, DType::float32, count, {.portable = true})));
    }
  }
}

TEST_CASE("byte order, conj and neg are undone") {
  const Sizes one{1};
  const detail::Layout layout{DType::complex64, one, one};
  const ByteSpan stored = bytes_of({"\x3F\x80\0\0\x40\0\0\0", 8});
  CHECK(copied({stored, layout, true}, DType::complex64, 1) == raw<float>({1, 2}));
  CHECK(copied({stored, layout, true, true}, DType::complex128, 1) == raw<double>({1, -2}));
  CHECK(copied({stored, layout, true, true, true}, DType::complex64, 1) == raw<float>({-1, 2}));
  CHECK(copied({stored, {DType::int16, one, one}, true, false, true}, DType::int32, 1) == raw<int>({-0x3F80}));
  CHECK(copied({stored, {DType::boolean, one, one}}, DType::boolean, 1) == "\1");
  CHECK_ERROR(unsupported, "negated", copied({stored, {DType::boolean, one, one}, false, false, true}, DType::int8, 1));
  CHECK_ERROR(unsupported, "read it as bits8", copied({stored, {DType::bits8, one, one}}, DType::int8, 1));
}

TEST_CASE("elements that share bytes are unpacked, or packed again") {
  const Sizes five{5};
  const Sizes one{1};
  const Sizes two{2};
  const ByteSpan stored = bytes_of("\x21\x43\x65");
  CHECK(copied({stored, {DType::quint4x2, five, one}}, DType::uint8, 5) == "\1\2\3\4\5");
  CHECK(copied({stored, {DType::quint4x2, five, one, 1}}, DType::quint4x2, 5) == "\x32\x54\x06");
  CHECK(copied({stored, {DType::quint2x4, five, two}}, DType::int16, 5) == raw<std::int16_t>({1, 2, 3, 0, 1}));
}

TEST_CASE("a failure on another thread reaches the caller") {
  std::vector<std::int16_t> numbers(1 << 20);
  numbers.back() = -1;
  const Sizes shape{std::ssize(numbers)};
  const Sizes one{1};
  CHECK_ERROR(out_of_range, "-1 does not fit uint32",
              copied({bytes_of(raw(numbers)), {DType::int16, shape, one}}, DType::uint32, shape[0], {.threads = 2}));
}

TEST_CASE("layouts and buffers are checked") {
  const auto needed = [](const Sizes& shape, const Sizes& strides, std::int64_t offset = 0) {
    return detail::bytes_needed({DType::float32, shape, strides, offset});
  };
  CHECK(needed({2, 3}, {1, 10}, 5) == 108);
  CHECK(needed({INT64_MAX, 0}, {INT64_MAX, 1}) == 0);
  CHECK(needed({1LL << 40}, {0}) == 4);
  CHECK_ERROR(malformed, "negative", needed({-1, 0}, {1, 1}));
  CHECK_ERROR(malformed, "negative", needed({2}, {-1}, 1));
  CHECK_ERROR(malformed, "overflow", needed({3}, {1LL << 62}));
  CHECK_ERROR(malformed, "overflow", needed({1LL << 32, 1LL << 32}, {0, 0}));
  CHECK_ERROR(malformed, "strides", needed({2}, {}));

  const std::vector<float> numbers{1, 2, 3};
  const ByteSpan bytes = bytes_of(raw(numbers));
  const Sizes one{1};
  const Sizes two{2};
  const detail::Layout pair{DType::float32, two, one};
  CHECK_ERROR(malformed, "the storage has 7", copied({bytes.first(7), pair}, DType::float32, 1));
  CHECK_ERROR(invalid_argument, "cannot be filled", copied({bytes, pair}, DType::float32, 2, {.first = 1}));
  CHECK(detail::view_elements({bytes, pair}, DType::float32).data() == bytes.data());
  CHECK_ERROR(wrong_type, "not int32", detail::view_elements({bytes, pair}, DType::int32));
  CHECK_ERROR(unsupported, "aligned", detail::view_elements({bytes.subspan(1), pair}, DType::float32));
  CHECK_ERROR(unsupported, "big-endian", detail::view_elements({bytes, pair, true}, DType::float32));
  CHECK_ERROR(unsupported, "contiguous", detail::view_elements({bytes, {DType::float32, two, two}}, DType::float32));
}

}  // namespace brine::test
