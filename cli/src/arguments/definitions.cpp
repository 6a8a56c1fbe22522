// Every command and option, with what it does to a request.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "arguments/amounts.hpp"
#include "arguments/request.hpp"

namespace brine::cli {
namespace {

using Arguments = std::vector<Argument>;
using Word = const std::string&;
using Take = std::function<void(Word)>;

Take store(std::string& target) {
  return [&target](Word word) { target = word; };
}
Take append(std::vector<std::string>& target) {
  return [&target](Word word) { target.push_back(word); };
}

Argument flag(const char* name, const char* help, bool& target) {
  return {name, "", help, [&target](Word) { target = true; }};
}
Argument repeated(Argument argument) {
  argument.repeats = true;
  return argument;
}
Argument file_name(Argument argument) {
  argument.names_file = true;
  argument.is_required = !argument.is_option();
  return argument;
}
Argument suggesting(std::vector<std::string> choices, Argument argument) {
  argument.choices = std::move(choices);
  return argument;
}
Argument one_of(const std::vector<std::string>& choices, Argument argument) {
  argument.is_required = !argument.is_option();
  argument.take = [choices, name = argument.name, take = std::move(argument.take)](Word word) {
    if (std::ranges::count(choices, word) == 0) {
      throw UsageError(fmt::format("{}: '{}' is not one of {}", name, word, fmt::join(choices, ", ")));
    }
    take(word);
  };
  return suggesting(choices, std::move(argument));
}
template <class Whole, class Target>
Argument whole(const char* name, const char* help, Whole least, Whole most, Target& target) {
  return {name, "N", help,
          [=, &target](Word word) { target = static_cast<Whole>(parse_whole(name, word, least, most)); }};
}

Arguments grouped(const char* group, Arguments arguments) {
  for (Argument& argument : arguments) argument.group = group;
  return arguments;
}
Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The parts that commands share, and then the commands.
class Definitions {
 public:
  explicit Definitions(Request& request) noexcept : request_(request) {}

  [[nodiscard]] std::vector<CommandSyntax> commands() const {
    return {ls(), stats(), diff(), check(), convert(), show(), json(), graph(), dis(), manual(), completions()};
  }

 private:
  [[nodiscard]] std::function<void()> choosing(Command command) const {
    return [&request = request_, command] { request.command = command; };
  }

  [[nodiscard]] Argument input(const char* name = "FILE") const {
    return file_name({name, "", "A file of any format, a folder, or - for standard input", append(request_.files)});
  }
  [[nodiscard]] Argument path() const {
    return {"PATH", "", "A part of it, such as config.layers[2]", store(request_.path)};
  }
  [[nodiscard]] Argument threads() const {
    return whole("--threads", "How many threads to use (default: one for each core)", 1U, 1024U, request_.threads);
  }

  [[nodiscard]] Arguments bounds() const {
    Request& r = request_;
    const auto set_limit = [&r](Word word) {
      const auto [name, amount] = split_at(word.rfind('='), word, "--limit NAME=N");
      r.limits.set(name, parse_amount("--limit", amount));
    };
    return grouped(
        "Reading",
        {one_of({"default", "strict", "none"},
                {"--limits", "PRESET", "default; strict, for files from strangers; or none, for your own",
                 [&r](Word name) { r.limits = Limits::preset(name); }}),
         repeated({"--limit", "NAME=N", "Set one limit: memory=4G, work=none; an unknown name lists them", set_limit}),
         {"--skip", "N", "Ignore the first N bytes, such as a length or a header",
          [&r](Word word) { r.skip = parse_amount("--skip", word); }}});
  }

  [[nodiscard]] Arguments reading() const {
    using enum Python2Strings;
    const std::vector<std::string> names{"auto", "bytes", "latin1", "utf8", "ascii"};
    const auto take = [&r = request_, names](Word name) {
      r.python2_strings =
          std::array{utf8_or_bytes, bytes, latin1, utf8, ascii}.at(std::ranges::find(names, name) - names.begin());
    };
    const char* const help = "What a Python 2 str is: auto (text if UTF-8, else bytes), bytes, latin1, utf8, ascii";
    return bounds() + grouped("Reading", {one_of(names, {"--python2-strings", "MODE", help, take})});
  }

  [[nodiscard]] Arguments streams() const {
    const auto share = [&r = request_](Word) { r.each = r.shared_memo = true; };
    return grouped("Reading",
                   {flag("--each", "Read every pickle or checkpoint of several that lie back to back", request_.each),
                    {"--shared-memo", "", "As --each, for pickles that one Pickler object wrote", share}});
  }

