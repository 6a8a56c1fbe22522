#include <brine/pytorch/checkpoint.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/pytorch/stats.hpp>

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <sstream>
#include <thread>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {
namespace {

using pytorch::StateDict;
using pytorch::Tensor;
using pytorch::TensorStats;

std::vector<TensorStats> stats_of_file(const std::string& name, FileAccess access = FileAccess::map) {
  const pytorch::Checkpoint checkpoint = pytorch::open(fixture("chores/" + name), {}, access);
  return pytorch::stats(checkpoint.state_dict(), checkpoint.limits(), {.bins = 4});
}

bool is_number(pytorch::Number number, const std::string& text) {
  if (const double* real = std::get_if<double>(&number)) {
    return text.find_first_of(".e") != std::string::npos && *real == std::stod(text);
  }
  return std::visit([](auto integer) { return fmt::format("{}", integer); }, number) == text;
}

TEST_CASE("stats are those of exact arithmetic, for every dtype and layout") {
  for (const FileAccess access : {FileAccess::map, FileAccess::read}) {
    std::istringstream lines(read_file(fixture("chores/kinds.txt")));
    std::size_t count = 0;
    for (const TensorStats& stats : stats_of_file("kinds.pt", access)) {
      std::string line;
      REQUIRE(std::getline(lines, line));
      INFO(line << " against " << pytorch::to_json({&stats, 1}));
      const std::string counts =
          fmt::format("{} {} {} {} {}", stats.name, stats.count, stats.nan, stats.inf, stats.zeros);
      REQUIRE(line.starts_with(counts));
      REQUIRE(stats.finite.has_value() == (line != counts));
      ++count;
      if (!stats.finite) continue;
      std::string min;
      std::string max;
      double mean = 0;
      double deviation = 0;
      std::istringstream(line.substr(counts.size())) >> min >> max >> mean >> deviation;
      CHECK(is_number(stats.finite->min, min));
      CHECK(is_number(stats.finite->max, max));
      CHECK(std::abs(stats.finite->mean - mean) <= 1e-15 * std::abs(mean) + 1e-15 * deviation);
      CHECK(std::abs(stats.finite->std - deviation) <= 1e-13 * deviation);
      const std::vector<std::uint64_t>& bins = stats.finite->histogram;
      CHECK(std::accumulate(bins.begin(), bins.end(), stats.nan + stats.inf) == stats.count);
    }
    CHECK(count == 42);
  }
}

TEST_CASE("a sparse tensor needs no dense form, and a meta tensor stops nothing") {
  const std::vector<TensorStats> stats = stats_of_file("vast.pt");
  CHECK(stats[0].count == 1'000'000'000'000);
  CHECK(stats[0].zeros == stats[0].count - 2);
  CHECK(std::abs(stats[0].finite->std - std::sqrt(32e-12)) < 1e-18);
  CHECK(stats[0].finite->histogram == std::vector<std::uint64_t>{1, 0, stats[0].zeros, 1});
  CHECK(stats[1].unreadable->code() == ErrorCode::no_data);
}

TEST_CASE("a nested tensor under one name counts as all its components") {
  const pytorch::Checkpoint checkpoint = pytorch::open(fixture("chores/kinds.pt"));
  const Tensor nested = pytorch::find_tensor(checkpoint.root()["nested"]).value();
  CHECK(pytorch::stats(StateDict({{"nested", nested}}), {})[0].count == 7 + 3);
}

TEST_CASE("packed floats count as two numbers, and bits as none") {
  const StateDict tensors({{"pairs", Tensor(Buffer(std::string("\xf1\x70")), DType::float4_e2m1fn_x2, {2})},
                           {"bits", Tensor(Buffer(std::string("a")), DType::bits8, {1})}});
  const std::vector<TensorStats> stats = pytorch::stats(tensors, {});
  CHECK(pytorch::to_json({stats.data(), 1}).find(R"("min": -6.0, "max": 6.0, "mean": 0.125)") != std::string::npos);
  CHECK(stats[0].count == 4);
  CHECK(stats[1].unreadable->code() == ErrorCode::unsupported);
}

TEST_CASE("stats of a large tensor far from zero are accurate, and do not depend on the threads") {
  // Two equal halves around a mean that no double holds.
  std::vector<double> numbers(4'500'000, 0x1p52);
  std::fill(numbers.begin(), numbers.begin() + 2'250'000, 0x1p52 + 1);
  const StateDict tensors({{"far", Tensor(std::move(numbers), {4'500'000})}});
  const std::thread::id caller = std::this_thread::get_id();
  std::uint64_t reported = 0;
  const auto progress = [&](std::uint64_t done, std::uint64_t total) {
    CHECK((std::this_thread::get_id() == caller && done > reported && total == 36'000'000));
    reported = done;
  };
  const std::vector<TensorStats> shared = pytorch::stats(tensors, {}, {.threads = 3, .progress = progress});
  CHECK(reported == 36'000'000);
  CHECK(std::abs(shared[0].finite->std - 0.5) < 1e-12);
  CHECK(pytorch::to_json(shared) == pytorch::to_json(pytorch::stats(tensors, {}, {.threads = 1})));

  const auto give_up = [](std::uint64_t, std::uint64_t) { throw Error(ErrorCode::hook_failed, "enough"); };
  CHECK_ERROR(hook_failed, "enough", pytorch::stats(tensors, {}, {.threads = 2, .progress = give_up}));
}

TEST_CASE("stats pay once for tied tensors, and for every element of an expanded one") {
  const Tensor weight(std::vector<float>(10'000, 1), {100, 100});
  const Tensor turned(*weight.storage(), DType::float32, {100, 100}, {1, 100});
  const Limits limits{.work = 60'000};
  CHECK(pytorch::stats(StateDict({{"a", weight}, {"b", turned}, {"c", weight}}), limits)[2].count == 10'000);
  const Tensor expanded(*weight.storage(), DType::float32, {1'000'000}, {0});
  CHECK_ERROR(over_limit, "'wide'", pytorch::stats(StateDict({{"wide", expanded}}), limits));
}

}  // namespace
}  // namespace brine::test
