#include <brine/internal/item_texts.hpp>

#include "graph/access.hpp"

namespace brine::detail {

void read_item_texts(Items items, std::size_t first, std::span<std::string_view> texts) noexcept {
  const auto* sequence = static_cast<const SequenceNode*>(Access::node(items));
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const Cell cell = sequence->items[first + i];
    const std::string_view text = cell.is(Tag::str) ? text_of(cell) : std::string_view();
    texts[i] = cell.is(Tag::str) && text.empty() ? std::string_view("") : text;
  }
}

}  // namespace brine::detail
