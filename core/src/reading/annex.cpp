#include "reading/annex.hpp"

namespace brine::detail {
namespace {

Limits limits_of(const Home& home) {
  if (home.unfinished == nullptr) return home.limits.value_or(Limits{});
  return home.unfinished->limits().for_input(home.unfinished->input_size);
}

/// An object of a computed class has a row only if the function that looks the class up is a global.
Home& home_of(const ObjectNode& object) {
  const Cell type = type_of(object);
  return *(type.is(Tag::global) ? type : type_of(object.callee.node<ObjectNode>())).node<GlobalNode>().home;
}

}  // namespace

Annex::Annex(Home& home) : limits_(limits_of(home)), graph_(limits_, ErrorCode::malformed) {
  graph_.home = &home;
  graph_.accepts_foreign = true;
  home.annex_memory = graph_.memory().get();
}

std::optional<Reading> Annex::keep(Value object, Purpose purpose, const Make& make, std::size_t index) {
  const auto& node = *static_cast<const ObjectNode*>(object.identity());
  // A native may have come from another document, and then what is built from it belongs there.
  const bool is_native = node.native != nullptr && Access::known_type(*node.native) != nullptr;
  const void* owner = is_native ? static_cast<const void*>(node.native) : &node;
  Home& home = is_native ? *Access::home(*node.native) : home_of(node);
  const std::scoped_lock lock(home.annex_mutex);
  if (!home.annex) home.annex = std::make_shared<Annex>(home);
  const Answer found = home.annex->answer({owner, purpose, index}, make);
  if (found.error) std::rethrow_exception(found.error);
  return found.reading;
}

Annex::Answer Annex::answer(const Request& request, const Make& make) {
  if (const auto earlier = answers_.find(request); earlier != answers_.end()) return earlier->second;

  graph_.work().spend(price::built_reading);
  Answer made;
  try {
    Builder builder = Access::builder(graph_);
    made.reading = make(builder);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::over_limit) throw;
    graph_.work().spend(price::exception);
    graph_.memory_account().spend(price::kept_error + error.message().size());
    made.error = std::current_exception();
  }
  if (graph_.home->unfinished == nullptr) {  // until then the object may still change
    graph_.memory_account().spend(2 * (sizeof request + sizeof made));
    answers_.emplace(request, made);
  }
  return made;
}

}  // namespace brine::detail
