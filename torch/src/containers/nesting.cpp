#include "containers/nesting.hpp"

#include <utility>

namespace brine::detail {

void Nesting::place(Value path, Value value) {
  const std::optional<Tuple> keys = path.get_if<Tuple>();
  if (root_ && !(keys && try_place(*keys, value))) root_.reset();
}

bool Nesting::try_place(Tuple path, Value value) {
  Value parent = *root_;
  for (std::size_t depth = 0; depth < path.size(); ++depth) {
    Value key = path[depth];
    budget_.memory().spend(price::small_record);
    if (const std::optional<Str> text = key.get_if<Str>(); text && parent.kind() == Kind::dict) {
      budget_.memory().spend(text->view().size());
      key = builder_.str(text->view());
    } else if (const auto index = key.get_if<std::int64_t>(); index && *index >= 0 && parent.kind() == Kind::list) {
      // As in PyTorch, an item that held nothing to save is None.
      for (std::size_t size = parent.size(); std::cmp_less_equal(size, *index); ++size) {
        budget_.memory().spend_nodes();
        builder_.append(parent, None{});
      }
    } else {
      return false;
    }

    Value child = parent.find(key).value_or(None{});
    const bool is_last = depth + 1 == path.size();
    if (child.is_none()) {
      child = is_last                                   ? value
              : path[depth + 1].kind() == Kind::integer ? Value(builder_.list())
                                                        : Value(builder_.dict());
      if (!is_last) made_.insert(child.identity());
      builder_.set_item(parent, key, child);
    } else if (is_last || !made_.contains(child.identity())) {
      return false;
    }
    parent = child;
  }
  return !path.empty();
}

}  // namespace brine::detail
