#include <brine/pytorch.hpp>

#include <fmt/core.h>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  for (const auto& [name, tensor] : brine::pytorch::open(argv[1]).state_dict()) {
    fmt::print("{} {}\n", name, tensor.dtype_name());
  }
}
