#include <brine/internal/hash.hpp>

#include <random>

namespace brine::detail {

const SeededHash::Secret& SeededHash::process_secret() {
  static const Secret secret = [] {
    std::random_device random;
    Secret drawn{};
    for (std::uint64_t& part : drawn) part = std::uint64_t{random()} << 32U | random();
    return drawn;
  }();
  return secret;
}

}  // namespace brine::detail
