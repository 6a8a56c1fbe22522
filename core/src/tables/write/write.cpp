#include <brine/internal/entry_point.hpp>
#include <brine/internal/output_file.hpp>

#include "tables/arrow/extension_types.hpp"
#include "tables/write/writers.hpp"

namespace brine::tables {
namespace detail {

void Writing::note_columns(bool (*test)(const Type&), fmt::format_string<std::string> sentence) {
  std::vector<std::string> names;
  for (const Field& column : table.records->type->fields) {
    std::vector<const Type*> pending{column.type.get()};
    while (!pending.empty() && !test(*pending.back())) {
      const Type* type = pending.back();
      pending.pop_back();
      for (const Field& field : type->fields) pending.push_back(field.type.get());
    }
    if (!pending.empty()) names.push_back(column.name);
  }
  if (!names.empty()) notes.push_back(fmt::format(sentence, some_names(names)));
}

void Writing::note_what_text_loses() {
  note_columns([](const Type& type) { return !type.zone.empty() && !fixed_offset(type.zone); },
               "the times in {} are written in UTC; only .arrow keeps their zone");
  note_columns([](const Type& type) { return type.extension == period_extension; },
               "the periods in {} are written as their ordinals; only .arrow keeps their frequency");
  note_columns([](const Type& type) { return closed_side_of(type).has_value(); },
               "the intervals in {} are written without saying which side is closed");
}

}  // namespace detail

std::optional<FileFormat> find_format(std::string_view name) noexcept {
  if (name == "arrow" || name == "feather") return FileFormat::arrow;
  if (name == "csv") return FileFormat::csv;
  if (name == "jsonl" || name == "ndjson") return FileFormat::jsonl;
  return std::nullopt;
}

std::vector<std::string> write(const Table& table, FileFormat format, const Writer& output,
                               const WriteOptions& options) {
  const detail::Contents& contents = *detail::Access::contents_of(table);
  detail::Budget budget = brine::detail::EntryPoint::budget(options.limits, contents.input.size());
  detail::Output buffered(output, budget.output());
  detail::Writing writing{contents, options, buffered, budget};
  switch (format) {
    case FileFormat::arrow: detail::write_arrow_file(writing); break;
    case FileFormat::csv: detail::write_csv(writing); break;
    case FileFormat::jsonl: detail::write_json_lines(writing); break;
  }
  buffered.flush();
  return std::move(writing.notes);
}

std::vector<std::string> write_file(const Table& table, FileFormat format, const std::filesystem::path& path,
                                    const WriteOptions& options) {
  brine::detail::OutputFile file(path);
  std::vector<std::string> notes = write(table, format, file.writer(), options);
  file.commit();
  return notes;
}

}  // namespace brine::tables
