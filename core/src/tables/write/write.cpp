#include <brine/internal/entry_point.hpp>
#include <brine/internal/output_file.hpp>

#include "tables/arrow/extension_types.hpp"
#include "tables/arrow/zones.hpp"
#include "tables/table/reader.hpp"
#include "tables/write/writers.hpp"

namespace brine::tables {
namespace detail {

void Writing::note_columns(const std::function<bool(const Type&)>& test, fmt::format_string<std::string> sentence) {
  std::vector<std::string> names;
  for (const Field& column : columns()) {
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
  for (std::string& note : notes_on_metadata(table.metadata, columns())) notes.push_back(std::move(note));
  Context context(budget);
  const auto is_named = [](const Type& type) { return !type.zone.empty() && !fixed_offset(type.zone); };
  note_columns([&](const Type& type) { return is_named(type) && !find_zone(type.zone, context); },
               "the times in {} are written in UTC, since this machine does not know their zone");
  note_columns([&](const Type& type) { return is_named(type) && find_zone(type.zone, context); },
               "the times in {} are written with their offsets; only .arrow keeps the name of their zone");
  note_columns([](const Type& type) { return type.extension == period_extension; },
               "the periods in {} are written as their ordinals; only .arrow keeps their frequency");
  note_columns([](const Type& type) { return type.extension == geometry_extension && type.extension_metadata != "{}"; },
               "the shapes in {} are written without their reference system; only .arrow keeps it");
  note_columns([](const Type& type) { return closed_side_of(type).has_value(); },
               "the intervals in {} are written without saying which side is closed");
}

namespace {

std::vector<std::string> write_batches(const Batches& table, FileFormat format, const Writer& output,
                                       const WriteOptions& options, Budget& budget) {
  Output buffered(output, &budget.output());
  Writing writing{table, options, buffered, budget};
  switch (format) {
    case FileFormat::arrow: write_arrow_file(writing); break;
    case FileFormat::csv: write_csv(writing); break;
    case FileFormat::jsonl: write_json_lines(writing); break;
  }
  buffered.flush();
  return std::move(writing.notes);
}

Array only_columns(const Table& table, std::span<const std::string> names) {
  const Array& all = *Access::contents_of(table)->records;
  Type type{.id = TypeId::record};
  std::vector<ArrayPtr> chosen;
  for (const std::string& name : names) {
    static_cast<void>(table[name]);  // which says why if it is not there
    for (std::size_t i = 0; i < all.children.size(); ++i) {
      if (all.type->fields[i].name != name) continue;
      type.fields.push_back(all.type->fields[i]);
      chosen.push_back(all.children[i]);
    }
  }
  return {.type = make_type(std::move(type)), .length = all.length, .children = std::move(chosen)};
}

template <class AnyTable>
std::vector<std::string> write_to_file(const AnyTable& table, FileFormat format, const std::filesystem::path& path,
                                       const WriteOptions& options) {
  brine::detail::OutputFile file(path);
  std::vector<std::string> notes = tables::write(table, format, file.writer(), options);
  file.commit();
  return notes;
}

}  // namespace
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
  const detail::Array records = options.columns ? detail::only_columns(table, *options.columns) : *contents.records;
  const detail::Batches batches{records.length, detail::most_batch_rows, contents.metadata,
                                [&](std::size_t first, std::size_t count) { return slice(records, first, count); }};
  return detail::write_batches(batches, format, output, options, budget);
}

std::vector<std::string> write(Value table, FileFormat format, const Writer& output, const WriteOptions& options) {
  detail::Budget budget = brine::detail::EntryPoint::budget_for(table, options.limits);
  detail::TableReader reader(table, options.columns, detail::TableReader::Pace::in_batches, budget);
  const detail::Batches batches{reader.row_count(), reader.batch_rows(), reader.metadata(),
                                [&](std::size_t first, std::size_t count) { return reader.rows(first, count); }};
  const std::vector<std::string> on_format = detail::write_batches(batches, format, output, options, budget);
  std::vector<std::string> notes = reader.notes();
  notes.insert(notes.end(), on_format.begin(), on_format.end());
  return notes;
}

std::vector<std::string> write_file(const Table& table, FileFormat format, const std::filesystem::path& path,
                                    const WriteOptions& options) {
  return detail::write_to_file(table, format, path, options);
}

std::vector<std::string> write_file(Value table, FileFormat format, const std::filesystem::path& path,
                                    const WriteOptions& options) {
  return detail::write_to_file(table, format, path, options);
}

}  // namespace brine::tables
