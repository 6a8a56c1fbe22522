#pragma once

#include <brine/value.hpp>

#include <span>
#include <string_view>

namespace brine::detail {

/// The texts of the items from `first` on, which must be there. It is many times as fast as making a `Value` of each.
/// An item that is no str gives a view whose data is null.
void read_item_texts(Items items, std::size_t first, std::span<std::string_view> texts) noexcept;

}  // namespace brine::detail
