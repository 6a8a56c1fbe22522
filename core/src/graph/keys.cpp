#include "graph/keys.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

namespace brine::detail {
namespace {

constexpr double two_to_63 = 9223372036854775808.0;

/// The last ingredient of every hash but a str's. Keys that are not equal must collide by chance only, never by their
/// structure, because members of frozensets are paired up by their hashes.
enum Domain : std::uint8_t { of_integer, of_real, of_complex, of_big_integer, of_bytes, of_tuple, of_set, of_identity };

/// A number in the one form that all numbers equal to it share.
struct Number {
  Domain domain;
  std::uint64_t first;
  std::uint64_t second = 0;

  bool operator==(const Number&) const = default;
};

Number integer_number(std::int64_t number) { return {of_integer, static_cast<std::uint64_t>(number)}; }

Number real_number(double number) {
  const bool is_integer = number >= -two_to_63 && number < two_to_63 && std::trunc(number) == number;
  if (is_integer) return integer_number(static_cast<std::int64_t>(number));
  return {of_real, std::bit_cast<std::uint64_t>(number)};
}

/// Nothing for what is no number, for a NaN, and for a big integer that no float equals.
std::optional<Number> number_of(Cell cell) {
  switch (cell.tag()) {
    case Tag::boolean:
    case Tag::small_int: return integer_number(cell.number());
    case Tag::wide_int: return integer_number(cell.node<std::int64_t>());
    case Tag::floating: return real_number(cell.real());
    case Tag::big_int: {
      const std::optional<double> real = exact_double(text_of(cell));
      return real ? std::optional(real_number(*real)) : std::nullopt;
    }
    case Tag::complex: {
      const auto [real, imag] = cell.node<ComplexNode>();
      if (std::isnan(real) || std::isnan(imag)) return std::nullopt;
      if (imag == 0) return real_number(real);
      const double unsigned_zero_real = real + 0.0;
      return Number{of_complex, std::bit_cast<std::uint64_t>(unsigned_zero_real), std::bit_cast<std::uint64_t>(imag)};
    }
    default: return std::nullopt;
  }
}

bool is_string_like(Cell cell) { return cell.is_any<Tag::str, Tag::bytes, Tag::big_int>(); }

}  // namespace

std::optional<double> exact_double(std::int64_t number) noexcept {
  const auto real = static_cast<double>(number);
  return real < two_to_63 && static_cast<std::int64_t>(real) == number ? std::optional(real) : std::nullopt;
}

std::optional<double> exact_double(std::string_view twos_complement) noexcept {
  constexpr std::size_t widest_double = 129;
  if (twos_complement.size() > widest_double) return std::nullopt;
  const std::size_t zeros = std::min(twos_complement.find_first_not_of('\0'), twos_complement.size());
  const std::string_view significant = twos_complement.substr(zeros);
  if (significant.size() > 8) return std::nullopt;

  std::int64_t mantissa = !significant.empty() && static_cast<signed char>(significant.back()) < 0 ? -1 : 0;
  significant.copy(reinterpret_cast<char*>(&mantissa), significant.size());
  const std::optional<double> exact = exact_double(mantissa);
  const double scaled = std::ldexp(exact.value_or(0), static_cast<int>(8 * zeros));
  return exact && std::isfinite(scaled) ? std::optional(scaled) : std::nullopt;
}

std::uint64_t Keys::hash_flat(Cell key) {
  if (key.is_any<Tag::list, Tag::dict, Tag::set, Tag::bytearray>()) return unhashable;
  if (const std::optional<Number> number = number_of(key)) {
    const std::uint64_t content = number->domain == of_complex ? hash_(number->first, number->second) : number->first;
    return hash_(content, number->domain) | 1U;
  }
  return is_string_like(key) ? hash_string(key) : hash_(key.bits(), of_identity) | 1U;
}

std::uint64_t Keys::hash_string(Cell key) {
  const std::string_view text = text_of(key);
  const Domain domain = key.is(Tag::bytes) ? of_bytes : of_big_integer;
  const auto compute = [&] { return (key.is(Tag::str) ? hash_(text) : hash_(hash_(text), domain)) | 1U; };
  if (text.size() <= short_string) return compute();
  if (const std::uint64_t* known = recall(key)) return *known;
  spend(text.size());
  return remember(key, compute());
}

std::uint64_t Keys::hash_nested(Cell key) {
  struct Frame {
    Cell cell;
    std::size_t next = 0;
    std::size_t cost = 0;
    std::uint64_t hash = 0;
  };
  constexpr std::size_t cheap = 16;  // recomputed, not remembered, up to this many steps

  if (const std::uint64_t* known = recall(key)) return *known;
  std::vector<Frame> parents;
  Frame frame{key};
  while (true) {
    const Cells items = items_of(frame.cell);
    std::uint64_t part = 0;
    if (frame.next < items.size()) {
      const Cell item = items[frame.next++];
      spend(price::node);
      const std::uint64_t* known = is_nested(item) ? recall(item) : nullptr;
      if (is_nested(item) && known == nullptr) {
        parents.push_back(std::exchange(frame, Frame{item}));
        continue;
      }
      part = known != nullptr ? *known : hash_flat(item);
    } else {
      part = hash_(frame.hash, frame.cell.is(Tag::tuple) ? of_tuple : of_set) | 1U;
      if (frame.cost > cheap) remember(frame.cell, part);
      if (parents.empty()) return part;
      parents.back().cost += frame.cost > cheap ? 0 : frame.cost;
      frame = parents.back();
      parents.pop_back();
    }
    if (part == unhashable) return unhashable;
    ++frame.cost;
    frame.hash = frame.cell.is(Tag::tuple) ? hash_(frame.hash, part) : frame.hash + part;
  }
}

bool Keys::equal_flat(Cell a, Cell b) {
  if (a.tag() == b.tag() && is_string_like(a)) return equal_strings(text_of(a), text_of(b));
  const std::optional<Number> number = number_of(a);
  return number && number == number_of(b);
}

bool Keys::equal_nested(Cell a, Cell b) {
  constexpr std::size_t few_pairs = 16;  // beyond these, a pair that comes up again is not compared again
  std::vector<std::pair<Cell, Cell>> todo;
  std::set<std::pair<std::uint64_t, std::uint64_t>> compared;

  const auto may_be_equal = [&](Cell left, Cell right) {
    spend(price::node);
    if (left == right) return true;
    if (!is_nested(left)) return equal_flat(left, right);
    todo.emplace_back(left, right);
    return true;
  };
  // Equal sets hold the same hashes, and 63 secret bits tell the members of one set apart.
  const auto by_hash = [&](Cell set) {
    std::vector<std::pair<std::uint64_t, Cell>> members;
    spend(items_of(set).size() * price::ordered_member);
    for (const Cell member : items_of(set)) members.emplace_back(hash(member), member);
    std::ranges::sort(members, {}, &std::pair<std::uint64_t, Cell>::first);
    return members;
  };
  const auto members_may_be_equal = [&](Cell left, Cell right) {
    if (left.tag() != right.tag() || items_of(left).size() != items_of(right).size()) return false;
    if (left.is(Tag::tuple)) return std::ranges::equal(items_of(left), items_of(right), may_be_equal);
    return std::ranges::equal(by_hash(left), by_hash(right), [&](const auto& x, const auto& y) {
      return x.first == y.first && may_be_equal(x.second, y.second);
    });
  };

  if (!members_may_be_equal(a, b)) return false;
  for (std::size_t pairs = 0; !todo.empty(); ++pairs) {
    const auto [left, right] = todo.back();
    todo.pop_back();
    if (pairs > few_pairs) {
      spend(price::compared_key_pair);
      if (!compared.emplace(left.bits(), right.bits()).second) continue;
    }
    if (!members_may_be_equal(left, right)) return false;
  }
  return true;
}

const std::uint64_t* Keys::recall(Cell key) const {
  if (!costly_hashes_) return nullptr;
  const auto found = costly_hashes_->find(key.address());
  return found != costly_hashes_->end() ? &found->second : nullptr;
}

std::uint64_t Keys::remember(Cell key, std::uint64_t hash) {
  if (!costly_hashes_) costly_hashes_ = std::make_unique<decltype(costly_hashes_)::element_type>();
  costly_hashes_->emplace(key.address(), hash);
  return hash;
}

}  // namespace brine::detail
