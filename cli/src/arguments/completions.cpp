#include <fmt/format.h>

#include <algorithm>

#include "arguments/grammar.hpp"

namespace brine::cli {
namespace {

/// `text`, with a backslash before each of the `special` characters.
std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) escaped.append(special.find(letter) != std::string_view::npos ? "\\" : "") += letter;
  return escaped;
}

std::string bash_words(const std::vector<std::string>& words) {
  return fmt::format(R"(mapfile -t COMPREPLY < <(compgen -W '{}' -- "$word"))", fmt::join(words, " "));
}

/// With no reply, bash offers file names.
std::string bash_script(const Grammar& grammar) {
  std::vector<std::string> names{"--help", "--version"};
  std::string cases;
  for (const CommandSyntax& command : grammar.commands) {
    names.push_back(command.name);
    std::vector<std::string> options{"--help"};
    std::string operand = ":";
    for (const Argument& argument : command.arguments) {
      const std::string offer = argument.names_file        ? ":"
                                : argument.choices.empty() ? "compopt +o default 2>/dev/null"
                                                           : bash_words(argument.choices);
      if (argument.is_option()) options.push_back(argument.name);
      if (!argument.value.empty()) cases += fmt::format("    '{} {} '*) {} ;;\n", command.name, argument.name, offer);
      if (!argument.is_option() && !argument.choices.empty()) operand = offer;
    }
    cases += fmt::format("    '{0} '*' -') {1} ;;\n    '{0} '*) {2} ;;\n", command.name, bash_words(options), operand);
  }
  return fmt::format(R"(_brine() {{
  local word=${{COMP_WORDS[COMP_CWORD]}}
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    {}
    return 0
  fi
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}} ${{word:0:1}}" in
{}  esac
  return 0
}}
complete -o default -F _brine brine
)",
                     bash_words(names), cases);
}

std::string zsh_quoted(std::string_view text) { return '"' + with_backslashes(text, "\"$`\\") + '"'; }

std::string zsh_specification(const Argument& argument) {
  const std::string offer = argument.names_file        ? "_files"
                            : argument.choices.empty() ? " "
                                                       : fmt::format("({})", fmt::join(argument.choices, " "));
  const char* const star = argument.repeats ? "*" : "";
  if (!argument.is_option())
    return fmt::format("{}:{}{}:{}", star, argument.is_required ? "" : ":", argument.name, offer);
  const std::string help = with_backslashes(argument.help, "[]");
  if (argument.is_flag()) return fmt::format("{}[{}]", argument.name, help);
  return fmt::format("{}{}=[{}]:{}:{}", star, argument.name, help, argument.value, offer);
}

std::string zsh_script(const Grammar& grammar) {
  std::string names;
  std::string cases;
  for (const CommandSyntax& command : grammar.commands) {
    names += fmt::format("      {}\n", zsh_quoted(command.name + ':' + command.summary));
    cases += fmt::format("    {})\n      _arguments '--help[Print help]'", command.name);
    for (const Argument& argument : command.arguments)
      cases += " \\\n        " + zsh_quoted(zsh_specification(argument));
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef brine
_brine() {{
  if ((CURRENT == 2)); then
    local -a names=(
{}    )
    _describe command names
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
# It works from a folder of $fpath, and when it is sourced.
if [[ $funcstack[1] == _brine ]]; then _brine "$@"; else compdef _brine brine; fi
)",
                     names, cases);
}

std::string fish_script(const Grammar& grammar) {
  const auto in_quotes = [](std::string_view text) { return '\'' + with_backslashes(text, "'\\") + '\''; };
  std::string script;
  for (const CommandSyntax& command : grammar.commands) {
    script += fmt::format("complete -c brine -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                          in_quotes(command.summary));
    for (const Argument& argument : command.arguments) {
      if (!argument.is_option() && argument.choices.empty()) continue;
      script += fmt::format("complete -c brine -n '__fish_seen_subcommand_from {}'", command.name);
      script += argument.is_option() ? " -l " + argument.name.substr(2) : " -f";
      if (!argument.value.empty()) script += argument.names_file ? " -r" : " -x";
      if (!argument.choices.empty()) script += fmt::format(" -a '{}'", fmt::join(argument.choices, " "));
      script += argument.is_option() ? " -d " + in_quotes(argument.help) + '\n' : "\n";
    }
  }
  return script;
}

}  // namespace

std::vector<std::string> shells() { return {"bash", "zsh", "fish"}; }

std::string completion_script(const Grammar& grammar, const std::string& shell) {
  return shell == "bash" ? bash_script(grammar) : shell == "zsh" ? zsh_script(grammar) : fish_script(grammar);
}

}  // namespace brine::cli
