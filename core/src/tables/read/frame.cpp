// A DataFrame or Series holds a manager. That has the axes, and blocks of values, each with the places of its columns.

#include <brine/internal/words.hpp>
#include <brine/python.hpp>

#include <algorithm>
#include <set>

#include "tables/read/numpy_columns.hpp"
#include "tables/read/plan.hpp"
#include "tables/table/contents.hpp"

namespace brine::tables::detail {
namespace {

struct SavedBlock {
  Value values;
  Value placement;
};

struct Manager {
  Value index;
  std::optional<Value> columns;
  std::vector<SavedBlock> blocks;
};

[[noreturn]] void refuse_old_pandas() {
  fail(ErrorCode::unsupported, "it was written by a pandas older than 0.17; load and save it once with a later one");
}

/// A call of `_unpickle_block`, or of `new_block` in pandas 1.3.
SavedBlock saved_block(Value block) {
  if (block.kind() == Kind::dict) return {block["values"], block["mgr_locs"]};
  const auto call = block.get_if<Object>();
  if (!call || call->args().size() < 2) fail(ErrorCode::malformed, "a block lacks its values or its placement");
  return {call->args()[0], call->args()[1]};
}

/// The experimental manager of pandas 1.3 to 2.2 has one array for each column, and its axes the other way round.
Manager read_array_manager(const Instance& manager, const Context& context) {
  // The state is the pair (arrays, axes), and in pandas 1.3 the slots of these names.
  const auto part = [&](std::string_view name, std::size_t index) {
    const std::optional<Value> slot = manager.find({name});
    return slot ? *slot : items_of(manager.state().value_or(Value()), "a manager's parts")[index];
  };
  const Items axes = items_of(part("_axes", 1), "axes");
  Manager result{axes[0], axes.size() > 1 ? std::optional(axes[1]) : std::nullopt, {}};
  for (const Value array : items_of(part("arrays", 0), "arrays")) {
    context.hold(sizeof(SavedBlock));
    result.blocks.push_back({array, std::ssize(result.blocks)});
  }
  return result;
}

Manager read_manager(const Instance& frame, const Context& context) {
  const auto saved = frame.find({"_mgr", "_data"});
  if (!saved && frame.state() && frame.state()->kind() != Kind::dict) refuse_old_pandas();
  const Instance manager = Instance::expect(frame.get({"_mgr", "_data"}), "a block manager");
  if (manager.name().ends_with("ArrayManager")) return read_array_manager(manager, context);

  Value blocks;
  Value axes;
  if (const auto state = manager.state()) {
    const Items parts = items_of(*state, "a manager's parts");
    const auto current = parts.size() >= 4 && parts[3].kind() == Kind::dict ? parts[3].find("0.14.1") : std::nullopt;
    if (!current) refuse_old_pandas();
    blocks = (*current)["blocks"];
    axes = (*current)["axes"];
  } else {
    blocks = manager.argument(0);
    axes = manager.argument(1);
  }
  if (axes.kind() == Kind::object) return {axes, std::nullopt, {saved_block(blocks)}};

  const Items all = items_of(axes, "axes");
  if (all.size() > 2) fail(ErrorCode::unsupported, "it has {} axes, but a table has two", all.size());
  if (all.empty()) fail(ErrorCode::malformed, "it has no axes");
  // Until pandas 0.15, an index was a subclass of ndarray.
  if (const auto axis = Instance::of(all[0]); axis && axis->name() == "_reconstruct") refuse_old_pandas();
  Manager result{all[all.size() - 1], all.size() == 2 ? std::optional(all[0]) : std::nullopt, {}};
  for (const Value block : items_of(blocks, "blocks")) {
    context.hold(sizeof(SavedBlock));
    result.blocks.push_back(saved_block(block));
  }
  return result;
}

/// The places of a block's columns, of which there are at most `columns`.
std::vector<std::int64_t> places_of(Value placement, std::size_t columns, const Context& context) {
  if (const auto place = placement.get_if<std::int64_t>()) return {*place};
  std::vector<std::int64_t> places;
  const auto slice = Instance::of(placement);
  if (!slice || slice->name() != "slice") {
    const Array saved = read_integers(placement, "placements", context);
    for (std::size_t i = 0; i < std::min(saved.length, columns + 1); ++i) places.push_back(saved.integer(i));
    return places;
  }
  const auto part = [&](std::size_t index, std::int64_t otherwise) {
    return integer_of(slice->find_argument(index).value_or(otherwise), context);
  };
  // A slice that runs down to the first column has no end.
  const python::Range range{part(0, 0), part(1, -1), part(2, 1)};
  if (range.step == 0 || range.size() > columns)
    fail(ErrorCode::malformed, "a block is placed beyond its {} columns", columns);
  for (std::uint64_t i = 0; i < range.size(); ++i) {
    places.push_back(static_cast<std::int64_t>(static_cast<std::uint64_t>(range.start) +
                                               i * static_cast<std::uint64_t>(range.step)));
  }
  return places;
}

std::function<Series()> failing(const Error& error) {
  return [error]() -> Series { throw Error(error); };
}

bool is_extra_attribute(std::string_view name, Value value, TableKind kind) {
  constexpr std::string_view of_both = "_mgr _data _typ _subtyp _metadata _flags _default_fill_value _default_kind";
  constexpr std::string_view of_series = "name _name fill_value";
  if (value.is_none() || (value.kind() == Kind::dict && value.size() == 0)) return false;
  return !brine::detail::is_one_of(name, of_both) &&
         (kind != TableKind::series || !brine::detail::is_one_of(name, of_series));
}

class FramePlanner {
 public:
  FramePlanner(const Instance& frame, TableKind kind, Context& context)
      : frame_(frame), context_(context), manager_(read_manager(frame, context)), plan_{.kind = kind} {}

