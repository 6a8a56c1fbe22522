#pragma once

#include "graph/access.hpp"
#include "text/literals.hpp"
#include "text/plain_json.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/internal/float_text.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>
#include <vector>

namespace brine::text::quick {

using detail::Cell;
using detail::Cells;
using detail::Tag;
namespace price = detail::price;

/// A surrogate is spelled out, and then looks like text that another key could hold.
inline bool may_hold_surrogate(std::string_view text) { return text.find('\xED') != std::string_view::npos; }

BRINE_ALWAYS_INLINE inline char* put(char* out, std::string_view text) {
  std::memcpy(out, text.data(), text.size());
  return out + text.size();
}

/// Adds what it costs to `work`.
BRINE_ALWAYS_INLINE inline char* put_float(char* out, double number, std::size_t item_size, bool nan_is_null,
                                           std::uint64_t& work) {
  // Small whole numbers, which fill masks and sparse data, print alike in every precision.
  if (!std::signbit(number) && number < 256 && number == static_cast<int>(number)) {
    return put(detail::digits::write_short(out, static_cast<int>(number)), ".0");
  }
  work += item_size == 2 ? price::narrow_float_text : price::float_text;
  char* const end = detail::write_float(out, number, item_size);
  return std::isfinite(number) ? end : put(out, json_float({out, end}, nan_is_null));
}

/// Copies text, and returns whether it is all ASCII that needs no escape. Words overlap, so that short text of any
/// length takes the same branches.
BRINE_ALWAYS_INLINE inline bool copy_plain_ascii(char* out, std::string_view text) {
  const auto copy = [&]<class Word>(Word /*size*/, std::size_t offset) -> std::uint64_t {
    const auto word = detail::load_little<Word>(text.data() + offset);
    detail::store_little(out + offset, word);
    return word;
  };
  const auto copy_ends = [&](std::size_t margin) {
    return unusual_bytes(copy(std::uint32_t{}, margin) | copy(std::uint32_t{}, text.size() - 4 - margin) << 32U, '"');
  };
  if (text.size() < 4) {
    const auto copy_byte = [&](std::size_t offset) { return copy(std::uint8_t{}, offset); };
    return text.empty() || unusual_bytes(copy_byte(0) << 56U | copy_byte(text.size() / 2) << 48U |
                                             copy_byte(text.size() - 1) * 0x010101010101,
                                         '"') == 0;
  }
  if (text.size() <= 16) return (copy_ends(0) | copy_ends(text.size() / 8 * 4)) == 0;
  std::uint64_t unusual = unusual_bytes(copy(std::uint64_t{}, text.size() - 8), '"');
  for (std::size_t at = 0; at + 8 < text.size(); at += 8) unusual |= unusual_bytes(copy(std::uint64_t{}, at), '"');
  return unusual == 0;
}

/// Writes values whole, and gives up on one that is large, deep or not plain. What it writes whole has no cycle.
/// Each step takes the place to write at, and returns the end of its text, or null to give up.
class SmallValues {
 public:
  static constexpr std::size_t batch_bytes = 16U << 10U;

  /// Without `objects` it gives up on every object, and may then run on any thread.
  SmallValues(PlainJson::Glancer* objects, std::size_t indent, bool nan_is_null) noexcept
      : objects_(objects), indent_(indent), nan_is_null_(nan_is_null) {}

  /// What the batches since the last call have cost.
  std::uint64_t take_work() noexcept { return std::exchange(work_, 0); }

  /// Appends one batch from the front of the values, and returns how many it holds. Keys make them members.
  std::size_t append(Cells keys, Cells values, std::string_view separator, std::string& json) {
    new_line_ = separator.substr(1);
    char* end = text_.data();
    std::size_t count = 0;
    for (; count < values.size() && end < text_.data() + batch_bytes; ++count) {
      if (!obstacles_.empty() && obstacles_.back() == values[count]) {
        if (count == 0) obstacles_.pop_back();
        break;
      }
      cells_left_ = most_cells;
      char* out = count > 0 ? start_next(end, 0) : end;
      if (out != nullptr && !keys.empty()) out = label(out, keys[count]);
      if (out != nullptr) out = value(out, values[count], 0);
      if (out == nullptr) {
        if (count > 0) failed_.push_back(values[count]);
        obstacles_.swap(failed_);
        failed_.clear();
        break;
      }
      end = out;
    }
    work_ += count * price::plain_json_node;
    json.append(text_.data(), end);
    return count;
  }

 private:
  static constexpr std::size_t most_cells = 1024;
  static constexpr std::size_t most_levels = 40;
  /// Room for the one number, or short label, and the few marks that follow a check of the room.
  static constexpr std::size_t margin = 4 * detail::float_text_room;

  /// Records repeat their keys, so the last labels are kept.
  struct Label {
    Cell key = Cell::absent();
    std::size_t size = 0;
    std::array<char, 32> text;
  };

  [[nodiscard]] bool has_room(const char* out, std::size_t size) const noexcept {
    return size <= text_.size() && out - text_.data() + size + margin <= text_.size();
  }

  // NOLINTBEGIN(misc-no-recursion): `most_levels` bounds it
  BRINE_ALWAYS_INLINE char* value(char* out, Cell cell, std::size_t level) {
    // The commonest kinds come first: a processor foresees these branches better than the jump of a switch.
    if (cell.is(Tag::small_int)) return detail::write_integer(out, cell.number());
    if (cell.is(Tag::str)) return string(out, text_of(cell));
    if (cell.is(Tag::floating)) return put_float(out, cell.real(), sizeof(double), nan_is_null_, work_);
    if (cell.is(Tag::none)) return put(out, "null");
    if (cell.is(Tag::boolean)) return cell.number() != 0 ? put(out, "true") : put(out, "false");
    return node(out, cell, level);
  }

