// Reads a file's root, and its first few values, through every typed view and conversion. It exits as `brine` does.
// Usage: fuzz_read_typed FILE [--limits PRESET] [--limit NAME=N]...

#include <brine/pytorch/checkpoint.hpp>

#include <fmt/core.h>

#include "targets/checks.hpp"
#include "targets/typed.hpp"

using namespace brine;

int main(int count, char** arguments) try {
  if (count < 2) throw std::invalid_argument("usage: FILE [--limits PRESET] [--limit NAME=N]...");
  LoadOptions options;
  for (int i = 3; i < count; i += 2) {
    const std::string setting = arguments[i];
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) {
      options.limits = Limits::preset(setting);
    } else {
      options.limits.set(setting.substr(0, equals), std::stoull(setting.substr(equals + 1)));
    }
  }
  const pytorch::Checkpoint checkpoint = pytorch::open(std::filesystem::path(arguments[1]), options);
  for (const fuzz::TypedRead read : fuzz::conversions()) {
    fuzz::attempt([&] { read(checkpoint.root(), checkpoint.limits()); });
  }
  for (const Value value : fuzz::values_in(checkpoint.root(), 4)) {
    fuzz::attempt([&] { fuzz::read_through_view(value, checkpoint.limits()); });
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "brine: %s\n", error.what());
  return dynamic_cast<const Error*>(&error) != nullptr ? 1 : 2;
}
