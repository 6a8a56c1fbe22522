#include <brine/version.hpp>

#include <fmt/core.h>

#include <algorithm>

#include "arguments/grammar.hpp"

namespace brine::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    switch (letter) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

std::string roff_usage(const CommandSyntax& command) {
  std::string usage = fmt::format("\\fBbrine {}\\fR", command.name);
  if (std::ranges::any_of(command.arguments, &Argument::is_option)) usage += " [\\fIOPTIONS\\fR]";
  for (const Argument& operand : command.arguments) {
    if (operand.is_option()) continue;
    const std::string name = fmt::format("\\fI{}\\fR{}", operand.name, operand.repeats ? "..." : "");
    usage += operand.is_required ? ' ' + name : " [" + name + ']';
  }
  return usage;
}

std::string roff_entry(const Argument& argument) {
  return fmt::format(".TP\n\\f{}{}\\fR{}\n{}{}{}\n", argument.is_option() ? 'B' : 'I', roff(argument.name),
                     argument.value.empty() ? "" : " \\fI" + roff(argument.value) + "\\fR", roff(argument.help),
                     argument.help.ends_with('.') ? "" : ".", argument.repeats ? " It may be repeated." : "");
}

/// The options of one group, which the page describes once however many commands have them.
struct OptionGroup {
  std::string title;
  std::vector<const Argument*> options{};
};

std::vector<OptionGroup> shared_groups(const Grammar& grammar) {
  std::vector<OptionGroup> groups;
  for (const CommandSyntax& command : grammar.commands) {
    for (const Argument& option : command.arguments) {
      if (option.group == Argument().group) continue;
      auto group = std::ranges::find(groups, option.group, &OptionGroup::title);
      if (group == groups.end()) group = groups.insert(group, {option.group});
      if (std::ranges::count(group->options, option.name, &Argument::name) == 0) group->options.push_back(&option);
    }
  }
  return groups;
}

std::string commands_with(const Grammar& grammar, const Argument& option) {
  std::string names;
  for (const CommandSyntax& command : grammar.commands) {
    if (std::ranges::count(command.arguments, option.name, &Argument::name) == 0) continue;
    names.append(names.empty() ? "" : ", ").append(command.name);
  }
  return names;
}

}  // namespace

std::string manual_page(const Grammar& grammar) {
  std::string page = fmt::format(R"(.TH BRINE 1 "" "brine {}" "User Commands"
.nh
.ad l
.SH NAME
brine \- read Python pickles and PyTorch checkpoints without Python
.SH SYNOPSIS
.nf
)",
                                 version());
  for (const CommandSyntax& command : grammar.commands) page += roff_usage(command) + '\n';
  page += fmt::format(".fi\n.SH DESCRIPTION\n{}\nA file is recognized by its content, never by its extension.\n",
                      roff(grammar.summary));

  page += ".SH COMMANDS\n";
  for (const CommandSyntax& command : grammar.commands) {
    page += fmt::format(".SS {}\n{}.\n{}\n.PP\n.RS\n{}\n.RE\n", command.name, roff(command.summary),
                        roff(command.details), roff(command.example));
    for (const Argument& argument : command.arguments) {
      if (argument.group == Argument().group) page += roff_entry(argument);
    }
  }

  page += ".SH OPTIONS\n";
  for (const OptionGroup& group : shared_groups(grammar)) {
    page += fmt::format(".SS {}\n", roff(group.title));
    for (const Argument* option : group.options) {
      page += fmt::format("{}For {}.\n", roff_entry(*option), commands_with(grammar, *option));
    }
  }
  return page + R"(.SH EXIT STATUS
.TP
.B 0
Success. If standard error is empty too, the output is all of what was asked for.
.TP
.B 1
A bad or unreadable file, a failed write, or a failed check. For diff, the files differ.
.TP
.B 2
Bad usage. For diff, any trouble.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off. Colour and progress appear only on a terminal.
)";
}

}  // namespace brine::cli
