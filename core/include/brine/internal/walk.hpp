#pragma once

// The one walk: a value's children, and what each is called. Paths, tensor names, JSON, copies and comparisons go by
// it. It gives a value as it was saved. For what an object stands for, walk the content of its reading.

#include <brine/detail/budget.hpp>
#include <brine/value.hpp>

#include <boost/container/static_vector.hpp>

#include <memory>
#include <string_view>
#include <vector>

namespace brine::detail {

/// Where in a value its children lie, in the order of the walk.
enum class Place {
  entries,
  items,
  id,  ///< Of a persistent id.
  attributes,
  args,
  kwargs,
  state,           ///< One that is not attributes.
  earlier_states,  ///< What the BUILDs before the last one gave.
  calls,           ///< Calls that the pickle makes on the object, and whose results it drops.
  type,            ///< A class that the pickle computes instead of naming.
  keys,            ///< Only from `Run::keys`.
};

/// The word that leads into a place in a path or a tensor's name: the "args" of `args.0`. Entries, items and attributes
/// need none.
[[nodiscard]] std::string_view word_for(Place place) noexcept;

/// The children in one place. A child's key is its dict key, name or index; None where the place holds one value.
class Run {
 public:
  Run(Place place, Value whole) noexcept : place_(place), whole_(whole) {}
  /// Attributes that had to be merged from several dicts.
  explicit Run(std::vector<Entry> attributes);

  [[nodiscard]] Place place() const noexcept { return place_; }
  [[nodiscard]] bool is_single() const noexcept;
  [[nodiscard]] bool has_keys() const noexcept;
  /// What the place's word leads to: a dict, a sequence or the single value. None for merged attributes.
  [[nodiscard]] Value whole() const noexcept { return whole_; }
  /// The keys themselves, which can hold other values too.
  [[nodiscard]] Run keys() const noexcept;

  [[nodiscard]] std::size_t size() const noexcept;
  /// For a caller that pays for each child that it takes.
  [[nodiscard]] Entry operator[](std::size_t index) const;

  /// Calls `visit(Entry)` for each child, and pays for it.
  template <class Visit>
  void for_each(Account& work, Visit visit) const {
    const std::size_t count = size();
    work.spend_nodes(count);
    for (std::size_t index = 0; index < count; ++index) visit((*this)[index]);
  }

  /// The same for the children that can hold others. Passing over the rest is several times cheaper.
  template <class Visit>
  void for_each_compound(Account& work, Visit visit) const {
    const std::size_t count = size();
    work.spend(count, price::skipped_node);
    for (std::size_t index = next_compound(0); index < count; index = next_compound(index + 1)) {
      work.spend_nodes();
      visit((*this)[index]);
    }
  }

 private:
  [[nodiscard]] std::size_t next_compound(std::size_t from) const noexcept;

  Place place_;
  Value whole_;
  std::shared_ptr<const std::vector<Entry>> merged_;
};

/// All the children of a value, one run for each place that has any. Look through `resolved()` first, if that is meant.
class Runs : public boost::container::static_vector<Run, static_cast<std::size_t>(Place::keys)> {
 public:
  Runs(Value value, Account& work);

  [[nodiscard]] const Run* find(Place place) const noexcept;

 private:
  void add_unless_empty(Place place, Value whole);
  void add_state(Value value, Account& work);
};

}  // namespace brine::detail
