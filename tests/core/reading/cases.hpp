#pragma once

#include "support/catch.hpp"
#include "support/fixtures.hpp"

#include <brine/brine.hpp>

#include <deque>

namespace brine::test {

/// A file of data/known_types: for each label, an object and the JSON of what Python code sees in it.
class Cases {
 public:
  explicit Cases(std::string_view name, const LoadOptions& options = {})
      : document_(load(Buffer::copy(bytes_of(read_file(fixture("known_types") / name))), options)) {}

  Value operator[](std::string_view label) const { return document_.root()[label][0]; }
  [[nodiscard]] Entries all() const { return document_.root().as<Entries>(); }
  [[nodiscard]] const Document& document() const { return document_; }

 private:
  Document document_;
};

inline Document loaded(std::string_view pickle, const LoadOptions& options = {}) {
  return load(Buffer::copy(bytes_of(pickle)), options);
}

inline std::string data_of(Value value) { return to_json(value, {.data = true}); }

}  // namespace brine::test
