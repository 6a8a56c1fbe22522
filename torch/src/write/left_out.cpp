#include "write/left_out.hpp"

#include <brine/internal/node_set.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/internal/walk.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/reading.hpp>

#include <algorithm>
#include <deque>

#include "tensor/calls.hpp"
#include "write/module_state.hpp"

namespace brine::detail {
namespace {

/// Goes breadth first along the names, as they were made.
class LeftOutFinder {
 public:
  LeftOutFinder(std::vector<std::string> names, Budget& budget) : names_(std::move(names)), budget_(budget) {
    std::ranges::sort(names_);
  }

  NameList run(Value root) && {
    enter(root, "");
    for (; !holders_.empty(); holders_.pop_front()) look_into(holders_.front().first, holders_.front().second);
    return std::move(left_out_);
  }

 private:
  void enter(Value holder, std::string name) {
    if (holder.identity() == nullptr || !entered_.insert(holder.identity())) return;
    budget_.memory().spend(price::table_entry + name.size());
    holders_.emplace_back(holder, std::move(name));
  }

  void look_into(Value holder, const std::string& name) {
    const Value value = holder.resolved();
    const std::string shown = name.empty() ? "." : name;
    if (pytorch::find_tensor(holder) || holder.find_native<pytorch::Storage>()) return look_at_tensor(holder, shown);
    if (numpy::is_array(value)) {
      return find_array_objects(value) ? left_out_.add(shown, "all but its tensors") : look_at_tensor(value, shown);
    }
    if (const auto object = value.get_if<Object>(); object && module_entries(*object, nullptr, budget_)) {
      return left_out_.add(shown, "the module's classes and settings");
    }
    for (const Run& run : Runs(value, budget_.work())) {
      const bool is_of_dict = value.kind() == Kind::dict && run.place() == Place::attributes;
      if (run.place() == Place::type) continue;
      run.for_each(budget_.work(), [&](Entry child) {
        if (is_of_dict && child.key == "_metadata" && has_only_first_versions(child.value, budget_.work())) return;
        const auto key = run.is_single() ? std::nullopt : std::optional(child.key);
        sort_out(child.value, name_within(name, word_for(run.place()), key, budget_));
      });
    }
  }

  void look_at_tensor(Value tensor, const std::string& name) {
    const std::optional<Object> call = tensor.resolved().get_if<Object>();
    if (call && (tensor_state(*call) || reading_of(tensor).is_partial)) left_out_.add(name, "its class and attributes");
  }

  void sort_out(Value child, std::string name) {
    if (std::ranges::binary_search(names_, name)) return look_at_tensor(child, name);
    const auto below = std::ranges::lower_bound(names_, name + '.');
    if (below != names_.end() && below->starts_with(name + '.')) return enter(child, std::move(name));
    const bool is_way_back = child.identity() != nullptr && entered_.contains(child.identity());
    if (!is_way_back && name != "__metadata__") left_out_.add(name);
  }

  std::vector<std::string> names_;
  Budget& budget_;
  std::deque<std::pair<Value, std::string>> holders_;
  NodeSet entered_;
  NameList left_out_;
};

}  // namespace

NameList values_beside(Value root, std::vector<std::string> names, Budget& budget) {
  return LeftOutFinder(std::move(names), budget).run(root);
}

}  // namespace brine::detail
