#include <brine/version.hpp>

#include <CLI/CLI.hpp>

#include <algorithm>

#include "arguments/grammar.hpp"

namespace brine::cli {
namespace {

void add_argument(CLI::App& command, const Argument& argument) {
  if (argument.is_flag()) {
    command.add_flag_callback(argument.name, [&argument] { argument.take({}); }, argument.help)->group(argument.group);
    return;
  }
  const auto take_each = [&argument](const CLI::results_t& words) {
    for (const std::string& word : words) argument.take(word);
    return true;
  };
  CLI::Option& option = *command.add_option(argument.name, take_each, argument.help)->type_name(argument.value);
  option.required(argument.is_required);
  if (argument.is_option()) option.group(argument.group);
  if (argument.repeats) option.take_all();
  if (argument.repeats && !argument.is_option()) option.expected(1, -1)->allow_extra_args();
}

std::string command_list(const Grammar& grammar) {
  std::string list;
  for (const CommandSyntax& command : grammar.commands) {
    list.append(list.empty() ? "" : &command == &grammar.commands.back() ? " or " : ", ").append(command.name);
  }
  return list;
}

}  // namespace

std::optional<std::string> parse(const Grammar& grammar, std::span<const std::string> words) {
  if (!words.empty() && !words[0].starts_with('-') &&
      std::ranges::count(grammar.commands, words[0], &CommandSyntax::name) == 0) {
    throw UsageError("unknown command '" + words[0] + "'; name one of " + command_list(grammar));
  }
  CLI::App app(grammar.summary, "brine");
  app.allow_windows_style_options(false);
  app.set_version_flag("--version", "brine " + std::string(version()));
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  for (const CommandSyntax& syntax : grammar.commands) {
    CLI::App& command = *app.add_subcommand(syntax.name, syntax.summary)->group("Commands")->callback(syntax.choose);
    command.footer("Example: " + syntax.example);
    // Declaring the arguments of every command would take longer than reading a small file.
    if (std::ranges::find(words, syntax.name) == words.end()) continue;
    for (const Argument& argument : syntax.arguments) add_argument(command, argument);
  }
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForVersion& call) {
    return std::string(call.what()) + '\n';
  } catch (const CLI::CallForHelp&) {
    return app.help();
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (app.get_subcommands().empty()) throw UsageError("name a command: " + command_list(grammar));
  return std::nullopt;
}

}  // namespace brine::cli
