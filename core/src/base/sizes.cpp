#include <brine/detail/budget.hpp>
#include <brine/detail/sizes.hpp>
#include <brine/internal/fail.hpp>

namespace brine::detail {

void fail_beyond_address_space(std::uint64_t count, std::uint64_t each) {
  fail(ErrorCode::unsupported, "a size of {} is more than a 32-bit program can address; use a 64-bit build",
       add_saturating(0, count, each));
}

}  // namespace brine::detail
