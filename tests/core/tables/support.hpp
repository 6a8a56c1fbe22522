#pragma once

#include <brine/file.hpp>
#include <brine/tables.hpp>

#include <algorithm>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {

inline Document load_tables(const std::string& name, LoadOptions options = {}) {
  Registry classes;
  tables::add_classes(classes);
  options.classes = &classes;
  return load_file(fixture("tables/" + name + ".pkl"), options);
}

/// A table of samples.pkl, whose document is gone.
inline tables::Table sample_table(std::string_view name, const tables::ReadOptions& options = {}) {
  const Document samples = load_tables("samples");
  return tables::Table(samples.root()[name], options);
}

inline bool mentions(const std::vector<std::string>& notes, std::string_view words) {
  return std::ranges::any_of(notes, [&](const std::string& note) { return note.find(words) != std::string::npos; });
}

struct Written {
  std::string bytes;
  std::vector<std::string> notes;
};

/// Of a `Table`, or of a `Value`.
Written written(const auto& table, tables::FileFormat format, const tables::WriteOptions& options = {}) {
  Written result;
  result.notes = tables::write(table, format, [&](ByteSpan bytes) { result.bytes += chars_of(bytes); }, options);
  return result;
}

}  // namespace brine::test
