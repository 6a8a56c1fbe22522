#pragma once

#include "support/catch.hpp"
#include "support/fixtures.hpp"

#include <brine/internal/numpy.hpp>

namespace brine::test {

inline Document load_fixture(std::string_view name, const LoadOptions& options = {}) {
  return load(read_file(fixture(name)), options);
}

}  // namespace brine::test
