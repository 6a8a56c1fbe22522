#include "reading/known_types.hpp"

#include "graph/access.hpp"

#include <brine/internal/reading_shorthands.hpp>
#include <brine/internal/words.hpp>

namespace brine {
namespace detail {
namespace {

const KnownTypes& standard_types() {
  static const KnownTypes* const types = KnownTypes::of(standard_registry()).get();
  return *types;
}

/// A global is looked up by name once, and then remembers its row.
const KnownType* row_of(GlobalNode& global) {
  static const KnownType no_row;
  const KnownType* row = global.known.load(std::memory_order_acquire);
  if (row == nullptr) {
    if (global.home->types) row = global.home->types->find(text_of(global.module), text_of(global.name));
    if (row == nullptr) row = standard_types().find(text_of(global.module), text_of(global.name));
    if (row == nullptr) row = &no_row;
    global.known.store(row, std::memory_order_release);
  }
  return row != &no_row ? row : nullptr;
}

const KnownType* row_for_computed_class(Cell lookup) {
  const Cell function = lookup.is(Tag::object) ? type_of(lookup.node<ObjectNode>()) : Cell::absent();
  const KnownType* row = function.is(Tag::global) ? row_of(function.node<GlobalNode>()) : nullptr;
  return row != nullptr && row->instances ? row->instances(handle_to<Object>(lookup)) : nullptr;
}

}  // namespace

void KnownTypes::add(KnownType type) {
  const auto row = std::make_shared<const KnownType>(std::move(type));
  if (row->recognizes) base_classes_.push_back(row);
  for (const Spelling& spelling : row->spellings) {
    for_each_word(spelling.modules, [&](std::string_view module) {
      auto& names = modules_[std::string(module)];
      for_each_word(spelling.names, [&](std::string_view name) { names.insert_or_assign(std::string(name), row); });
    });
  }
}

const KnownType* KnownTypes::find(std::string_view module, std::string_view name) const noexcept {
  const auto names = modules_.find(module);
  if (names == modules_.end()) return nullptr;
  const auto found = names->second.find(name);
  return found != names->second.end() ? found->second.get() : nullptr;
}

const KnownType* KnownTypes::recognize(Object object) const {
  for (std::size_t newest = base_classes_.size(); newest-- > 0;) {
    if (base_classes_[newest]->recognizes(object)) return base_classes_[newest].get();
  }
  return nullptr;
}

bool is_data_type(std::string_view module, std::string_view name, const Registry* classes) {
  const KnownType* row = classes != nullptr ? classes->find_type(module, name) : nullptr;
  if (row == nullptr) row = standard_types().find(module, name);
  return row != nullptr && row->is_data;
}

}  // namespace detail

const KnownType* known_type_of(Value value) noexcept {
  using namespace detail;
  if (value.kind() == Kind::global) return row_of(LooseCell(value).get().node<GlobalNode>());
  if (value.kind() != Kind::object && value.kind() != Kind::persistent) return nullptr;
  const auto& node = *static_cast<const ObjectNode*>(value.identity());
  if (node.native != nullptr && Access::known_type(*node.native) != nullptr) return Access::known_type(*node.native);
  if (value.kind() != Kind::object) return nullptr;
  const Cell type = type_of(node);
  if (!type.is(Tag::global)) return row_for_computed_class(node.callee);

  auto& global = type.node<GlobalNode>();
  const auto object = Access::handle<Object>(&node);
  const KnownType* row = row_of(global);
  if (row == nullptr && global.home->types) row = global.home->types->recognize(object);
  return row != nullptr ? row : standard_types().recognize(object);
}

}  // namespace brine
