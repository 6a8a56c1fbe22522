#include "text/rehearsal.hpp"

namespace brine::text {

bool Rehearsal::is_needed() {
  // Generous: what a byte of a string or an array can come to, and a cell.
  constexpr std::uint64_t output_per_byte = 8;
  constexpr std::uint64_t work_per_byte = 32;
  constexpr std::uint64_t bytes_per_cell = 8;
  const std::uint64_t size = sharing_.size_as_tree(bytes_per_cell);
  const auto exceeds = [](std::uint64_t amount, const Allowance& limit, const detail::Account& account) {
    return amount > limit.floor / 2 && amount > account.left();  // the second may have to measure the graph
  };
  return exceeds(detail::add_saturating(0, size, output_per_byte), budget_.limits().output, budget_.output()) ||
         exceeds(detail::add_saturating(0, size, work_per_byte), budget_.limits().work, budget_.work());
}

void Rehearsal::remember(const void* node, Cost before) {
  if (!sharing_.is_shared(node)) return;
  const Cost now = spent();
  costs_.emplace(node, Cost{now.work - before.work, now.output - before.output});
}

bool Rehearsal::repeat(const void* node) {
  const auto known = costs_.find(node);
  if (known == costs_.end()) return false;
  budget_.output().spend(known->second.output);
  budget_.work().spend(known->second.work);
  counted_work_ += known->second.work;
  return true;
}

void Rehearsal::finish() {
  const std::uint64_t whole_work = spent().work - start_.work;
  budget_.output().refund(spent().output - start_.output);
  budget_.work().refund(counted_work_);
  budget_.work().spend(whole_work);
  budget_.work().refund(whole_work);
}

}  // namespace brine::text
