// The cases that Go and Rust run too.

#include "support/catch.hpp"
#include "support/fixtures.hpp"

#include <brine/brine.hpp>
#include <brine/tables.hpp>

#include <boost/describe/class.hpp>

#include <chrono>
#include <functional>
#include <map>
#include <sstream>

namespace cases {

struct Item {
  std::int64_t id;
  std::string name;
};
BOOST_DESCRIBE_STRUCT(Item, (), (id, name))

struct Span {
  std::int64_t left, right;
};
BOOST_DESCRIBE_STRUCT(Span, (), (left, right))

struct Task {
  std::string task;
  std::vector<std::int64_t> args;
};
BOOST_DESCRIBE_STRUCT(Task, (), (task, args))

}  // namespace cases

namespace {

using brine::Value;
using Instant = std::chrono::sys_time<std::chrono::nanoseconds>;

template <class T>
std::string shown(Value value) {
  return brine::repr(brine::Builder().make(value.as<T>()));
}

std::string optional_instant(Value value) {
  const auto instant = value.as<std::optional<Instant>>();
  return instant ? std::to_string(instant->time_since_epoch().count()) : "None";
}

std::string data_json(Value value) { return brine::to_json(value, {.data = true}); }

const std::map<std::string, std::function<std::string(Value)>>& targets() {
  static const std::map<std::string, std::function<std::string(Value)>> all{
      {"int", shown<std::int64_t>},
      {"int?", shown<std::optional<std::int64_t>>},
      {"str", shown<std::string>},
      {"str?", shown<std::optional<std::string>>},
      {"list[int]", shown<std::vector<std::int64_t>>},
      {"list[int?]", shown<std::vector<std::optional<std::int64_t>>>},
      {"list[list[float]]", shown<std::vector<std::vector<double>>>},
      {"list[item]", shown<std::vector<cases::Item>>},
      {"dict[int]", shown<std::map<std::string, std::int64_t>>},
      {"dict[list[str]]", shown<std::map<std::string, std::vector<std::string>>>},
      {"item", shown<cases::Item>},
      {"span", shown<cases::Span>},
      {"task", shown<cases::Task>},
      {"pair", shown<std::pair<std::int64_t, std::string>>},
      {"duration", [](Value value) { return std::to_string(value.as<std::chrono::nanoseconds>().count()); }},
      {"instant", [](Value value) { return std::to_string(value.as<Instant>().time_since_epoch().count()); }},
      {"instant?", optional_instant},
      {"any", data_json},
      {"all", data_json}};
  return all;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::istringstream stream(text);
  std::vector<std::string> parts;
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

brine::Document load_hex(const std::string& digits, const brine::Registry& classes) {
  std::string pickle;
  for (std::size_t at = 0; at < digits.size(); at += 2) {
    pickle += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
  }
  return brine::load(brine::Buffer::copy(brine::bytes_of(pickle)), {.classes = &classes});
}

}  // namespace

TEST_CASE("every shared case has Python's result") {
  brine::Registry classes;
  brine::tables::add_classes(classes);
  for (const std::string& line : split(brine::test::read_file(brine::test::fixture("cases.tsv")), '\n')) {
    const std::vector<std::string> parts = split(line, '\t');
    const brine::Document document = load_hex(parts.at(1), classes);
    for (std::size_t i = 2; i < parts.size(); i += 2) {
      std::string got;
      std::string reason;
      try {
        got = targets().at(parts[i])(document.root());
      } catch (const brine::Error& error) {
        got = parts.at(i + 1) == "error" ? "error" : "error:" + std::string(name_of(error.code()));
        reason = error.what();
      }
      INFO(parts[0] << " as " << parts[i] << " " << reason);
      if (parts[i] != "all") {
        CHECK(got == parts.at(i + 1));
        continue;
      }
      for (const std::string& word : split(parts.at(i + 1), ',')) CHECK_THAT(got, Catch::Contains(word));
    }
  }
}
