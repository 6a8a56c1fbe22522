#include "support/pickles.hpp"

#include "support/fixtures.hpp"

#include <sstream>

namespace brine::test {

std::vector<PickleCase> pickle_cases() {
  std::vector<PickleCase> cases;
  std::istringstream rows(read_file(fixture("pickles/cases.tsv")));
  for (std::string hex, outcome; std::getline(rows, hex, '\t') && std::getline(rows, outcome);) {
    std::string stream;
    for (std::size_t i = 0; i < hex.size(); i += 2)
      stream += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
    cases.push_back({stream, outcome});
  }
  return cases;
}

Document load_pickle_fixture(const std::string& name, const LoadOptions& options) {
  return load(read_file(fixture("pickles/" + name + ".pkl")), options);
}

Document load_pickle_fixture(const std::string& name, int protocol, const LoadOptions& options) {
  return load_pickle_fixture(name + "-p" + std::to_string(protocol), options);
}

Reader reader_over(const std::string& bytes, std::size_t& position, std::size_t most) {
  return [&bytes, &position, most](std::span<std::byte> room) {
    const std::size_t count = bytes.copy(reinterpret_cast<char*>(room.data()), std::min(room.size(), most), position);
    position += count;
    return count;
  };
}

std::string repeated(std::string_view part, std::size_t count) {
  std::string whole;
  for (std::size_t i = 0; i < count; ++i) whole += part;
  return whole;
}

}  // namespace brine::test
