#pragma once

#include <brine/detail/budget.hpp>
#include <brine/source.hpp>

namespace brine::detail {

/// The bytes of a 64-bit little-endian ELF library from one symbol up to another, unread. Nothing if the file is of
/// another kind, or lacks them.
[[nodiscard]] std::optional<Source> bytes_between_symbols(const Source& library, std::string_view first,
                                                          std::string_view last, Account& work);

}  // namespace brine::detail
