#include "diff/value_diff.hpp"

#include <brine/internal/node_set.hpp>
#include <brine/internal/value_text.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <array>
#include <map>

#include "diff/forms.hpp"

namespace brine::detail {
namespace {

constexpr std::size_t longest_label = 256;
constexpr std::size_t longest_value_name = 4096;
/// How many values are compared again, to tell a difference in a shared one under each of its names.
constexpr std::uint64_t most_repeats = 10'000;

/// Walks two graphs side by side, depth first.
class ValueComparison {
 public:
  ValueComparison(const ValueSide& a, const ValueSide& b, const pytorch::DiffOptions& options, Selector& selector,
                  Budget& budget)
      : options_(options), selector_(selector), budget_(budget), tensor_names_{sorted_names(a), sorted_names(b)} {
    if (a.root || b.root) walk({.a = a.root, .b = b.root});
    pair_up_by_name();
  }

  ValueDifferences result;

 private:
  enum class Verdict { open, equal, different, different_in_cycle };
  using NodePair = std::pair<const void*, const void*>;

  struct Frame {
    ChildPair pair;
    std::vector<ChildPair> children;
    std::size_t next = 0;
    std::size_t name_size = 0;  ///< Of its parent's name.
    std::uint64_t cycles_before = 0;
    bool is_atom = false;
    bool is_array = false;
    bool differs = false;
  };
  /// A value that the other side lacks, under that name at least.
  struct Loner {
    std::string name;
    Value value;
  };

  static std::vector<std::string_view> sorted_names(const ValueSide& side) {
    std::vector<std::string_view> names;
    for (const pytorch::NamedTensor& entry : side.tensors) names.emplace_back(entry.name);
    std::ranges::sort(names);
    return names;
  }

  void walk(const ChildPair& roots) {
    visit(roots);
    while (!stack_.empty()) {
      Frame& top = stack_.back();
      if (top.next < top.children.size() && !(top.differs && atom_)) {
        visit(ChildPair(top.children[top.next++]));
      } else {
        leave();
      }
    }
  }

  void visit(const ChildPair& pair) {
    budget_.work().spend(price::compared_value);
    const std::size_t depth = stack_.size();
    const std::size_t name_size = name_.size();
    if (depth > 0 && !atom_) extend_name(pair);
    if (pair.a && pair.b) {
      visit_both(pair);
    } else {
      visit_one(pair, form_of(pair.a ? *pair.a : *pair.b, budget_));
    }
    if (stack_.size() > depth) {
      stack_.back().name_size = name_size;
    } else {
      name_.resize(name_size);
    }
  }

  void extend_name(const ChildPair& pair) {
    const auto append = [this](std::string_view label) {
      if (name_.size() < longest_value_name)
        name_.append(name_.empty() ? "" : ".").append(label.substr(0, longest_label));
    };
    if (const std::string_view word = word_for(pair.place); !word.empty()) append(word);
    if (!pair.key) return;
    const std::optional<Str> text = pair.key->get_if<Str>();
    text ? append(text->view()) : append(key_text(*pair.key, budget_, longest_label).text);
  }

  void visit_both(const ChildPair& pair) {
    const Form a = form_of(*pair.a, budget_);
    const Form b = form_of(*pair.b, budget_);
    if (a.sort == Form::Sort::tensor || b.sort == Form::Sort::tensor) {
      if (a.sort != b.sort)
        visit_one(a.sort == Form::Sort::tensor ? ChildPair{.b = pair.b} : ChildPair{.a = pair.a},
                  a.sort == Form::Sort::tensor ? b : a, false);
      return;
    }
    Gaps gaps(options_.tolerance.value_or(pytorch::Tolerance()));
    const bool are_alike = a.sort == b.sort && a.label == b.label;
    if (are_alike && a.sort == Form::Sort::node) return enter_both(pair, a, b);
    if (a.is_array && b.is_array && !atom_) note_array();
    if (a.sort == Form::Sort::scalar && b.sort == a.sort) {
      const bool are_equal =
          are_equal_scalars(a.content, b.content, options_.tolerance.has_value(), gaps, budget_.work());
      const bool are_numbers = a.content.kind() >= Kind::boolean && a.content.kind() <= Kind::complex;
      if (are_equal && (are_alike || (options_.tolerance && are_numbers))) return pass();
    } else if (are_alike && are_equal_arrays(a.content, b.content, budget_)) {
      return pass();
    }
    tell_change(pair, gaps);
  }

