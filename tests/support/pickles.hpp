#pragma once

#include <brine/load.hpp>

#include <functional>
#include <string>
#include <vector>

namespace brine::test {

/// A stream with what CPython made of it: a repr, or "error".
struct PickleCase {
  std::string stream;
  std::string outcome;
};

std::vector<PickleCase> pickle_cases();

/// Loads pickles/NAME.pkl, or with a protocol pickles/NAME-pN.pkl.
Document load_pickle_fixture(const std::string& name, const LoadOptions& options = {});
Document load_pickle_fixture(const std::string& name, int protocol, const LoadOptions& options = {});

/// Serves `bytes` from `position` on, at most `most` at a time.
Reader reader_over(const std::string& bytes, std::size_t& position, std::size_t most);

std::string repeated(std::string_view part, std::size_t count);

}  // namespace brine::test
