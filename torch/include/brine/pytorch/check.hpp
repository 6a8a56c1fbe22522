#pragma once

// Whether files are whole, and what they would make Python import, as `brine check` prints it.

#include <brine/pytorch/checkpoint.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace brine::pytorch {

/// What was found in one file. Its globals, the classes and functions that it names, are written `module.name`, once
/// each and in file order. If the file is damaged, the unknown ones before the fault are still listed, because Python
/// would have imported them by then.
struct FileCheck {
  std::string file;               ///< Its path in UTF-8.
  Format format = Format::other;  ///< `Format::other` if the file was not recognized.
  std::vector<Format> wrappers{};
  int protocol = 0;
  std::vector<std::string> globals{};
  std::vector<std::string> unknown{};  ///< The globals that are neither known data nor allowed.
  std::vector<std::string> refused{};  ///< In strict mode the same; otherwise none.
  std::uint64_t tensors = 0;           ///< One with several names counts once.
  std::uint64_t unreadable_tensors = 0;
  std::uint64_t verified_crcs = 0;
  /// A sentence for each part that was not examined, such as TorchScript's code, and for what else deserves a look.
  std::vector<std::string> notes{};
  /// Why the file fails. If nothing else is wrong but globals are refused, it is `ErrorCode::refused`.
  std::optional<Error> error{};

  [[nodiscard]] bool is_ok() const noexcept { return !error; }
};

/// A file in a folder that is no pickle, array or checkpoint.
struct SkippedFile {
  std::string file;
  std::string reason;
};

struct CheckReport {
  std::vector<FileCheck> files;  ///< At least one: a folder with nothing to examine fails under its own name.
  std::vector<SkippedFile> skipped;

  [[nodiscard]] bool is_ok() const noexcept { return std::ranges::all_of(files, &FileCheck::is_ok); }
};

struct CheckOptions {
  /// With `strict`, a file fails if it names an unknown global. The limits hold for each file.
  LoadOptions load{};
  /// Globals that count as known, as `module.name`. A `*` stands for any text, as in "omegaconf.*". It never matches a
  /// name with dots of its own, because through such a name Python could reach another module.
  std::vector<std::string> allow{};
  /// Gives each pickle in a file a report of its own, as "FILE#1" and so on. Without it, they are all examined but
  /// share one report.
  bool each = false;
  std::optional<Memo> memo{};  ///< For `each`, as in `load_each`.
  FileAccess access = FileAccess::map;
  unsigned threads = all_cores;  ///< For the files of a folder. With hooks in `load`, only the calling thread is used.
  /// Called now and then, on the calling thread, with how many bytes are done. To cancel, throw.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress{};
};

/// Decodes a file, or every pickle and checkpoint under a folder, and verifies each CRC. It runs nothing that they
/// name. It does not throw for a missing or faulty file, but returns a `FileCheck` with the error.
[[nodiscard]] CheckReport check(const std::filesystem::path& path, const CheckOptions& options = {});
/// The same for a file's content, which is named by `source.path()`, or else "-". `siblings` is as for `open`.
[[nodiscard]] CheckReport check(const Source& source, const CheckOptions& options = {},
                                const OpenSibling& siblings = {});

/// As with `each`, for a stream named "-": each pickle is reported as soon as it has arrived, up to the first fault.
void check_each(const Reader& input, const std::function<void(const FileCheck&)>& report,
                const CheckOptions& options = {});

/// The line that `brine check --json` prints for a file, with no newline.
[[nodiscard]] std::string to_json(const FileCheck& file);

}  // namespace brine::pytorch
