#pragma once

// The steps of load_file, which the torch layer shares.

#include <brine/file.hpp>
#include <brine/folder.hpp>
#include <brine/internal/packed_arrays.hpp>
#include <brine/internal/zip.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace brine::detail {

/// What is left of a file once compression, and any archive around a single file, are taken off.
struct Unwrapped {
  Source content;
  /// `Format::pickle` stands for whatever has no other format's signature: only loading it can tell.
  FileType type;
  std::vector<Format> wrappers{};  ///< Outermost first.
  std::optional<Folder> folder{};  ///< For the formats that are zips or tars: their files, from the format's root.

  Source rest{};                     ///< What follows the innermost zip, tar or stream that anything follows.
  std::vector<std::string> notes{};  ///< What else was left out.
  std::vector<Error> damaged{};      ///< For `Format::archive`: why `folder` lacks members.
};

enum class Unpacking {
  at_once,    ///< For a caller that will read all of the content.
  on_demand,  ///< Large content of a format that is read in parts is checked, but stays compressed.
};

/// A file that brine recognizes but cannot read is an error that says what it is.
[[nodiscard]] Unwrapped unwrap(const Source& source, Budget& budget, Unpacking unpacking = Unpacking::on_demand);

/// "another pickle follows the first...", for what follows a pickle, array or checkpoint. Nothing if it is empty.
[[nodiscard]] std::optional<std::string> note_on_unread(const Source& rest);
/// All that unwrapping left out: `notes`, and the note on `rest`.
[[nodiscard]] std::vector<std::string> notes_on(const Unwrapped& file);

struct ArchiveKind {
  Format format;            ///< `Format::archive` if no file marks a format, and `Format::other` for a Keras model.
  std::string_view root{};  ///< Part of one of the names: empty, or ending in `/`.
};

/// What the files that mark a format make of a folder.
[[nodiscard]] ArchiveKind kind_of_folder(const Folder& folder, std::span<const std::string_view> names);
[[nodiscard]] ArchiveKind kind_of_folder(const Folder& folder, std::span<const std::string> names);

struct LoadedFile {
  Document document;
  Format format;
  std::uint64_t trailing_bytes = 0;
  std::vector<Document> inner_pickles{};  ///< Those that `document` was imported from, which know their globals.
  std::vector<std::string> notes{};       ///< Without `notes_on` the file itself, but with those on its members.
  std::vector<Error> damaged{};
};

/// Is asked first about each member that may be more than bytes. With no answer, the member is loaded as by
/// `load_file`. `name` is the member's path from the outermost archive on.
using ReadMember =
    std::function<std::optional<Document>(std::string_view name, const Unwrapped& member, const LoadOptions& options)>;

struct FileContext {
  const Folder* beside = nullptr;  ///< Where the file lies. joblib before 0.10 kept its arrays there.
  ReadMember read_member{};
  /// Is told the size of each file that is opened in a folder that is no archive, so that the budget can grow.
  std::function<void(std::uint64_t size)> add_input{};
  /// If given, it takes the numbers of a large .npy or .npz file that would have to be unpacked or fetched.
  PackedArrays* packed = nullptr;
};

/// Reads a pickle, joblib, .npy or .npz file, or an archive. The limits in `options` are fixed for the input.
[[nodiscard]] LoadedFile load_unwrapped(const Unwrapped& file, const LoadOptions& options, Budget& budget,
                                        const FileContext& context = {});

/// Whether an error is about the load or the caller, and so is no damage of one file.
[[nodiscard]] bool ends_the_load(const Error& error) noexcept;

/// A dict from each name to that file's content. A damaged file does not block the others.
[[nodiscard]] LoadedFile load_members(const Folder& folder, std::span<const std::string> names,
                                      const LoadOptions& options, Budget& budget, const ReadMember& read_member);

/// How much of `memory` goes to so many bytes that were unpacked: half of each at most, and two thirds of the limit
/// once `decompressed` is used up. Otherwise one file could fill both limits, and then `memory` again in each
/// operation.
[[nodiscard]] std::uint64_t memory_for_unpacked(std::uint64_t size, Budget& budget);

/// Throws if `source` is no pickle but of a kind that brine can name, such as an HTML page.
void refuse_foreign_file(const Source& source, const Limits& limits);

struct PickleExtent {
  Buffer bytes;  ///< Exactly the pickle, or if it is not whole, at least as far as its fault.
  bool is_whole;
};

/// Finds the end of the pickle at the start of `source` by its opcodes, without reading much beyond it.
[[nodiscard]] PickleExtent measure_pickle(const Source& source, const Limits& limits);

}  // namespace brine::detail
