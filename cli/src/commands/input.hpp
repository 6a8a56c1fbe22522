#pragma once

// From the words of a request to the library's files, options and state dicts.

#include <brine/pytorch/checkpoint.hpp>

#include <filesystem>
#include <optional>
#include <variant>

#include "commands/commands.hpp"

namespace brine::cli {

[[nodiscard]] std::filesystem::path path_of(const std::string& utf8);

[[nodiscard]] LoadOptions load_options(const Request& request);
[[nodiscard]] pytorch::Listing listing_of(const Request& request);
[[nodiscard]] std::optional<Memo> memo_of(const Request& request);

/// For what `detect_format` gives, which calls a damaged pickle `Format::other`.
[[nodiscard]] bool may_be_pickle(Format format);
[[nodiscard]] bool names_folder(const std::string& file);
/// Whether the library can be given the file's path, which may be a folder's. Otherwise it needs `open_source`.
[[nodiscard]] bool opens_by_path(const std::string& file, const Request& request);
/// A file or standard input, after `--skip`.
[[nodiscard]] Source open_source(const std::string& file, const Request& request, const Screen& screen);
[[nodiscard]] pytorch::Checkpoint open_checkpoint(const std::string& file, const Request& request,
                                                  const Screen& screen);

/// The content, without its compression. What lies outside it gets a note.
[[nodiscard]] Source unpack_noting(const Source& source, const Request& request, Screen& screen);

/// As `open_source`; but with `--each`, plain pickles that come through a pipe are read as they arrive.
[[nodiscard]] std::variant<Source, Reader> open_stream(const std::string& file, const Request& request, Screen& screen);

/// The tensors that a request selects. What there is to say about them is kept for after the output.
[[nodiscard]] pytorch::StateDict select_tensors(const pytorch::Checkpoint& checkpoint, const Request& request,
                                                Screen& screen);
/// The same for tensors that have their names, with `--under` applied.
[[nodiscard]] pytorch::StateDict select_further(const pytorch::StateDict& tensors, const Request& request,
                                                Screen& screen);

void note_hidden(std::size_t hidden, Screen& screen);
/// What opening chose or left unread.
void note_unread(const pytorch::Checkpoint& checkpoint, const Request& request, Screen& screen);
/// The calls that no output but the graph shows.
void note_dropped_calls(const pytorch::Checkpoint& checkpoint, Screen& screen);
void note_dropped_calls(const Document& document, Screen& screen);

}  // namespace brine::cli
