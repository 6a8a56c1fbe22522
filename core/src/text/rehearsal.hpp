#pragma once

#include "walk/sharing.hpp"

#include <brine/detail/budget.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

namespace brine::text {

/// A run of a printer that writes nothing, to learn whether the limits suffice before anything is written. It prints
/// what is shared once, and from then on only counts it.
class Rehearsal {
 public:
  struct Cost {
    std::uint64_t work;
    std::uint64_t output;
  };

  Rehearsal(Value root, detail::Budget& budget) : budget_(budget), sharing_(root, budget.work()), start_(spent()) {}

  /// Whether the text could come near a limit at all.
  [[nodiscard]] bool is_needed();

  [[nodiscard]] Cost spent() const noexcept { return {budget_.work().spent(), budget_.output().spent()}; }
  /// Notes what a value has cost since `before`. Its text must not depend on where it stands.
  void remember(const void* node, Cost before);
  /// Pays for a value again, if it is remembered.
  [[nodiscard]] bool repeat(const void* node);

  /// Gives back what was only counted, and checks that the real run fits in what is left.
  void finish();

 private:
  detail::Budget& budget_;
  detail::Sharing sharing_;
  Cost start_;
  std::uint64_t counted_work_ = 0;
  boost::unordered_flat_map<const void*, Cost> costs_;
};

}  // namespace brine::text
