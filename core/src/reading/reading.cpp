#include "reading/reading.hpp"

#include "base/guard.hpp"
#include "reading/annex.hpp"
#include "reading/array_parts.hpp"
#include "reading/guess.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/reading_shorthands.hpp>
#include <brine/internal/time_text.hpp>
#include <brine/known_type.hpp>

namespace brine {
namespace detail {
namespace {

/// Rows read their objects' parts, so a file chooses how deep they call one another.
class NestedRow {
 public:
  NestedRow() {
    if (depth() == deepest) fail(ErrorCode::malformed, "this object is wrapped in too many others, or in itself");
    ++depth();
  }
  NestedRow(const NestedRow&) = delete;
  NestedRow& operator=(const NestedRow&) = delete;
  ~NestedRow() { --depth(); }

 private:
  static constexpr int deepest = 12;
  static int& depth() noexcept {
    thread_local int rows = 0;
    return rows;
  }
};

/// The row that reads an object, if there is one.
const KnownType* reader_of(Value object) {
  const KnownType* row = object.kind() != Kind::global ? known_type_of(object) : nullptr;
  return row != nullptr && (row->role || row->read || row->build) ? row : nullptr;
}

std::optional<Reading> run_row(const KnownType& row, Value value) {
  if (value.kind() != Kind::object || (!row.read && !row.build)) return Reading{row.role.value_or(Role::opaque), value};
  const auto object = *value.get_if<Object>();
  const NestedRow level;
  const auto run = [&](const auto& step, auto&... more) {
    return guarded(ErrorCode::hook_failed, "a known type", [&] { return step(object, more...); });
  };
  std::optional<Reading> reading = row.read ? run(row.read) : std::nullopt;
  if (reading || !row.build) return reading;
  return Annex::keep(object, Annex::Purpose::reading, [&](Builder& builder) { return run(row.build, builder); });
}

Reading read_by_row(const KnownType& row, Value object) {
  try {
    if (std::optional<Reading> reading = run_row(row, object)) {
      reading->is_partial |= object.kind() == Kind::object && !object.get_if<Object>()->calls().empty();
      return *reading;
    }
  } catch (const Error& error) {
    if (error.code() == ErrorCode::over_limit) throw;
  }
  return {.content = object};
}

bool is_bulk(std::optional<Role> role) { return role == Role::array || role == Role::table; }

/// Whether content of one role can be turned into another, for a caller that names a type.
bool can_serve(Role own, Role wanted) {
  return own == wanted || (is_bulk(own) && wanted == Role::sequence) || (own == Role::time && wanted == Role::text);
}

std::optional<Reading> served_as(const Reading& reading, Role wanted) {
  if (!can_serve(reading.role, wanted)) return std::nullopt;
  if (reading.role == wanted) return reading;
  if (reading.role == Role::table) return Reading{.role = wanted, .content = elements_of(reading.content)};
  if (reading.role == Role::array) {
    const std::optional<Value> list = array_list(elements_of(reading.content));
    return list ? std::optional(Reading{.role = wanted, .content = *list}) : std::nullopt;
  }
  const auto write = [&](Builder& builder) -> std::optional<Reading> {
    Conversion conversion(builder);
    const std::optional<std::string> text = time_text(reading, conversion, Fold::if_ambiguous);
    return text ? std::optional(Reading{.role = wanted, .content = builder.str(*text)}) : std::nullopt;
  };
  return Annex::keep(reading.content, Annex::Purpose::time_text, write);
}

/// An array with no dimensions, as its one number.
std::optional<Reading> only_number(Value array) {
  const Value element = only_element(elements_of(array));
  const bool is_number = role_of(element.kind()) == Role::number;
  return is_number ? std::optional(Reading{Role::number, element}) : std::nullopt;
}

std::optional<Reading> text_field_of(const KnownType& row, Value record) {
  const std::optional<Dict> fields = read_by_row(row, record).content.get_if<Dict>();
  const Value text = fields ? fields->find(row.text_field).value_or(Value()) : Value();
  if (text.kind() != Kind::str) return std::nullopt;
  return Reading{.role = Role::text, .content = text, .is_partial = true};
}

std::optional<Reading> object_as(Value object, Role wanted) {
  const KnownType* row = reader_of(object);
  if (row == nullptr) return object.kind() == Kind::object ? guess_as(*object.get_if<Object>(), wanted) : std::nullopt;
  if (wanted == Role::number && row->is_scalar && row->is_scalar(object)) return only_number(object);
  if (wanted == Role::text && !row->text_field.empty()) return text_field_of(*row, object);
  if (row->role && !can_serve(*row->role, wanted)) return std::nullopt;
  const Reading reading = read_by_row(*row, object);
  const std::optional<Object> wrapped = reading.role == Role::opaque ? reading.content.get_if<Object>() : std::nullopt;
  if (!wrapped) return served_as(reading, wanted);
  if (reader_of(*wrapped) == nullptr) return guess_as(*wrapped, wanted);
  return reading.content.is(object) ? std::nullopt : served_as(reading_of(*wrapped), wanted);
}

}  // namespace

Value scalar_behind(Value value) {
  const Value meant = value.resolved();
  const std::optional<Object> object = meant.get_if<Object>();
  if (!object) return meant;
  // A row with one role for all its objects spells them out; only a proxy takes the role of what it holds.
  const KnownType* row = reader_of(*object);
  if (row != nullptr ? row->role.has_value() : object->recipe().via != Via::create) return meant;
  const Reading reading = reading_of(meant);
  const bool is_scalar = reading.role == Role::number || reading.role == Role::text || reading.role == Role::bytes;
  return is_scalar ? reading.content : meant;
}

std::optional<Items> find_items(Value value) {
  const KnownType* row = known_type_of(value.resolved());
  if (row != nullptr && (is_bulk(row->role) || row->elements)) return std::nullopt;
  const std::optional<Reading> reading = reading_as(value, Role::sequence);
  if (!reading) return std::nullopt;
  return Access::handle<Items>(reading->content.identity());
}

std::optional<Entries> find_entries(Value value) {
  if (const std::optional<Dict> dict = value.get_if<Dict>()) return dict;
  const std::optional<Reading> reading = reading_as(value, Role::mapping);
  return reading ? reading->content.get_if<Dict>() : std::nullopt;
}

std::optional<Entries> find_known_fields(Value value) {
  const std::optional<Object> object = value.resolved().get_if<Object>();
  const std::optional<Reading> reading = object && reader_of(*object) ? object_as(*object, Role::record) : std::nullopt;
  return reading ? reading->content.get_if<Dict>() : std::nullopt;
}

void fail_to_read(std::string_view expected, Role role, Value value) {
  const std::optional<Object> object = value.resolved().get_if<Object>();
  const KnownType* row = object ? reader_of(*object) : nullptr;
  if (row != nullptr && row->role.value_or(role) == role) static_cast<void>(run_row(*row, *object));
  fail_wrong_type(expected, scalar_behind(value));
}

}  // namespace detail

Reading reading_of(Value value) {
  const Value meant = value.resolved();
  if (const KnownType* row = detail::reader_of(meant)) return detail::read_by_row(*row, meant);
  if (const std::optional<Object> object = meant.get_if<Object>()) return detail::guess(*object);
  if (meant.kind() == Kind::global) {
    if (const KnownType* row = known_type_of(meant); row != nullptr && row->constant) return *row->constant;
  }
  const bool has_attributes = meant.kind() == Kind::dict && detail::has_state(meant);
  return {.role = detail::role_of(meant.kind()), .content = meant, .is_partial = has_attributes};
}

std::optional<Reading> reading_as(Value value, Role role) {
  const Value meant = value.resolved();
  const bool may_have_row = meant.kind() == Kind::object || meant.kind() == Kind::persistent;
  if (may_have_row && role != Role::opaque) return detail::object_as(meant, role);
  const Reading reading = reading_of(value);
  return reading.role == role ? std::optional(reading) : std::nullopt;
}

Value elements_of(Value value) {
  using detail::Annex;
  const Reading reading = reading_of(value);
  if (!detail::is_bulk(reading.role)) {
    detail::fail_to_read("an array or a table", Role::array, value);
  }
  const KnownType* row = known_type_of(reading.content);
  if (row == nullptr || !row->elements) return reading.content;
  const detail::NestedRow level;
  const Value object = reading.content;
  const auto build = [&](Builder& builder) {
    return Reading{.content = detail::guarded(ErrorCode::hook_failed, "a known type",
                                              [&] { return row->elements(object, builder); })};
  };
  return Annex::keep(object, Annex::Purpose::elements, build)->content;
}

}  // namespace brine
