#include "tables/arrow/extension_types.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/internal/periods.hpp>
#include <brine/internal/words.hpp>

#include <algorithm>
#include <array>

namespace brine::tables::detail {
namespace {

/// A string member of the short JSON objects that pandas writes for its extension types.
std::string_view parameter_of(const Type& type, std::string_view quoted_name) noexcept {
  std::string_view text = std::string_view(type.extension_metadata).substr(0, 200);
  const std::size_t name = text.find(quoted_name);
  const std::size_t quote = name == text.npos ? name : text.find('"', name + quoted_name.size());
  if (quote == text.npos) return {};
  text.remove_prefix(quote + 1);
  return text.substr(0, text.find('"'));
}

/// The name that `pyarrow.type_for_alias` takes. There is none for a time in a zone.
std::optional<std::string> alias_of(const Type& type) {
  const bool is_time = type.id == TypeId::duration || (type.id == TypeId::timestamp && type.zone.empty());
  return type.extension.empty() && (is_time || type.id == TypeId::number) ? std::optional(to_string(type))
                                                                          : std::nullopt;
}

}  // namespace

TypePtr dictionary_type(const Type& codes, TypePtr categories, bool is_ordered) {
  if (!is_integer(codes)) fail(ErrorCode::malformed, "its codes are {}", to_string(codes));
  if (categories->id == TypeId::dictionary) fail(ErrorCode::unsupported, "its categories are themselves categorical");
  return make_type({.id = TypeId::dictionary,
                    .stored = codes.stored,
                    .is_ordered = is_ordered,
                    .fields = {{"", std::move(categories)}}});
}

void check_codes(const Array& codes, std::size_t categories, const Context& context) {
  context.work().spend(codes.length, price::table_scan);
  const DType dtype = codes.type->stored;
  for (std::size_t row = 0; row < codes.length; ++row) {
    if (static_cast<std::uint64_t>(integer_at(codes.values, dtype, row)) >= categories && !codes.is_null(row)) {
      fail(ErrorCode::malformed, "row {} has the code {}, but there are {} categories", row, codes.integer(row),
           categories);
    }
  }
}

void check_pandas_codes(Array& codes, std::size_t categories, const Context& context) {
  mark_nulls(codes, context, [values = codes.values, dtype = codes.type->stored](std::size_t row) {
    return integer_at(values, dtype, row) == -1;
  });
  check_codes(codes, categories, context);
}

bool is_zone_name(std::string_view name) noexcept {
  const auto is_allowed = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           std::string_view("/_+-:").find(letter) != std::string_view::npos;
  };
  return !name.empty() && name.size() <= 64 && name[0] != '/' && std::ranges::all_of(name, is_allowed);
}

std::optional<std::int64_t> in_unit(std::int64_t count, TimeUnit from, TimeUnit to) noexcept {
  const std::int64_t finer = units_per_second(to) / units_per_second(from);
  const std::int64_t coarser = units_per_second(from) / units_per_second(to);
  if (finer == 0) return count % coarser == 0 ? std::optional(count / coarser) : std::nullopt;
  return brine::detail::multiply_overflows(count, finer, count) ? std::nullopt : std::optional(count);
}

ArrayPtr make_periods(Array ordinals, std::string_view frequency) {
  return with_extension(std::move(ordinals), period_extension, fmt::format(R"({{"freq": "{}"}})", frequency));
}

std::optional<std::string> period_text(const Array& array, std::size_t row) {
  if (array.type->extension != period_extension || !is_integer(*array.type)) return std::nullopt;
  return brine::detail::period_text(array.integer(row), parameter_of(*array.type, R"("freq")"));
}

ArrayPtr make_intervals(const ArrayPtr& left, const ArrayPtr& right, std::string_view side, const Context& context) {
  if (!brine::detail::is_one_of(side, "left right both neither"))
    fail(ErrorCode::malformed, "its intervals are closed at '{:.20}'", side);
  if (!are_alike(*left->type, *right->type) || left->length != right->length) {
    fail(ErrorCode::malformed, "the left ends of its intervals do not match the right ones");
  }
  Array intervals = make_record(left->length, std::array<std::string, 2>{"left", "right"}, {left, right});
  mark_nulls(intervals, context, [&](std::size_t row) { return left->is_null(row); });
  // pandas fails on a whole file in which it cannot parse the type of the ends, so then it is not told of intervals.
  if (const auto alias = alias_of(*left->type)) {
    return with_extension(std::move(intervals), interval_extension,
                          fmt::format(R"({{"subtype": "{}", "closed": "{}"}})", *alias, side));
  }
  return with_extension(std::move(intervals), other_interval_extension, fmt::format(R"({{"closed": "{}"}})", side));
}

std::optional<std::string_view> closed_side_of(const Type& type) noexcept {
  const bool is_interval = type.extension == interval_extension || type.extension == other_interval_extension;
  if (!is_interval || type.id != TypeId::record || type.fields.size() != 2) return std::nullopt;
  return parameter_of(type, R"("closed")");
}

}  // namespace brine::tables::detail
