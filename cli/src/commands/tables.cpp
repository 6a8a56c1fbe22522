#include "commands/tables.hpp"

#include <brine/known_type.hpp>
#include <brine/reading.hpp>
#include <brine/text.hpp>

#include <algorithm>
#include <map>
#include <set>

#include "commands/input.hpp"
#include "terminal/progress.hpp"

namespace brine::cli {
namespace {

/// Indexes and arrays that stand alone count only where there is nothing else.
std::vector<tables::Found> main_tables(Value root, const Limits& limits) {
  std::vector<tables::Found> found = tables::find_tables(root, limits);
  if (!std::ranges::all_of(found, &tables::Found::is_minor))
    std::erase_if(found, std::mem_fn(&tables::Found::is_minor));
  return found;
}

/// Spares a search through the files that cannot hold a table.
bool may_hold_tables(const Part& part) {
  if (part.format == Format::npy || part.format == Format::npz) return true;  // they name no globals
  const std::span<const Global> globals = part.checkpoint ? part.checkpoint->globals() : part.pickle->globals();
  return std::ranges::any_of(globals, [](Global global) {
    const std::string_view package = global.module().substr(0, global.module().find('.'));
    return package == "pandas" || package == "pyarrow" || package == "polars" || package == "numpy";
  });
}

/// Tables are an extra in a listing, so a search that passes a limit does not cost the list of tensors.
std::vector<tables::Found> listed_tables(const Part& part, Screen& screen) {
  try {
    if (may_hold_tables(part))
      return main_tables(part.checkpoint ? part.checkpoint->outline() : part.pickle->root(), part.limits);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::over_limit) throw;
    screen.note_later(fmt::format("the tables are not listed: {}", error.message()));
  }
  return {};
}

Value choose_table(const pytorch::Checkpoint& checkpoint, const Request& request, Screen& screen) {
  constexpr std::size_t most_named = 8;
  const std::string under = request.selection.under.value_or("");
  const Value part = at_path(checkpoint.root(), under, checkpoint.limits());
  const auto place = [&](const tables::Found& table) {
    return under + (under.empty() || table.path.starts_with('[') ? "" : ".") + table.path;
  };
  const std::vector<tables::Found> found = main_tables(part, checkpoint.limits());
  if (found.size() == 1) {
    if (!found[0].path.empty())
      screen.note_later(fmt::format("wrote the table at {}, and nothing else", place(found[0])));
    return found[0].value;
  }
  const std::string subject = under.empty() ? "the file" : "'" + under + "'";
  if (found.empty()) {
    throw Error(ErrorCode::not_found, subject + " holds no table: nothing of pandas or pyarrow, and no record array");
  }
  std::string paths;
  for (std::size_t i = 0; i < std::min(found.size(), most_named); ++i)
    paths += fmt::format("{}{:.200}", i == 0 ? "" : ", ", place(found[i]));
  throw Error(ErrorCode::invalid_argument,
              fmt::format("{} holds {}; choose one with --under: {}{}", subject, count_text(found.size(), "table"),
                          paths, found.size() > most_named ? ", ..." : ""));
}

/// Splits the words of `--columns` at their commas, but for those inside a name, as in "('v', 'min')".
std::vector<std::string> chosen_columns(const std::vector<std::string>& words, const std::vector<std::string>& names) {
  const std::set<std::string_view> known(names.begin(), names.end());
  std::vector<std::string> chosen;
  for (std::string_view rest : words) {
    while (true) {
      std::string_view name = rest;
      while (!known.contains(name) && name.find(',') != name.npos) name = name.substr(0, name.rfind(','));
      chosen.emplace_back(name);
      if (name.size() == rest.size()) break;
      rest.remove_prefix(name.size() + 1);
    }
  }
  return chosen;
}

void refuse_tensor_options(const Request& request) {
  pytorch::Selection others = request.selection;
  others.under.reset();
  if (!others.empty() || request.all || request.dtype || !request.dtype_only.empty() || request.protocol ||
      request.respell || !request.drop.empty() || request.keep_classes || request.max_shard_size ||
      !request.metadata.empty() || request.tied_once) {
    throw UsageError("a table is chosen with --under and --columns; the options for tensors and pickles do not apply");
  }
}

/// Calls that were made on a table could have changed its rows, so such a one is left to show how it was made.
bool holds_more_than_rows(Value value) {
  const KnownType* type = value.kind() == Kind::object ? known_type_of(value) : nullptr;
  return type != nullptr && type->role == Role::table && value.as<Object>().calls().empty() &&
         reading_of(value).is_partial && tables::is_table(value);
}

/// The tables in a value, which is searched only when the first is asked for.
class TableIndex {
 public:
  TableIndex(Value root, const Limits& limits) : root_(root), limits_(limits) {}

