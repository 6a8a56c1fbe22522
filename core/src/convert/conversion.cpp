#include <brine/convert.hpp>
#include <brine/detail/compiler.hpp>
#include <brine/internal/describe.hpp>
#include <brine/internal/entry_point.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/load.hpp>
#include <brine/internal/value_text.hpp>

#include <algorithm>

namespace brine {
namespace {

/// How much stack a level takes depends on the caller's types and compiler, so the `depth` limit bounds that too.
/// Its default then leaves room to spare on a stack of 256 KiB.
constexpr std::uint64_t stack_per_level = 1280;

std::size_t steps_in(const Error& error) {
  const std::string& path = error.location().path;
  return path.empty() ? 0 : 1 + std::ranges::count_if(path.substr(1), [](char c) { return c == '.' || c == '['; });
}

}  // namespace

Conversion::Conversion(Value root, const Limits& limits)
    // NOLINTNEXTLINE(modernize-make-unique): a budget cannot be moved
    : own_budget_(new detail::Budget(detail::EntryPoint::budget_for(root, limits))), budget_(*own_budget_) {}

Conversion::Conversion(Builder& builder) : budget_(detail::budget_of(builder)) {}

void Conversion::spend(std::uint64_t count, std::uint64_t bytes_each) {
  const std::uint64_t bytes = detail::add_saturating(0, count, bytes_each);
  work().spend(bytes);
  if (counts_memory_) budget_.memory().spend(bytes);
}

Conversion::Level::Level(Conversion& conversion, Value value, const std::type_info& type)
    : conversion_(conversion), outer_(conversion.innermost_), node_(value.identity()), type_(&type) {
  depth_ = outer_ == nullptr ? 1 : outer_->depth_ + (outer_->node_ == node_ && node_ != nullptr ? 0 : 1);
  detail::check_limit(&Limits::depth, conversion.limits(), depth_);
  const std::uintptr_t frame = detail::stack_position();
  if (outer_ == nullptr) conversion.outermost_frame_ = frame;
  const std::uint64_t stack_used = conversion.outermost_frame_ - std::min(frame, conversion.outermost_frame_);
  if (stack_used / stack_per_level > std::max(conversion.limits().depth.floor, Limits{}.depth.floor)) {
    detail::fail_over_limit(&Limits::depth, depth_ - 1);
  }
  conversion.work().spend_nodes(1 + depth_ / 4);
  for (const Level* level = outer_; level != nullptr && node_ != nullptr; level = level->outer_) {
    if (level->node_ == node_ && *level->type_ == type) {
      detail::fail(ErrorCode::unsupported, "this {} contains itself, and a C++ value cannot", detail::describe(value));
    }
  }
  conversion.innermost_ = this;
}

void Conversion::fail_at(const Step& step, const Error& error) {
  if (error.code() != ErrorCode::over_limit) work().spend(detail::price::exception);
  std::string path;
  step.name_ ? detail::append_step(path, *step.name_) : detail::append_brief_step(path, step.key_);
  Location where = error.location();
  if (!where.path.empty() && !where.path.starts_with('[')) path += '.';
  where.path.insert(0, path);
  throw Error(error.code(), error.message(), std::move(where));
}

void detail::Attempts::note(const Error& error, Account& work) {
  const ErrorCode code = error.code();
  if (code != ErrorCode::wrong_type && code != ErrorCode::out_of_range && code != ErrorCode::not_found &&
      code != ErrorCode::mismatch) {
    throw error;
  }
  work.spend(detail::price::exception);
  if (!deepest_ || steps_in(error) > steps_in(*deepest_)) deepest_ = error;
}

void detail::Attempts::fail(Value value) const {
  if (deepest_) throw Error(*deepest_);
  fail_wrong_type("one of the variant's types", value.resolved());
}

}  // namespace brine