  void enter_both(const ChildPair& pair, const Form& a, const Form& b) {
    const auto [known, is_new] = verdicts_.try_emplace(node_pair(pair), Verdict::open);
    if (is_new) {
      budget_.memory().spend(price::table_entry);
    } else if (known->second == Verdict::open || known->second == Verdict::equal) {
      cycles_ += known->second == Verdict::open ? 1 : 0;
      return;
    } else if (atom_ || a.is_atom) {
      return tell_change(pair, Gaps({}));
    } else if (known->second == Verdict::different_in_cycle || ++repeats_ > most_repeats) {
      ++cycles_;
      result.has_unnamed_repeats = true;
      return mark_parent();
    } else {
      known->second = Verdict::open;
    }
    enter(pair, a.content, b.content, a.is_atom || b.is_atom);
    stack_.back().is_array = a.is_array;
  }

  /// Whatever holds tensors is told by its other parts, and so is all that a selection might pick from.
  void visit_one(const ChildPair& pair, const Form& form, bool may_enter = true) {
    if (form.sort == Form::Sort::tensor && !atom_) return;
    mark_parent();
    if (atom_) return;
    const std::size_t side = pair.a ? 0 : 1;
    const Value value = pair.a ? *pair.a : *pair.b;
    const bool is_entered = may_enter && form.sort == Form::Sort::node && !form.is_atom &&
                            (stack_.empty() || selector_.has_steps() || has_tensors_below(side));
    if (is_entered) {
      // Sharing would otherwise multiply the names.
      if (!entered_.at(side).insert(value.identity()) && (has_cycle_ || ++repeats_ > most_repeats || is_open(value))) {
        result.has_unnamed_repeats = true;
        return;
      }
      enter(pair, pair.a ? std::optional(form.content) : std::nullopt,
            pair.b ? std::optional(form.content) : std::nullopt, false);
      if (!stack_.back().children.empty() || stack_.size() == 1) return;
      stack_.pop_back();  // an empty container is a value of its own
    }
    if (std::optional<std::string> name = selected_name()) loners_.at(side).push_back({*std::move(name), value});
  }

  bool is_open(Value value) {
    budget_.work().spend_nodes(stack_.size());
    has_cycle_ = std::ranges::any_of(stack_, [&](const Frame& frame) {
      return frame.pair.a.value_or(Value()).is(value) || frame.pair.b.value_or(Value()).is(value);
    });
    return has_cycle_;
  }

  [[nodiscard]] bool has_tensors_below(std::size_t side) const {
    const std::string prefix = name_ + '.';
    const auto next = std::ranges::lower_bound(tensor_names_.at(side), std::string_view(prefix));
    return next != tensor_names_.at(side).end() && next->starts_with(prefix);
  }

  void enter(const ChildPair& pair, std::optional<Value> a, std::optional<Value> b, bool is_atom) {
    Frame frame{.pair = pair, .children = {}, .cycles_before = cycles_, .is_atom = is_atom && !atom_};
    // A selection must see every name, to know which of its steps have matched.
    const bool needs_all = selector_.has_steps() && !atom_ && !is_atom;
    budget_.memory().spend(2 * sizeof(Frame));
    pair_children(a, b, budget_, [&](const ChildPair& child) {
      if (!needs_all && child.a && child.b && are_plainly_equal(*child.a, *child.b, budget_.work())) return;
      budget_.memory().spend(2 * sizeof(ChildPair));
      frame.children.push_back(child);
    });
    atom_ = atom_ || is_atom;
    stack_.push_back(std::move(frame));
  }

