#include "graph/access.hpp"

#include <brine/internal/endian.hpp>

#include <cmath>

namespace brine::detail {

static_assert(static_cast<int>(Tag::persistent) == static_cast<int>(Kind::persistent));
static_assert(sizeof(Value) <= 16 && std::is_trivially_copyable_v<Value>);

namespace {

template <class H>
constexpr Value blank = Access::handle<H>(nullptr);

}  // namespace

constinit const Value blank_values[] = {None(),
                                        false,
                                        std::int64_t{0},
                                        blank<BigInt>,
                                        0.0,
                                        blank<Complex>,
                                        blank<Str>,
                                        blank<Bytes>,
                                        blank<ByteArray>,
                                        blank<Tuple>,
                                        blank<List>,
                                        blank<Dict>,
                                        blank<Set>,
                                        blank<FrozenSet>,
                                        blank<Global>,
                                        blank<Object>,
                                        blank<Persistent>};

void LooseCell::hold(const Key& key) noexcept {
  is_temporary_ = true;
  const Value value = Access::value(key);
  const std::optional<std::int64_t> integer = value.get_if<std::int64_t>();
  const std::optional<double> real = value.get_if<double>();
  if (const std::optional<std::string_view> text = Access::text(key)) {
    string_ = *text;
    cell_ = Cell::of(Tag::str, &string_);
  } else if (integer && *integer < 0 && Access::is_unsigned(key)) {
    store_little(unsigned_bytes_, *integer);
    string_ = std::string_view(unsigned_bytes_, sizeof unsigned_bytes_);
    cell_ = Cell::of(Tag::big_int, &string_);
  } else if (integer && !Cell::fits(*integer)) {
    integer_ = *integer;
    cell_ = Cell::of(Tag::wide_int, &integer_);
  } else if (real && std::isnan(*real)) {
    nan_ = *real;
    cell_ = Cell::of(Tag::nan, &nan_);
  } else {
    is_temporary_ = false;
    if (integer) cell_ = Cell::small_int(*integer);
    if (real) cell_ = Cell::floating(*real);
    if (const std::optional<bool> truth = value.get_if<bool>()) cell_ = Cell::boolean(*truth);
  }
}

}  // namespace brine::detail
