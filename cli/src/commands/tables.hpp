#pragma once

// What the commands do with the tables in a file.

#include <brine/tables.hpp>
#include <brine/text.hpp>

#include <optional>

#include "commands/parts.hpp"

namespace brine::cli {

/// The classes of pandas and pyarrow, for every load.
[[nodiscard]] const Registry& table_classes();

/// The format that `--to` or else the output's extension names, if it is one for tables.
[[nodiscard]] std::optional<tables::FileFormat> table_format_of(const Request& request);
void convert_table(const Request& request, tables::FileFormat format, Screen& screen);

/// Prints a value that is a sound table as wide as was asked, and returns whether it was one.
[[nodiscard]] bool show_table(Value value, const Request& request, const Part& part, Screen& screen);

/// For `ls`: a line for each table, with its path and shape.
void print_tables(const Part& part, Screen& screen);
/// The same as JSON objects.
[[nodiscard]] std::vector<std::string> tables_as_json(const Part& part, Screen& screen);

/// For `json --data`: a table in `root` that holds more than its rows is written as those all the same, with a note.
void keep_tables_as_rows(JsonOptions& options, Value root, Screen& screen);

}  // namespace brine::cli