  Plan plan() && {
    if (plan_.kind == TableKind::series) {
      plan_series();
    } else {
      plan_columns();
    }
    plan_index();
    if (auto note = note_on_attributes(frame_, plan_.kind, context_)) plan_.notes.push_back(*std::move(note));
    return std::move(plan_);
  }

 private:
  void plan_series() {
    if (manager_.columns || manager_.blocks.size() != 1)
      fail(ErrorCode::malformed, "it does not have one axis and one block");
    const auto name = frame_.find({"_name", "name"});
    plan_.columns.push_back({{name ? label_text(*name, context_) : "0", nullptr}, nullptr});
    plan_.label_levels.push_back({std::nullopt, name ? nullptr : number_type(DType::int64)});
    place_block(manager_.blocks[0].values, {0});
  }

  void plan_columns() {
    if (!manager_.columns) fail(ErrorCode::malformed, "it has no axis for its columns");
    const Axis axis = open_axis(*manager_.columns, context_);
    context_.hold(axis.length, price::table_part);
    Labels labels = read_labels(axis, context_);
    for (std::string& name : labels.names) plan_.columns.push_back({{std::move(name), nullptr}, nullptr});
    for (std::size_t i = 0; i < axis.levels.size(); ++i)
      plan_.label_levels.push_back({name_of_level(axis.levels[i]), labels.level_types[i]});

    for (const SavedBlock& block : manager_.blocks)
      place_block(block.values, places_of(block.placement, axis.length, context_));
    const auto unplaced = std::ranges::find_if(plan_.columns, [](const PlannedColumn& column) { return !column.read; });
    if (unplaced != plan_.columns.end())
      fail(ErrorCode::malformed, "no block holds its column '{:.100}'", unplaced->field.name);
  }

  void place_block(Value values, const std::vector<std::int64_t>& places) {
    const auto block = std::make_shared<Block>();
    const auto error = attempt(context_, [&] { *block = open_block(values, context_); });
    if (!error && block->width != places.size()) {
      fail(ErrorCode::malformed, "a block of {} columns has places for {}", block->width, places.size());
    }
    if (!error && !block_length_) block_length_ = block->length;
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (places[i] < 0 || places[i] >= std::ssize(plan_.columns)) {
        fail(ErrorCode::malformed, "a block is placed at column {} of {}", places[i], plan_.columns.size());
      }
      std::function<Series()>& read = plan_.columns[places[i]].read;
      if (read) fail(ErrorCode::malformed, "two blocks are placed at column {}", places[i]);
      read = error ? failing(*error) : [block, i] { return block->read(i); };
    }
  }

  void plan_index() {
    Axis axis;
    if (const auto error = attempt(context_, [&] { axis = open_axis(manager_.index, context_); })) {
      if (!block_length_) throw Error(*error);
      plan_.rows = *block_length_;
      plan_.columns.push_back({{"__index_level_0__", nullptr}, failing(*error), true});
      return;
    }
    plan_.rows = axis.length;
    if (block_length_ && *block_length_ != axis.length) {
      fail(ErrorCode::malformed, "its index has {} rows, but its first block has {}", axis.length, *block_length_);
    }
    if (axis.is_default) return;
    std::set<std::string> taken;
    for (const PlannedColumn& column : plan_.columns) taken.insert(column.field.name);
    for (std::size_t i = 0; i < axis.levels.size(); ++i) {
      const std::optional<std::string> own = name_of_level(axis.levels[i]);
      const std::string name = own && !taken.contains(*own) ? *own : fmt::format("__index_level_{}__", i);
      const auto read = [level = axis.levels[i], &context = context_] { return read_level(level, context); };
      plan_.columns.push_back({{name, nullptr}, read, true, own});
    }
  }

  std::optional<std::string> name_of_level(const AxisLevel& level) {
    return level.name ? std::optional(label_text(*level.name, context_)) : std::nullopt;
  }

  const Instance& frame_;
  Context& context_;
  Manager manager_;
  Plan plan_;
  std::optional<std::size_t> block_length_;
};

}  // namespace

Plan plan_pandas(const Instance& frame, TableKind kind, Context& context) {
  return FramePlanner(frame, kind, context).plan();
}

std::optional<std::string> note_on_attributes(const Instance& frame, TableKind kind, const Context& context) {
  std::vector<std::string> names;
  const auto state = frame.state().value_or(Value()).get_if<Dict>();
  for (const auto [key, value] : state ? Entries(*state) : Entries()) {
    context.work().spend(price::table_object);
    const auto name = key.get_if<Str>();
    if (name && is_extra_attribute(name->view(), value, kind)) names.push_back(valid_text(name->view(), context));
  }
  if (names.empty()) return std::nullopt;
  return fmt::format("left out the attribute{} {}, which a table has no room for", names.size() == 1 ? "" : "s",
                     some_names(names));
}

}  // namespace brine::tables::detail