  void leave() {
    const Frame frame = std::move(stack_.back());
    stack_.pop_back();
    budget_.memory().refund(2 * (sizeof(Frame) + frame.children.size() * sizeof(ChildPair)));
    const Verdict if_different = cycles_ == frame.cycles_before ? Verdict::different : Verdict::different_in_cycle;
    if (frame.pair.a && frame.pair.b) verdicts_[node_pair(frame.pair)] = frame.differs ? if_different : Verdict::equal;
    if (frame.is_atom) {
      atom_ = false;
      if (frame.is_array) note_array();
      frame.differs ? tell_change(frame.pair, Gaps({})) : pass();
    }
    if (frame.differs) mark_parent();
    name_.resize(frame.name_size);
  }

  static NodePair node_pair(const ChildPair& pair) {
    return {pair.a.value_or(Value()).identity(), pair.b.value_or(Value()).identity()};
  }

  void mark_parent() {
    if (!stack_.empty()) stack_.back().differs = true;
  }

  std::optional<std::string> selected_name() {
    budget_.work().spend(price::report_row + name_.size() * price::report_name_byte);
    std::optional<std::string> name = names_are_final_ ? name_ : selector_.new_name(name_);
    if (name) budget_.memory().spend(sizeof(Loner) + name->size());
    return name;
  }

  /// For a value that is the same on both sides.
  void pass() {
    if (!selector_.has_steps() || atom_ || names_are_final_) return;
    budget_.work().spend(price::report_row + name_.size() * price::report_name_byte);
    static_cast<void>(selector_.new_name(name_));
  }

  void note_array() {
    if (std::optional<std::string> name = selected_name()) result.compared_arrays.push_back(*std::move(name));
  }

  void tell_change(const ChildPair& pair, const Gaps& gaps) {
    mark_parent();
    std::optional<std::string> name = atom_ ? std::nullopt : selected_name();
    if (!name) return;
    budget_.work().spend(price::exception);
    budget_.memory().spend(4 * sizeof(pytorch::Change));
    pytorch::Change change{*std::move(name), pytorch::Change::Kind::value, brief_repr(pair.a.value_or(Value())),
                           brief_repr(pair.b.value_or(Value()))};
    gaps.describe(change);
    result.changed.push_back(std::move(change));
  }

  /// Renaming can give values in different places one name.
  void pair_up_by_name() {
    const auto [in_a, in_b] = std::exchange(loners_, {});
    std::multimap<std::string_view, std::size_t> places_in_b;
    for (std::size_t i = 0; selector_.renames() && i < in_b.size(); ++i) places_in_b.emplace(in_b[i].name, i);
    std::vector<bool> is_paired(in_b.size());
    names_are_final_ = true;
    for (const Loner& loner : in_a) {
      const auto found = places_in_b.lower_bound(loner.name);
      if (found == places_in_b.end() || found->first != loner.name) {
        result.only_in_a.push_back(loner.name);
        continue;
      }
      name_ = loner.name;
      walk({.a = loner.value, .b = in_b[found->second].value});
      is_paired[found->second] = true;
      places_in_b.erase(found);
    }
    for (std::size_t i = 0; i < in_b.size(); ++i) {
      if (!is_paired[i]) result.only_in_b.push_back(in_b[i].name);
    }
    for (Loner& loner : loners_[0]) result.only_in_a.push_back(std::move(loner.name));
    for (Loner& loner : loners_[1]) result.only_in_b.push_back(std::move(loner.name));
  }

  const pytorch::DiffOptions& options_;
  Selector& selector_;
  Budget& budget_;
  std::array<std::vector<std::string_view>, 2> tensor_names_;

  std::vector<Frame> stack_;
  std::string name_;   // of the value that is being visited
  bool atom_ = false;  // whether the walk is inside one
  bool names_are_final_ = false;
  std::uint64_t cycles_ = 0;  // how often a pair has led back into itself
  bool has_cycle_ = false;    // among the values that only one side has
  std::uint64_t repeats_ = 0;
  boost::unordered_flat_map<NodePair, Verdict> verdicts_;
  std::array<NodeSet, 2> entered_;
  std::array<std::vector<Loner>, 2> loners_;
};

}  // namespace

ValueDifferences diff_values(const ValueSide& a, const ValueSide& b, const pytorch::DiffOptions& options,
                             Selector& selector, Budget& budget) {
  return std::move(ValueComparison(a, b, options, selector, budget).result);
}

}  // namespace brine::detail
