#include "core/arrays/helpers.hpp"

#include <algorithm>
#include <cmath>

namespace brine::test {
namespace {

template <class To, class From>
std::vector<To> converted(const std::vector<From>& input, DType from, DType to, bool portable) {
  const std::int64_t shape[] = {std::ssize(input)};
  const std::int64_t strides[] = {1};
  std::vector<To> output(input.size());
  detail::copy_elements({std::as_bytes(std::span(input)), {from, shape, strides}}, to,
                        std::as_writable_bytes(std::span(output)), {.portable = portable});
  return output;
}

template <class Code>
std::uint64_t digest(const std::vector<Code>& codes) {
  std::uint64_t sum = 0;
  std::uint64_t weight = 0;
  for (const Code code : std::span(codes)) {
    weight += 0x9E3779B97F4A7C15;
    sum += code * (weight ^ weight >> 29);
  }
  return sum;
}

bool is_nan_bits(std::uint32_t bits) { return (bits & 0x7FFFFFFF) > 0x7F800000; }

template <class Code>
void check_sweep(DType dtype, Value digests) {
  std::vector<Code> codes(std::size_t{1} << 8 * sizeof(Code));
  for (std::size_t i = 0; i < codes.size(); ++i) codes[i] = static_cast<Code>(i);
  auto decoded = converted<std::uint32_t>(codes, dtype, DType::float32, true);
  CHECK((decoded == converted<std::uint32_t>(codes, dtype, DType::float32, false)));
  for (std::uint32_t& bits : decoded) bits = is_nan_bits(bits) ? 1 : bits;
  CHECK(digest(decoded) == digests[0].as<std::uint64_t>());

  const std::uint32_t step = dtype == DType::float16 ? 1 << 12 : 1 << 15;
  std::vector<std::uint32_t> numbers;
  std::vector<std::uint32_t> nans;
  for (std::uint64_t base = 0; base >> (dtype == DType::float8_e8m0fnu ? 31 : 32) == 0; base += step) {
    for (const std::uint32_t low : {0U, 1U, step - 1}) {
      const auto bits = static_cast<std::uint32_t>(base + low);
      (is_nan_bits(bits) ? nans : numbers).push_back(bits);
    }
  }
  for (const bool portable : {true, false}) {
    CHECK(digest(converted<Code>(numbers, DType::float32, dtype, portable)) == digests[1].as<std::uint64_t>());
  }
  const auto nan_codes = converted<Code>(nans, DType::float32, dtype, true);
  CHECK((nan_codes == converted<Code>(nans, DType::float32, dtype, false)));
  CHECK(std::ranges::all_of(converted<std::uint32_t>(nan_codes, dtype, DType::float32, true), is_nan_bits));
}

}  // namespace

TEST_CASE("dtypes have PyTorch's names and sizes") {
  const Document expected = load_fixture("conversions/expected.pkl");
  for (const DType dtype : all_dtypes()) {
    CHECK(item_size(dtype) == expected.root()["sizes"][name_of(dtype)].as<std::size_t>());
    CHECK(find_dtype(name_of(dtype)) == dtype);
  }
  CHECK(find_dtype("half") == DType::float16);
  CHECK(!find_dtype(""));
  CHECK(brine::size_bytes(DType::quint4x2, 5) == 3);
  CHECK_ERROR(out_of_range, "more bytes", brine::size_bytes(DType::int64, UINT64_MAX / 4));
}

TEST_CASE("every code and rounding boundary of the small floats converts as in PyTorch") {
  const Document expected = load_fixture("conversions/expected.pkl");
  const auto sweeps = expected.root()["sweeps"].as<Dict>();
  CHECK(sweeps.size() == 7);
  for (const auto [name, digests] : sweeps) {
    INFO(name.as<std::string>());
    const DType dtype = *find_dtype(name.as<std::string_view>());
    (item_size(dtype) == 1 ? check_sweep<std::uint8_t> : check_sweep<std::uint16_t>)(dtype, digests);
  }
}

TEST_CASE("each pair of numeric dtypes converts as in PyTorch, or refuses a number that has no counterpart") {
  const Document expected = load_fixture("conversions/expected.pkl");
  CHECK(expected.root()["pairs"].size() == 22 * 22);
  for (const Value row : expected.root()["pairs"].as<List>()) {
    const DType from = *find_dtype(row[0].as<std::string_view>());
    const DType to = *find_dtype(row[1].as<std::string_view>());
    const auto verdicts = row[4].as<std::string_view>();
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      INFO(name_of(from) << " to " << name_of(to) << ", sample " << i);
      const ByteSpan input = row[2].as<ByteSpan>().subspan(i * item_size(from), item_size(from));
      std::vector<std::byte> output(item_size(to));
      if (verdicts[i] == 'x') {
        CHECK_ERROR(out_of_range, "the element", detail::convert_elements(input, from, output, to));
        continue;
      }
      detail::convert_elements(input, from, output, to);
      if (verdicts[i] == 'n') {
        double number = 0;
        detail::convert_elements(output, to, std::as_writable_bytes(std::span(&number, 1)), DType::float64);
        CHECK(std::isnan(number));
      } else {
        CHECK(std::ranges::equal(output, row[3].as<ByteSpan>().subspan(i * output.size(), output.size())));
      }
    }
  }
}

}  // namespace brine::test
