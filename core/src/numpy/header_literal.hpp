#pragma once

#include <brine/builder.hpp>

namespace brine::detail {

enum class HeaderEncoding { latin1, utf8 };

/// Parses the part of Python's syntax that a .npy header uses: dicts, lists, tuples, strings, integers, True, False
/// and None, as Python 2 or 3 writes them.
[[nodiscard]] Value parse_header_literal(std::string_view text, HeaderEncoding encoding, Builder& builder);

}  // namespace brine::detail
