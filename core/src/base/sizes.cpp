#include <brine/detail/budget.hpp>
#include <brine/detail/sizes.hpp>
#include <brine/internal/fail.hpp>

#include <cfloat>

namespace brine::detail {

// The x87 unit rounds twice, and so gives other numbers than Python does.
static_assert(FLT_EVAL_METHOD == 0 || !is_32_bit, "on 32-bit x86, compile brine with -msse2 -mfpmath=sse");

void fail_beyond_address_space(std::uint64_t count, std::uint64_t each) {
  fail(ErrorCode::unsupported, "a size of {} is more than a 32-bit program can address; use a 64-bit build",
       add_saturating(0, count, each));
}

}  // namespace brine::detail
