// What objects stand for, in the flat form. The reader's types are not known here, so every role is offered.

#include "flattener.hpp"

using namespace brine;
using namespace brine::c;

std::uint32_t Flattener::put_readings(const brine_cell& cell, Value object) {
  conversion_.work().spend_nodes(BRINE_SLOT_TIME - BRINE_SLOT_ROLE);
  const Reading own = reading_of(object);
  block_.write(slot(cell, BRINE_SLOT_ROLE), number(static_cast<std::int64_t>(own.role)));
  const std::uint32_t flags = own.is_guess || own.is_partial ? 0 : BRINE_CELL_WHOLE;
  if (own.role == Role::missing) return flags | BRINE_CELL_MISSING;
  if (own.role == Role::array || own.role == Role::table) {
    has_deferred_ = true;
    return flags | BRINE_CELL_DEFERRED;
  }

  const auto offer = [&](std::size_t index, Role role) {
    const std::optional<Reading> reading = role == own.role ? own : try_reading_as(object, role);
    if (!reading) return false;
    // Most objects are their attributes, which are in the block already.
    const brine_cell attrs = block_.read(slot(cell, BRINE_SLOT_ATTRS));
    if (role == Role::time) {
      put_time(slot(cell, index), *reading);
    } else if (attrs.kind == BRINE_KIND_DICT && reading->content.is(object.state().value_or(Value()))) {
      block_.write(slot(cell, index), attrs);
    } else {
      put_later(slot(cell, index), reading->content);
    }
    return true;
  };
  for (const Role role : {Role::text, Role::number, Role::bytes}) {
    if (offer(BRINE_SLOT_SCALAR, role)) break;
  }
  offer(BRINE_SLOT_SEQUENCE, Role::sequence);
  offer(BRINE_SLOT_MAPPING, Role::mapping);
  offer(BRINE_SLOT_RECORD, Role::record);
  offer(BRINE_SLOT_TIME, Role::time);
  return flags;
}

/// One object that is broken must not fail the whole block.
std::optional<Reading> Flattener::try_reading_as(Value object, Role role) {
  try {
    return reading_as(object, role);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::over_limit) throw;
    conversion_.work().spend(detail::price::exception);
    return std::nullopt;
  }
}

void Flattener::put_time(std::size_t offset, const Reading& time) {
  const brine_cell parts = group(BRINE_KIND_TUPLE, {{}, number(std::int64_t{time.nanoseconds}), {}});
  block_.write(offset, parts);
  put_later(slot(parts, 0), time.content);
  if (time.zone) put_later(slot(parts, 2), *time.zone);
}
