// A pickle holds a path as any number of pieces, which Python joins and tidies.

#include "python/payload.hpp"

#include <brine/internal/utf8.hpp>

#include <algorithm>

namespace brine {
namespace python {
namespace {

struct Anchored {
  std::string_view drive;
  std::string_view root;
  std::string_view rest;
};

char ascii_upper(char letter) {
  return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

bool same_drive(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ascii_upper, ascii_upper);
}

Anchored split_posix(std::string_view path) {
  const std::size_t slashes = std::min(path.find_first_not_of('/'), path.size());
  return {"", path.substr(0, slashes == 2 ? 2 : std::min<std::size_t>(slashes, 1)), path.substr(slashes)};
}

/// As `ntpath.splitroot`, on a path with backslashes only.
Anchored split_windows(std::string_view path) {
  std::size_t drive = path.size() > 1 && path[1] == ':' && path[0] != '\\' ? 2 : 0;
  if (path.starts_with(R"(\\)")) {
    constexpr std::string_view long_share = R"(\\?\UNC\)";
    const std::size_t server_end = path.find('\\', same_drive(path.substr(0, 8), long_share) ? 8 : 2);
    drive = server_end == path.npos ? path.size() : std::min(path.find('\\', server_end + 1), path.size());
  }
  const std::size_t root = path.substr(drive).starts_with('\\') ? 1 : 0;
  return {path.substr(0, drive), path.substr(drive, root), path.substr(drive + root)};
}

/// Whether a drive is `\\server\share`, which always has a root, and not a letter or a device.
bool is_share(std::string_view drive) {
  if (!drive.starts_with(R"(\\)") || drive.ends_with('\\')) return false;
  const bool is_device = drive.starts_with(R"(\\?\)") || drive.starts_with(R"(\\.\)");
  return std::ranges::count(drive, '\\') == (is_device ? 5 : 3);
}

class PathJoiner {
 public:
  explicit PathJoiner(bool is_windows) : is_windows_(is_windows), separator_(is_windows ? '\\' : '/') {}

  void add(std::string_view spelled) {
    std::string piece(spelled);
    if (is_windows_) std::ranges::replace(piece, '/', '\\');
    const Anchored next = is_windows_ ? split_windows(piece) : split_posix(piece);
    const std::string_view drive = spelled.substr(0, next.drive.size());  // Python compares them with their slashes
    if (!next.root.empty() || (!drive.empty() && !same_drive(drive, spelled_drive_))) {
      root_ = next.root;
      names_.clear();
    }
    if (!drive.empty()) {
      spelled_drive_ = drive;
      drive_ = next.drive;
    }
    for (std::string_view rest = next.rest; !rest.empty();) {
      const std::string_view name = rest.substr(0, rest.find(separator_));
      rest.remove_prefix(std::min(name.size() + 1, rest.size()));
      if (name.empty() || name == ".") continue;
      if (!names_.empty()) names_ += separator_;
      names_ += name;
    }
  }

  [[nodiscard]] std::string text() const {
    if (drive_.empty() && root_.empty()) {
      if (names_.empty()) return ".";
      if (is_windows_ && !split_windows(names_).drive.empty()) return ".\\" + names_;
    }
    const bool needs_root = is_share(drive_) || (drive_.size() > 2 && !drive_.ends_with(':') && !names_.empty());
    return drive_ + (needs_root ? "\\" : root_) + names_;
  }

 private:
  bool is_windows_;
  char separator_;
  std::string_view spelled_drive_;
  std::string drive_;
  std::string root_;
  std::string names_;
};

}  // namespace
}  // namespace python

python::Path Converter<python::Path>::from(Value value, Conversion& conversion) {
  const python::Payload payload(value, python::Type::path, 0, SIZE_MAX);
  const std::string_view type = payload.object().type()->name();
  const bool is_windows = type.ends_with("WindowsPath");
  python::PathJoiner joiner(is_windows);
  for (const Value piece : payload.object().args()) {
    const auto text = payload.read<std::string_view>(piece);
    conversion.spend(text.size());
    conversion.work().spend_nodes(2 + text.size() / 8);
    joiner.add(text);
  }
  // Python parses what it has joined, in which several pieces may make up one drive.
  const std::string joined = joiner.text();
  python::PathJoiner whole(is_windows);
  whole.add(joined);
  return {.text = whole.text(), .is_windows = is_windows, .is_pure = type.starts_with("Pure")};
}

Value Converter<python::Path>::make(Builder& builder, const python::Path& view) {
  const std::string type = fmt::format("{}{}Path", view.is_pure ? "Pure" : "", view.is_windows ? "Windows" : "Posix");
  return python::make_call(builder, "pathlib", type, {builder.str(view.text)});
}

std::filesystem::path Converter<std::filesystem::path>::from(Value value, Conversion& conversion) {
  const std::string text = python::type_of(value) == python::Type::path ? conversion.read<python::Path>(value).text
                                                                        : conversion.read<std::string>(value);
  if (!detail::is_utf8(text, detail::Surrogates::refuse)) {
    throw Error(ErrorCode::unsupported, "the path is not Unicode; read it as a python::Path");
  }
  return std::u8string(text.begin(), text.end());
}

Value Converter<std::filesystem::path>::make(Builder& builder, const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  const bool is_windows = std::filesystem::path::preferred_separator == '\\';
  return builder.make(python::Path{{text.begin(), text.end()}, is_windows});
}

}  // namespace brine
