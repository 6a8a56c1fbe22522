#include <brine/internal/node_set.hpp>

#include <array>
#include <unordered_map>

namespace brine::detail {

struct NodeSet::Regions : std::unordered_map<std::uintptr_t, std::array<std::uint64_t, words_per_region>> {};

NodeSet::NodeSet() noexcept = default;
NodeSet::~NodeSet() = default;

std::uint64_t* NodeSet::words_of(std::uintptr_t region) {
  if (!regions_) regions_ = std::make_unique<Regions>();
  return (*regions_)[region].data();
}

}  // namespace brine::detail