  BRINE_NEVER_INLINE char* node(char* out, Cell cell, std::size_t level) {
    if (cell.is_any<Tag::tuple, Tag::list, Tag::set, Tag::frozenset>()) {
      return close(parts(put(out, "["), nullptr, items_of(cell), level, true), ']');
    }
    if (cell.is(Tag::dict)) {
      const auto& dict = cell.node<detail::TableNode>();
      if (dict.is_ordered() && !dict.extra->state.is(Tag::absent)) return nullptr;
      return close(parts(put(out, "{"), dict.items, dict.value_cells(), level, true), '}');
    }
    if (cell.is(Tag::wide_int)) return detail::write_integer(out, cell.node<std::int64_t>());
    if (cell.is(Tag::nan)) return put_float(out, cell.node<double>(), sizeof(double), nan_is_null_, work_);
    return cell.is(Tag::object) && objects_ != nullptr ? object(out, detail::handle_to<Object>(cell), level) : nullptr;
  }

  BRINE_NEVER_INLINE char* object(char* out, Object instance, std::size_t level) {
    const auto [text, attributes] = objects_->glance(instance);
    if (!attributes) return !text.empty() && has_room(out, text.size()) ? put(out, text) : nullptr;
    const auto& dict = *static_cast<const detail::TableNode*>(detail::Access::node(*attributes));
    out = put(out, "{");
    if (!text.empty()) {
      const auto is_fit = [](Cell key) { return key.is(Tag::str) && !text_of(key).starts_with('$'); };
      if (dict.size > cells_left_ || !std::ranges::all_of(dict.cells(), is_fit)) return nullptr;
      out = start_line(out, level + 1);
      if (out == nullptr || !has_room(out, text.size())) return nullptr;
      out = put(out, text);
    }
    return close(parts(out, dict.items, dict.value_cells(), level, text.empty()), '}');
  }

  /// What stands between two brackets.
  char* parts(char* out, const Cell* keys, Cells values, std::size_t level, bool is_start) {
    if (values.empty()) return out;
    if (values.size() > cells_left_ || level == most_levels) return nullptr;
    cells_left_ -= values.size();
    work_ += values.size() * price::plain_json_node;
    for (std::size_t i = 0; i < values.size(); ++i) {
      out = i == 0 && is_start ? start_line(out, level + 1) : start_next(out, level + 1);
      if (out != nullptr && keys != nullptr) out = repeated_label(out, keys[i]);
      if (out != nullptr) out = value(out, values[i], level + 1);
      if (out == nullptr) {
        failed_.push_back(values[i]);
        return nullptr;
      }
    }
    return start_line(out, level);
  }
  // NOLINTEND(misc-no-recursion)

  static char* close(char* out, char bracket) { return out != nullptr ? put(out, {&bracket, 1}) : nullptr; }

  char* label(char* out, Cell key) {
    const char* const start = out;
    out = key.is(Tag::str) ? string(out, text_of(key)) : nullptr;
    if (out == nullptr) return nullptr;
    const bool has_escapes = static_cast<std::size_t>(out - start) != text_of(key).size() + 2;
    if (has_escapes && may_hold_surrogate(text_of(key))) return nullptr;
    return indent_ == 0 ? put(out, ":") : put(out, ": ");
  }

  BRINE_ALWAYS_INLINE char* repeated_label(char* out, Cell key) {
    Label& known = labels_[key.bits() * 0x9E3779B97F4A7C15U >> 58U];
    if (known.key == key) {
      std::memcpy(out, known.text.data(), known.text.size());
      return out + known.size;
    }
    char* const end = label(out, key);
    if (end != nullptr && static_cast<std::size_t>(end - out) <= known.text.size()) {
      known.key = key;
      known.size = end - out;
      std::memcpy(known.text.data(), out, known.text.size());
    }
    return end;
  }

  char* string(char* out, std::string_view text) {
    if (!has_room(out, text.size())) return nullptr;
    work_ += price::plain_json_node + text.size();
    if (!copy_plain_ascii(out + 1, text)) {
      work_ += text.size();
      if (!is_plain_json(text)) return escaped(out, text);
    }
    out[0] = out[text.size() + 1] = '"';
    return out + text.size() + 2;
  }

  BRINE_NEVER_INLINE char* escaped(char* out, std::string_view text) {
    constexpr std::size_t longest_escape = 6;
    if (!has_room(out, text.size() * longest_escape)) return nullptr;
    work_ += cost_of_escaping(text);
    escaped_.clear();
    detail::append_json_string(escaped_, text);
    return put(out, escaped_);
  }

  char* start_next(char* out, std::size_t level) { return start_line(put(out, ","), level); }

  char* start_line(char* out, std::size_t level) {
    if (indent_ == 0) return has_room(out, 0) ? out : nullptr;
    if (indent_ > text_.size() || !has_room(out, new_line_.size() + level * indent_)) return nullptr;
    return std::fill_n(put(out, new_line_), level * indent_, ' ');
  }

  PlainJson::Glancer* objects_;
  std::size_t indent_;
  bool nan_is_null_;
  std::string_view new_line_;
  std::size_t cells_left_ = 0;
  /// The values that the last failure lay in, innermost first. The printer opens these, and none is tried again.
  std::vector<Cell> obstacles_;
  std::vector<Cell> failed_;
  std::uint64_t work_ = 0;
  std::string escaped_;
  std::array<Label, 64> labels_;
  std::array<char, 3 * batch_bytes> text_;
};

}  // namespace brine::text::quick
