#include "graph/access.hpp"

#include <brine/internal/endian.hpp>

#include <cmath>

namespace brine::detail {

static_assert(static_cast<int>(Tag::persistent) == static_cast<int>(Kind::persistent));
static_assert(sizeof(Value) <= 16 && std::is_trivially_copyable_v<Value>);

Value value_of_any(Cell cell) noexcept {
  switch (cell.tag()) {
    case Tag::none:
    case Tag::absent: break;
    case Tag::boolean: return cell.number() != 0;
    case Tag::small_int: return cell.number();
    case Tag::wide_int: return cell.node<std::int64_t>();
    case Tag::big_int: return handle_to<BigInt>(cell);
    case Tag::floating: return cell.real();
    case Tag::nan: return cell.node<double>();
    case Tag::complex: return handle_to<Complex>(cell);
    case Tag::str: return handle_to<Str>(cell);
    case Tag::bytes: return handle_to<Bytes>(cell);
    case Tag::bytearray: return handle_to<ByteArray>(cell);
    case Tag::tuple: return handle_to<Tuple>(cell);
    case Tag::list: return handle_to<List>(cell);
    case Tag::dict: return handle_to<Dict>(cell);
    case Tag::set: return handle_to<Set>(cell);
    case Tag::frozenset: return handle_to<FrozenSet>(cell);
    case Tag::global: return handle_to<Global>(cell);
    case Tag::object: return handle_to<Object>(cell);
    case Tag::persistent: return handle_to<Persistent>(cell);
  }
  return {};
}

LooseCell::LooseCell(Key key) noexcept : cell_(Cell::none()) {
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
    if (const void* node = value.identity()) cell_ = Cell::of(static_cast<Tag>(value.kind()), node);
  }
}

}  // namespace brine::detail
