#include <brine/internal/owner.hpp>

#include "graph/access.hpp"
#include "graph/memory.hpp"
#include "graph/nodes.hpp"

namespace brine::detail {

Buffer share_input_of(Global global) noexcept {
  std::shared_ptr<const Memory> memory = static_cast<const GlobalNode*>(Access::node(global))->home->memory.lock();
  const ByteSpan input = memory ? memory->input.bytes() : ByteSpan();
  return {input, std::move(memory)};
}

}  // namespace brine::detail
