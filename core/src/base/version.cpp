#include <brine/version.hpp>

namespace brine {

std::string_view version() noexcept { return BRINE_VERSION; }

}  // namespace brine
