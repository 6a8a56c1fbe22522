// What values stand for, and an application's own rows in the table of known types.

#include "objects.hpp"

#include <brine/known_type.hpp>
#include <brine/reading.hpp>

using namespace brine;
using namespace brine::c;

static_assert(BRINE_ROLE_TABLE == static_cast<int>(Role::table));

namespace {

brine_reading reading_to_c(const Reading& reading) {
  return {.role = static_cast<brine_role>(reading.role),
          .is_guess = reading.is_guess,
          .is_partial = reading.is_partial,
          .content = to_c(reading.content),
          .zone = string_to_c(reading.zone ? reading.zone->view() : ""),
          .nanoseconds = reading.nanoseconds};
}

}  // namespace

brine_status brine_reading_of(brine_value value, brine_reading* reading, size_t reading_size, brine_error** error) {
  return guard(error, [&] { store_info(reading_to_c(reading_of(from_c(value))), reading, reading_size); });
}

brine_status brine_reading_as(brine_value value, brine_role role, brine_reading* reading, size_t reading_size,
                              brine_error** error) {
  return guard(error, [&] {
    const std::optional<Reading> found = reading_as(from_c(value), enum_from_c(role, Role::table, "role"));
    store_info(reading_to_c(found.value_or(Reading{.content = from_c(value)})), reading, reading_size);
  });
}

brine_status brine_elements_of(brine_value value, brine_value* elements, brine_error** error) {
  return store(elements, error, [&] { return elements_of(from_c(value)); });
}

brine_status brine_registry_add_type(brine_registry* registry, brine_string module, brine_string name,
                                     brine_content_fn content, void* user, void (*release)(void* user),
                                     brine_error** error) {
  return guard(error, [&] {
    const std::shared_ptr<void> owner(user, [release](void* held) {
      if (release != nullptr) release(held);
    });
    if (content == nullptr) refuse_null("content");
    const auto build = [owner, content](Object object, Builder& builder) {
      brine_value made{};
      call_back("a known type", content, owner.get(), to_c(object), wrap<brine_builder>(builder), &made);
      return reading_of(builder.tuple({from_c(made)})[0]);  // the builder refuses a value that could die too early
    };
    unwrap(registry).add_type(
        {.spellings = {{std::string(from_c(module)), std::string(from_c(name))}}, .build = build});
  });
}
