#pragma once

#include "support/catch.hpp"
#include "support/fixtures.hpp"

#include <brine/load.hpp>
#include <brine/python.hpp>
#include <brine/text.hpp>

#include <deque>

namespace brine::test {

/// Loads pickles, and keeps them for as long as it lives.
class Pickles {
 public:
  Value operator()(std::string pickle, const LoadOptions& options = {}) {
    return documents_.emplace_back(load(std::move(pickle), options)).root();
  }
  Value file(std::string_view name, const LoadOptions& options = {}) {
    return (*this)(read_file(fixture(name)), options);
  }

 private:
  std::deque<Document> documents_;
};

/// `[[[...]]]`, this deep.
inline Value nested_lists(Builder& builder, std::size_t depth) {
  Value value = builder.list();
  while (--depth > 0) value = builder.list({value});
  return value;
}

/// A graph of 60 nodes with 2^60 paths through it.
inline Value doubling(Builder& builder) {
  Value value = builder.tuple();
  for (int i = 0; i < 60; ++i) value = builder.tuple({value, value});
  return value;
}

inline Dict dict_of(Builder& builder, std::initializer_list<std::pair<Key, Value>> entries) {
  const Dict dict = builder.dict();
  for (const auto& [key, value] : entries) builder.set_item(dict, key, value);
  return dict;
}

}  // namespace brine::test
