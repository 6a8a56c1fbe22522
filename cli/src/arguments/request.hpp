#pragma once

#include <brine/dtype.hpp>
#include <brine/load.hpp>
#include <brine/pytorch/diff.hpp>
#include <brine/pytorch/selection.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "arguments/grammar.hpp"

namespace brine::cli {

enum class Command { ls, stats, diff, check, convert, show, json, graph, dis, manual, completions };

/// What a command line asks for. Each member is named after its option.
struct Request {
  Command command = Command::ls;
  std::vector<std::string> files;  ///< The inputs.
  std::string path;
  std::string output;
  std::string shell;

  Limits limits;
  Python2Strings python2_strings = Python2Strings::utf8_or_bytes;
  std::uint64_t skip = 0;
  bool each = false;
  bool shared_memo = false;
  unsigned threads = all_cores;

  pytorch::Selection selection;
  bool all = false;
  bool json = false;

  // ls, stats and diff
  bool checksum = false;
  std::size_t depth = 0;
  bool finite = false;
  bool histogram = false;
  std::optional<pytorch::Tolerance> tolerance;
  bool tensors_only = false;

  // check
  bool strict = false;
  std::vector<std::string> allowed;
  std::vector<std::string> allow_files;

  // show and json
  bool full = false;
  std::size_t width = 100;
  std::size_t indent = 0;
  bool data = false;

  // convert
  std::string to;
  std::optional<DType> dtype;
  std::string dtype_only;
  std::optional<int> protocol;
  bool respell = false;
  std::vector<std::string> drop;
  bool keep_classes = false;
  std::optional<std::uint64_t> max_shard_size;
  std::map<std::string, std::string> metadata;
  bool tied_once = false;
  std::vector<std::string> columns;
  bool exact = false;

  [[nodiscard]] const std::string& file() const { return files.front(); }
};

/// The commands and their arguments, with callbacks that fill in `request`.
[[nodiscard]] Grammar grammar_for(Request& request);

}  // namespace brine::cli