  [[nodiscard]] Arguments selections() const {
    pytorch::Selection& selection = request_.selection;
    const auto rename = [&selection](Word word) {
      selection.renames.push_back(split_at(word.rfind('='), word, "--rename REGEX=TEXT"));
    };
    return grouped(
        "Selecting tensors, in this order",
        {flag("--all", "Also the tensors that a module's state_dict() leaves out", request_.all),
         {"--under", "KEY", "Only this subtree, such as state_dict", [&selection](Word key) { selection.under = key; }},
         repeated({"--strip-prefix", "TEXT", "Take this off the names that start with it, such as module.",
                   append(selection.strip_prefixes)}),
         repeated({"--include", "REGEX", "Only the names with a match for one of these", append(selection.includes)}),
         repeated({"--exclude", "REGEX", "No names with a match for one of these", append(selection.excludes)}),
         repeated({"--rename", "REGEX=TEXT", "Replace each match; $1 is the first group", rename})});
  }

  [[nodiscard]] CommandSyntax ls() const {
    Request& r = request_;
    const Arguments own{input(), flag("--json", "Print JSON, with strides, devices and file offsets", r.json),
                        flag("--checksum", "Read each tensor, and print the CRC-32 of its elements", r.checksum),
                        whole("--depth", "Roll the names up into a tree of N levels, with totals", 1U, 1000U, r.depth)};
    return {"ls",
            "List the tensors, with totals",
            "Sizes are those of the dense form. Tied tensors are marked, and count once. No tensor data is read "
            "without --checksum.",
            "brine ls model.pt --under state_dict --depth 2",
            own + selections() + reading() + streams(),
            choosing(Command::ls)};
  }

  [[nodiscard]] CommandSyntax stats() const {
    Request& r = request_;
    const Arguments own{input(), flag("--json", "Print JSON", r.json),
                        flag("--finite", "Exit with 1 if there is a NaN or an infinity", r.finite),
                        flag("--histogram", "Draw histograms even if the output is no terminal", r.histogram),
                        threads()};
    return {"stats",
            "Print each tensor's range, mean and spread",
            "The minimum, maximum, mean and standard deviation are those of the finite elements. NaNs, infinities and "
            "zeros are counted.",
            "brine stats model.safetensors --finite",
            own + selections() + reading(),
            choosing(Command::stats)};
  }

  [[nodiscard]] CommandSyntax diff() const {
    Request& r = request_;
    const auto tolerance = [&r](const char* name, const char* help, double pytorch::Tolerance::* part) {
      return Argument{name, "X", help, [&r, name, part](Word word) {
                        if (!r.tolerance) r.tolerance = pytorch::Tolerance();
                        (*r.tolerance).*part = parse_tolerance(name, word);
                      }};
    };
    const Arguments own{
        input("A"),
        input("B"),
        flag("--json", "Print JSON", r.json),
        tolerance("--atol", "Let numbers differ by this much, and dtypes differ", &pytorch::Tolerance::absolute),
        tolerance("--rtol", "Let numbers differ by this share of B's, and dtypes differ",
                  &pytorch::Tolerance::relative),
        flag("--tensors-only", "Compare no other values, such as the epoch", r.tensors_only),
        threads()};
    return {"diff",
            "Compare two files of any formats",
            "Order does not matter, and NaN equals NaN. Selections apply to both sides. The exit status is 0 if the "
            "files are the same, 1 if they differ, and 2 if there is trouble.",
            "brine diff model.pt model.safetensors --atol 1e-3",
            own + selections() + reading(),
            choosing(Command::diff)};
  }

  [[nodiscard]] CommandSyntax check() const {
    Request& r = request_;
    const Arguments own{repeated(input()),
                        flag("--json", "Print a line of JSON for each file", r.json),
                        flag("--strict", "Refuse any global that is not a known data type", r.strict),
                        repeated({"--allow", "MODULE.NAME",
                                  "Let --strict accept this global too; * stands for any text", append(r.allowed)}),
                        repeated(file_name({"--allow-file", "FILE", "As --allow for each line; # starts a comment",
                                            append(r.allow_files)})),
                        threads()};
    const auto choose = [&r] {
      r.command = Command::check;
      if (!r.strict && !(r.allowed.empty() && r.allow_files.empty())) {
        throw UsageError("--allow and --allow-file need --strict, without which nothing is refused");
      }
    };
    return {"check",
            "Verify files, and list the globals they name",
            "In a folder or archive, every pickle and checkpoint is examined, and the other files are counted. Globals "
            "that are not known data are marked. The exit status is 1 if any file fails.",
            "brine check --strict --allow 'omegaconf.*' models/",
            own + reading() + streams(),
            choose};
  }

