#pragma once

// What the first bytes of a file say about it.

#include <brine/format.hpp>
#include <brine/limits.hpp>

#include <optional>
#include <string_view>

namespace brine::detail {

/// joblib before 0.10 put this and the size of the content, in hexadecimal, before a zlib stream.
inline constexpr std::string_view old_joblib_magic = "ZF0x";

/// As many of the first bytes as the functions below look at.
inline constexpr std::size_t head_size = 512;
[[nodiscard]] Buffer read_head(const Source& source);

/// What the head alone suggests.
[[nodiscard]] std::optional<Format> match_signature(std::string_view head);

/// The format, if it is one that brine reads, other than a pickle. Any zip or tar is `Format::zip` or `Format::tar`.
/// A valid pickle that only starts like one of them has none.
[[nodiscard]] std::optional<Format> find_signature(const Source& source, std::string_view head, const Limits& limits);

/// A kind of file that people mistake for a pickle or checkpoint.
struct ForeignFormat {
  std::string_view description;
  std::string_view advice{};  ///< If empty, there is no more to say than that brine does not read it.
};

/// Nothing for what is probably a pickle, although some of those start like these.
[[nodiscard]] std::optional<ForeignFormat> find_foreign_format(const Source& source, const Limits& limits);
[[nodiscard]] bool is_message_pack(const Source& source);

[[noreturn]] void fail_foreign(const ForeignFormat& format);

/// Whether the head opens with PROTO, as every pickle of protocol 2 or later does.
[[nodiscard]] bool declares_protocol(std::string_view head) noexcept;
[[nodiscard]] bool is_probably_a_pickle(const Source& source, std::string_view head, const Limits& limits);

[[nodiscard]] FileType type_of(Format format) noexcept;

}  // namespace brine::detail
