#pragma once

#include <brine/dtype.hpp>
#include <brine/load.hpp>

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace brine::cli {

enum class Command { help, ls, show, json, graph, dis, check, convert };

/// The steps in the order in which they apply.
struct Selection {
  std::optional<std::string> under;
  std::vector<std::string> prefixes;
  std::vector<std::string> includes;
  std::vector<std::string> excludes;
  std::vector<std::pair<std::string, std::string>> renames;

  [[nodiscard]] bool empty() const {
    return !under && prefixes.empty() && includes.empty() && excludes.empty() && renames.empty();
  }
};

/// What a command line asks for. Each member is named after its option.
struct Request {
  Command command = Command::help;
  std::string help;  ///< What `Command::help` prints.
  std::string file;
  std::string path;
  std::string output;

  Limits limits;
  Python2Strings python2_strings = Python2Strings::utf8_or_bytes;
  bool strict = false;
  std::vector<std::string> allowed;

  Selection selection;
  bool all = false;
  bool json = false;
  bool checksum = false;
  bool full = false;
  std::size_t width = 100;
  std::size_t indent = 0;
  std::optional<DType> dtype;
  std::optional<int> protocol;
};

/// A command line that makes no sense, whatever the files hold.
struct UsageError : std::runtime_error {
  using runtime_error::runtime_error;
};

[[nodiscard]] Request parse(std::span<const std::string> arguments);

}  // namespace brine::cli
