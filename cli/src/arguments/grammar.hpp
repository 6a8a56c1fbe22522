#pragma once

// What a command line may say. The parser, the help, the manual page and the completions are all made from this.

#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace brine::cli {

/// An option, or an operand.
struct Argument {
  std::string name;   ///< "--width", or for an operand "FILE".
  std::string value;  ///< What an option takes, such as "N". Empty for a flag or an operand.
  std::string help;
  /// Gets each word that is given; a flag's is empty. Arguments are taken in the order of their definitions.
  std::function<void(const std::string&)> take;
  std::string group = "Options";
  bool repeats = false;
  bool is_required = false;
  bool names_file = false;
  std::vector<std::string> choices{};  ///< For completion: `take` decides what is valid.

  [[nodiscard]] bool is_option() const noexcept { return name.starts_with("--"); }
  [[nodiscard]] bool is_flag() const noexcept { return is_option() && value.empty(); }
};

struct CommandSyntax {
  std::string name;
  std::string summary;
  std::string details;  ///< A paragraph.
  std::string example;
  std::vector<Argument> arguments;
  std::function<void()> choose;  ///< Called after the arguments are taken.
};

struct Grammar {
  std::string summary;
  std::vector<CommandSyntax> commands;
};

/// A command line that makes no sense, whatever the files hold.
struct UsageError : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Hands the words to the grammar's callbacks. If they ask for help or the version instead, it returns that text.
[[nodiscard]] std::optional<std::string> parse(const Grammar& grammar, std::span<const std::string> words);

/// In roff, for man(1).
[[nodiscard]] std::string manual_page(const Grammar& grammar);

[[nodiscard]] std::vector<std::string> shells();
/// For one of the `shells`.
[[nodiscard]] std::string completion_script(const Grammar& grammar, const std::string& shell);

}  // namespace brine::cli
