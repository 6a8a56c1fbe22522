#pragma once

// What the first bytes of a file say about it.

#include <brine/format.hpp>
#include <brine/limits.hpp>

#include <optional>
#include <string_view>

namespace brine::detail {

/// As many of the first bytes as the functions below look at.
[[nodiscard]] Buffer read_head(const Source& source);

/// The format, if it is one that brine reads, other than a pickle. Any zip or tar is `Format::zip` or `Format::tar`.
/// A valid pickle that only starts like one of them has none.
[[nodiscard]] std::optional<Format> find_signature(const Source& source, std::string_view head, const Limits& limits);

/// A kind of file that people mistake for a pickle or checkpoint.
struct ForeignFormat {
  std::string_view description;
  std::string_view advice{};  ///< If empty, there is no more to say than that brine does not read it.
};

/// Some of these signatures also start valid pickles, so ask only about a file that has failed to load.
[[nodiscard]] std::optional<ForeignFormat> find_foreign_format(std::string_view head);

[[noreturn]] void fail_foreign(const ForeignFormat& format);

/// Whether the head opens with PROTO, as every pickle of protocol 2 or later does.
[[nodiscard]] bool declares_protocol(std::string_view head) noexcept;

[[nodiscard]] FileType type_of(Format format) noexcept;

}  // namespace brine::detail