  [[nodiscard]] CommandSyntax convert() const {
    Request& r = request_;
    const auto set_dtype = [&r](Word name) {
      r.dtype = find_dtype(name);
      if (!r.dtype) throw UsageError("--dtype: '" + name + "' is not a dtype such as fp16, bf16 or float32");
    };
    const auto add_metadata = [&r](Word word) {
      const auto [key, value] = split_at(word.find('='), word, "--metadata KEY=VALUE");
      r.metadata[key] = value;
    };
    const Arguments own{
        input("IN"),
        file_name({"OUT", "", "Its extension gives the format; - for standard output", store(r.output)}),
        suggesting({"safetensors", "pt", "pkl", "npy", "npz", "arrow", "csv", "jsonl"},
                   {"--to", "FORMAT", "safetensors, pt, pkl, npy, npz, arrow, csv or jsonl", store(r.to)}),
        repeated({"--drop", "PATH", "Remove this part, and keep the rest as it is, classes included", append(r.drop)}),
        flag("--keep-classes", "For .pt: keep the classes that weights_only=True refuses", r.keep_classes),
        whole("--protocol", "For .pkl: 0 to 5 (default 4)", 0, 5, r.protocol),
        flag("--respell", "For .pkl: spell newer constructs as CPython does in an old protocol", r.respell),
        threads()};
    const Arguments tensors{
        suggesting({"fp16", "bf16", "fp32", "fp64"},
                   {"--dtype", "DTYPE", "Convert floating-point and quantized tensors to this dtype", set_dtype}),
        {"--dtype-only", "REGEX", "Apply --dtype only to the names with a match", store(r.dtype_only)},
        {"--max-shard-size", "SIZE", "Write Hugging Face's shards and index, each of at most 5GB, say",
         [&r](Word word) { r.max_shard_size = parse_file_size("--max-shard-size", word); }},
        repeated({"--metadata", "KEY=VALUE", "For .safetensors: add this to the metadata", add_metadata}),
        flag("--tied-once", "Write tied weights under their first name only", r.tied_once)};
    const Arguments tables{repeated({"--columns", "A,B", "Only these columns, in this order", append(r.columns)}),
                           flag("--exact", "For .csv: do not guard cells that look like formulas", r.exact)};
    return {"convert",
            "Write tensors, a pickle or a table in another format",
            "The output appears whole or not at all. Whatever it lacks of the input is told on standard error. For a "
            "table, --under takes its path.",
            "brine convert last.ckpt model.safetensors --under state_dict --dtype bf16",
            own + grouped("Writing tensors", tensors) + grouped("Writing tables", tables) + selections() + reading(),
            choosing(Command::convert)};
  }

  [[nodiscard]] CommandSyntax show() const {
    Request& r = request_;
    const Arguments own{input(), path(), flag("--full", "Cut nothing short", r.full),
                        whole("--width", "Columns to fill (default 100)", 1U, 1'000'000U, r.width)};
    return {"show",
            "Print the content for people",
            "Values appear as Python code sees them, laid out like pprint. Long ones are cut short.",
            "brine show last.ckpt hyper_parameters",
            own + reading() + streams(),
            choosing(Command::show)};
  }

  [[nodiscard]] CommandSyntax json() const {
    Request& r = request_;
    const Arguments own{input(), path(),
                        flag("--data", "The data alone: no class names, and tensors' and tables' contents", r.data),
                        whole("--indent", "Spaces for each level (default 0: one line)", 0U, 16U, r.indent), threads()};
    return {"json",
            "Print the content as plain JSON",
            "The output is always valid JSON. With --each, there is a line for each pickle.",
            "brine json --data --each events.pkl",
            own + reading() + streams(),
            choosing(Command::json)};
  }

  [[nodiscard]] CommandSyntax graph() const {
    return {"graph",
            "Print the lossless object graph as JSON",
            "Sharing, cycles and every call are kept.",
            "brine graph data.pkl",
            Arguments{input()} + reading(),
            choosing(Command::graph)};
  }

  [[nodiscard]] CommandSyntax dis() const {
    return {"dis",
            "Print the pickle's opcodes, up to the fault if there is one",
            "Of a checkpoint, it prints the main pickle.",
            "brine dis damaged.pkl",
            Arguments{input()} + bounds() + streams(),
            choosing(Command::dis)};
  }

  [[nodiscard]] CommandSyntax manual() const {
    return {"manual", "Print the manual page",  "It is written in roff.", "brine manual | man -l -",
            {},       choosing(Command::manual)};
  }

  [[nodiscard]] CommandSyntax completions() const {
    return {"completions",
            "Print a shell's completion script",
            "An installed brine has these in place already.",
            "source <(brine completions bash)",
            {one_of(shells(), {"SHELL", "", "bash, zsh or fish", store(request_.shell)})},
            choosing(Command::completions)};
  }

  Request& request_;
};

}  // namespace

Grammar grammar_for(Request& request) {
  return {"Reads and converts Python pickles and PyTorch checkpoints, and runs nothing that they name.",
          Definitions(request).commands()};
}

}  // namespace brine::cli
