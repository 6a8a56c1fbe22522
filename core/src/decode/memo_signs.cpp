#include "decode/memo_signs.hpp"

#include <brine/load.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace brine::detail {
namespace {

/// Returns whether the opcodes depend on the memo's size, as far as they can be listed.
bool scan_for_memo(ByteSpan pickle, const std::function<void(std::string_view)>& visit_str) {
  bool memoizes = false;
  bool gets = false;
  try {
    disassemble(pickle, [&](const Instruction& next) {
      memoizes = memoizes || next.opcode == "MEMOIZE";
      gets = gets || (memoizes && next.opcode.ends_with("GET"));
      if (next.argument && next.argument->kind() == Kind::str) visit_str(next.argument->as<std::string_view>());
    });
  } catch (const Error&) {
    return gets;  // only a part was given, or a hook's raw data follows
  }
  return gets;
}

}  // namespace

bool depends_on_memo_size(ByteSpan pickle) {
  return scan_for_memo(pickle, [](std::string_view) {});
}

bool MemoDoubt::arises_at(ByteSpan pickle) {
  if (room_ == 0) return false;
  pickle = pickle.first(std::min(pickle.size(), room_));
  room_ -= pickle.size();
  std::vector<std::size_t> strs;
  const bool depends =
      scan_for_memo(pickle, [&](std::string_view str) { strs.push_back(std::hash<std::string_view>()(str)); });
  // One Pickler would have taken a key or a class's name from its memo, not spelled it again.
  const bool repeats = std::ranges::any_of(strs, [&](std::size_t str) { return earlier_strs_.contains(str); });
  const bool is_doubtful = !std::exchange(is_first_, false) && depends && !repeats;
  if (repeats || is_doubtful) room_ = 0;
  earlier_strs_.insert(strs.begin(), strs.end());
  return is_doubtful;
}

}  // namespace brine::detail
