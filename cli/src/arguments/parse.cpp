#include <brine/version.hpp>

#include <CLI/CLI.hpp>

#include <charconv>

#include "arguments/request.hpp"

namespace brine::cli {
namespace {

/// A count such as "500", "64K", "2GiB" or "none".
std::uint64_t parse_amount(const std::string& text) {
  if (text == "none") return Limits::none;
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string suffix = CLI::detail::to_lower(end);
  const std::size_t power = suffix.empty() ? 0 : std::string_view("kmgt").find(suffix[0]) + 1;
  const bool is_known = suffix.empty() || (power > 0 && (suffix.size() == 1 || suffix.substr(1) == "ib"));
  if (error != std::errc() || !is_known || number > (UINT64_MAX >> (10 * power))) {
    throw UsageError("--limit: '" + text + "' is not an amount such as 5000, 64M, 2G or none");
  }
  return number << (10 * power);
}

/// The two sides of the last '=' in an option's value.
std::pair<std::string, std::string> split_pair(const std::string& text, const std::string& form) {
  const std::size_t sign = text.rfind('=');
  if (sign == std::string::npos) throw UsageError("expected " + form + ", found '" + text + "'");
  return {text.substr(0, sign), text.substr(sign + 1)};
}

/// An option that takes one value and may be repeated.
CLI::Option* add_repeated(CLI::App& command, const std::string& name, const std::string& value, const std::string& help,
                          const std::function<void(const std::string&)>& take) {
  const auto take_each = [take](const CLI::results_t& words) {
    for (const std::string& word : words) take(word);
    return true;
  };
  return command.add_option(name, take_each, help)->type_name(value)->take_all();
}

void add_reading_options(CLI::App& command, Request& request) {
  const std::string group = "Reading";
  add_repeated(command, "--limit", "NAME=N", "Set a limit: memory=4G, work=none; an unknown name lists them",
               [&](const std::string& word) {
                 const auto [name, amount] = split_pair(word, "--limit NAME=N");
                 request.limits.set(name, parse_amount(amount));
               })
      ->group(group);
  if (command.get_name() == "dis") return;

  const std::map<std::string, Python2Strings> modes{{"auto", Python2Strings::utf8_or_bytes},
                                                    {"bytes", Python2Strings::bytes},
                                                    {"latin1", Python2Strings::latin1},
                                                    {"utf8", Python2Strings::utf8},
                                                    {"ascii", Python2Strings::ascii}};
  command
      .add_option_function<std::string>(
          "--python2-strings", [&request, modes](const std::string& mode) { request.python2_strings = modes.at(mode); },
          "What a Python 2 str is: auto (text if UTF-8, else bytes), bytes, latin1, utf8, ascii")
      ->check(CLI::IsMember(modes).description(""))
      ->type_name("MODE")
      ->group(group);
}

void add_selection_options(CLI::App& command, Request& request) {
  const std::string group = "Selecting tensors, in this order";
  Selection& selection = request.selection;
  const auto add = [&](const char* name, const char* value, const char* help, std::vector<std::string>& words) {
    add_repeated(command, name, value, help, [&words](const std::string& word) {
      words.push_back(word);
    })->group(group);
  };
  command.add_flag("--all", request.all, "Also the tensors that a module's state_dict() leaves out")->group(group);
  command
      .add_option_function<std::string>(
          "--under", [&](const std::string& key) { selection.under = key; }, "Only this subtree, such as state_dict")
      ->type_name("KEY")
      ->group(group);
  add("--strip-prefix", "TEXT", "Take this off the names that start with it, such as module.", selection.prefixes);
  add("--include", "REGEX", "Only the names with a match for one of these", selection.includes);
  add("--exclude", "REGEX", "No names with a match for one of these", selection.excludes);
  add_repeated(command, "--rename", "REGEX=TEXT", "Replace each match; $1 is the first group",
               [&](const std::string& word) { selection.renames.push_back(split_pair(word, "--rename REGEX=TEXT")); })
      ->group(group);
}

CLI::App& add_command(CLI::App& app, Request& request, Command which, const std::string& name,
                      const std::string& help) {
  CLI::App& command = *app.add_subcommand(name, help)->group("Commands");
  command.callback([&request, which] { request.command = which; });
  command.add_option(which == Command::convert ? "IN" : "FILE", request.file, "Any format; - for standard input")
      ->type_name("")
      ->required();
  add_reading_options(command, request);
  return command;
}

void add_tensor_commands(CLI::App& app, Request& request) {
  CLI::App& ls = add_command(app, request, Command::ls, "ls", "List the tensors, with totals");
  ls.add_flag("--json", request.json, "Print JSON, with strides, devices and file offsets");
  ls.add_flag("--checksum", request.checksum, "Read each tensor, and print the CRC-32 of its elements");
  add_selection_options(ls, request);

  CLI::App& convert = add_command(app, request, Command::convert, "convert", "Write a .safetensors, .pt or .pkl file");
  convert.add_option("OUT", request.output, "Its extension gives the format")->type_name("")->required();
  convert
      .add_option_function<std::string>(
          "--dtype",
          [&](const std::string& name) {
            request.dtype = find_dtype(name);
            if (!request.dtype) throw UsageError("--dtype: '" + name + "' is not a dtype such as float16 or bfloat16");
          },
          "Convert floating-point and quantized tensors to this floating-point dtype")
      ->type_name("DTYPE");
  convert
      .add_option_function<int>(
          "--protocol", [&](int protocol) { request.protocol = protocol; }, "For .pkl: 0 to 5 (default 4)")
      ->check(CLI::Range(0, 5).description(""))
      ->type_name("N");
  add_selection_options(convert, request);
}

void add_graph_commands(CLI::App& app, Request& request) {
  const auto add_path = [&](CLI::App& command) {
    command.add_option("PATH", request.path, "A part of it, such as config.layers[2]")->type_name("");
  };
  CLI::App& show = add_command(app, request, Command::show, "show", "Print the content for people");
  add_path(show);
  show.add_flag("--full", request.full, "Cut nothing short");
  show.add_option("--width", request.width, "Columns to fill (default 100)")
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->type_name("N");

  CLI::App& json = add_command(app, request, Command::json, "json", "Print the content as plain JSON");
  add_path(json);
  json.add_option("--indent", request.indent, "Spaces for each level (default 0: one line)")
      ->check(CLI::Range(0, 16).description(""))
      ->type_name("N");

  add_command(app, request, Command::graph, "graph", "Print the lossless object graph as JSON");
  add_command(app, request, Command::dis, "dis", "Print the pickle's opcodes, up to the fault if there is one");

  CLI::App& check =
      add_command(app, request, Command::check, "check", "Verify the file, and list the globals it names");
  CLI::Option* strict = check.add_flag("--strict", request.strict, "Refuse any global that is not a known data type");
  add_repeated(check, "--allow", "MODULE.NAME", "Let --strict accept this global too", [&](const std::string& name) {
    request.allowed.push_back(name);
  })->needs(strict);
}

}  // namespace

Request parse(std::span<const std::string> arguments) {
  Request request;
  CLI::App app("Reads and converts Python pickles and PyTorch checkpoints, and runs nothing that they name.", "brine");
  app.allow_windows_style_options(false);
  app.set_version_flag("--version", "brine " + std::string(version()));
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  add_tensor_commands(app, request);
  add_graph_commands(app, request);
  try {
    std::vector<std::string> reversed(arguments.rbegin(), arguments.rend());
    app.parse(reversed);
    if (request.command == Command::help) {
      throw UsageError("name a command: ls, show, json, graph, dis, check or convert");
    }
  } catch (const CLI::CallForVersion& call) {
    request.help = std::string(call.what()) + '\n';
  } catch (const CLI::CallForHelp&) {
    request.help = app.help();
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  return request;
}

}  // namespace brine::cli