  const tables::Found& find(Value table) {
    if (found_.empty()) {
      for (tables::Found& each : tables::find_tables(root_, limits_)) found_[each.value.identity()] = std::move(each);
    }
    const auto [entry, is_in_cell] = found_.try_emplace(table.identity());
    if (is_in_cell) {
      entry->second = tables::find_tables(table, limits_).at(0);
      entry->second.path = "a table in a cell";
    }
    return entry->second;
  }

 private:
  Value root_;
  Limits limits_;
  std::map<const void*, tables::Found> found_;
};

}  // namespace

const Registry& table_classes() {
  static const Registry classes = [] {
    Registry registry;
    tables::add_classes(registry);
    return registry;
  }();
  return classes;
}

std::optional<tables::FileFormat> table_format_of(const Request& request) {
  if (!request.to.empty()) return tables::find_format(request.to);
  const std::size_t dot = request.output.rfind('.');
  if (dot == std::string::npos) return std::nullopt;
  std::string extension = request.output.substr(dot + 1);
  for (char& letter : extension)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return tables::find_format(extension);
}

void convert_table(const Request& request, tables::FileFormat format, Screen& screen) {
  refuse_tensor_options(request);
  const bool is_piped = request.output == "-";
  if (is_piped && screen.console().is_terminal) {
    throw UsageError("text from a file is not safe for a terminal: redirect the output, or try 'brine show'");
  }
  const pytorch::Checkpoint checkpoint = open_checkpoint(request.file(), request, screen);
  note_unread(checkpoint, request, screen);
  const Value value = choose_table(checkpoint, request, screen);
  ProgressLine line(screen.console());
  const auto progress = [&](std::uint64_t done, std::uint64_t total) {
    if (!is_piped && screen.console().should_stop()) throw Interrupted();
    line.show_count(done, total, "row");
  };
  tables::WriteOptions options{
      .exact = request.exact, .threads = request.threads, .progress = progress, .limits = checkpoint.limits()};
  if (!request.columns.empty())
    options.columns = chosen_columns(request.columns, tables::column_names(value, checkpoint.limits()));
  screen.note_later(is_piped ? tables::write(value, format, screen.console().out, options)
                             : tables::write_file(value, format, path_of(request.output), options));
}

bool show_table(Value value, const Request& request, const Part& part, Screen& screen) {
  if (!tables::is_table(value) || reading_of(value).role != Role::table) return false;
  if (const std::optional<Error> error = tables::find_tables(value, part.limits).at(0).error) {
    screen.note_later(error->message());
    return false;
  }
  tables::show(value, screen.writer(), {.width = request.width, .full = request.full, .limits = part.limits});
  screen.write("\n");
  return true;
}

void print_tables(const Part& part, Screen& screen) {
  const std::vector<tables::Found> found = listed_tables(part, screen);
  if (!found.empty()) screen.print("\n{}\n", screen.styled(Style::bold, count_text(found.size(), "table")));
  for (const tables::Found& table : found) {
    const std::string shape = fmt::format("{}, {} x {}", table.kind, count_text(table.row_count, "row"),
                                          count_text(table.column_count, "column"));
    screen.print("  {}{}{}\n", screen.styled(Style::cyan, printable(table.path)), table.path.empty() ? "" : ": ",
                 printable(table.error ? table.error->message() : shape));
  }
}

std::vector<std::string> tables_as_json(const Part& part, Screen& screen) {
  std::vector<std::string> objects;
  for (const tables::Found& table : listed_tables(part, screen)) {
    const std::string facts = table.error
                                  ? R"("error": )" + json_string(table.error->message())
                                  : fmt::format(R"("rows": {}, "columns": {})", table.row_count, table.column_count);
    objects.push_back(
        fmt::format(R"({{"path": {}, "kind": {}, {}}})", json_string(table.path), json_string(table.kind), facts));
  }
  return objects;
}

void keep_tables_as_rows(JsonOptions& options, Value root, Screen& screen) {
  options.replace = [others = std::move(options.replace), index = TableIndex(root, options.limits), &screen](
                        Value value, Builder& builder) mutable -> std::optional<Value> {
    if (!holds_more_than_rows(value)) return others(value, builder);
    const tables::Found& table = index.find(value);
    if (table.error) return std::nullopt;
    for (const std::string& note : table.notes) screen.note_later(table.path.empty() ? note : table.path + ": " + note);
    return elements_of(value);
  };
}

}  // namespace brine::cli
