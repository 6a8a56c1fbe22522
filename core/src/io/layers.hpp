#pragma once

// One layer of a file: what it is, and what lies inside it.

#include <brine/internal/unwrap.hpp>

namespace brine::detail {

/// The limits of a budget for its input as it is now, less what is spent of `decompressed` and `memory`.
[[nodiscard]] Limits limits_left(Budget& budget);

/// The outermost layer. An archive's directory is read, and nothing is decompressed.
[[nodiscard]] Unwrapped examine(const Source& source, const Limits& limits);

/// Null unless the file is a zip.
[[nodiscard]] std::shared_ptr<const ZipArchive> zip_of(const Unwrapped& file) noexcept;

/// A file of a folder, for unwrapping. It is read at once, with its CRC checked, unless it is better read in parts.
[[nodiscard]] Source open_for_unwrapping(const Folder& folder, std::string_view name, Unpacking unpacking);

/// The content of a compressed file of joblib before 0.10, whatever that looks like.
[[nodiscard]] Buffer unpack_old_joblib(const Source& source, Budget& budget);

/// "'a', 'b', 'c' and 4 more".
[[nodiscard]] std::string first_names(std::span<const std::string> names);

/// Sets what follows a layer, unless that is empty. A rest that was there before becomes a note.
void add_rest(Unwrapped& file, Source rest);

/// Whether a format that starts so has parts that a reader may never need.
[[nodiscard]] bool is_read_in_parts(std::string_view head);

}  // namespace brine::detail
