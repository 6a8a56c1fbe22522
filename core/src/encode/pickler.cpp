#include "encode/pickler.hpp"

#include "base/guard.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>

namespace brine::detail {
namespace {

Cell root_in(Graph& scratch, Value root) {
  scratch.accepts_foreign = true;
  return scratch.cell(root);
}

Cells calls_of(const Document* document) {
  return document != nullptr && Access::memory(*document) ? Access::memory(*document)->calls.cells() : Cells();
}

constexpr Op tuple_op(std::size_t size) { return size == 1 ? Op::tuple1 : size == 2 ? Op::tuple2 : Op::tuple3; }

}  // namespace

Pickler::Pickler(Value root, const Writer& writer, const DumpOptions& options, Budget& budget)
    : options_(options),
      protocol_(options.protocol),
      root_(root_in(scratch_, root)),
      survey_(root_, calls_of(options.document), options, scratch_, budget.memory()),
      output_(writer, protocol_, budget.output()),
      atoms_(output_, protocol_, budget),
      steps_(budget.memory()) {}

void Pickler::run() {
  const Cells calls = calls_of(options_.document);
  const std::size_t before_root = calls.empty() ? 0 : Access::memory(*options_.document)->calls_before_root;
  plan(Action::sequel, calls.subspan(before_root));
  plan(root_);
  plan(Action::sequel, calls.first(before_root));
  take_steps();
  finish_containers();
  end();
}

void Pickler::write_part(Value part) {
  const Cell cell = scratch_.cell(part);
  survey_.visit({&cell, 1});
  write(cell);
  take_steps();
  finish_containers();
  unfinished_.clear();
  places_in_unfinished_.clear();
}

void Pickler::end() {
  output_.op(Op::stop);
  output_.flush();
}

void Pickler::take_steps() {
  while (!steps_.empty()) take(steps_.pop());
}

void Pickler::take(const Step& step) {
  switch (step.action) {
    case Action::emit:
      if (step.op == Op::build) --open_readers_;
      return step.op == Op::pop ? write_pop() : output_.op(step.op);
    case Action::value: return write(step.cell);
    case Action::values: return write_values(step);
    case Action::batches: return write_batch(step);
    case Action::construct: return construct(step);
    case Action::build:
      plan(Action::build, {step.items + 1, step.count - 1});
      plan(Op::build);
      ++open_readers_;
      return write(step.items[0]);
    case Action::sequel: return write_sequel(step);
    case Action::filled: unfinished_[places_in_unfinished_.at(step.cell.address())].is_being_filled = false; return;
  }
}

/// Writes what it can at once, and plans the rest.
void Pickler::write(Cell cell) {
  cell = survey_.replaced(cell);
  switch (cell.tag()) {
    case Tag::none: return output_.op(Op::none);
    case Tag::boolean: return atoms_.boolean(cell.number() != 0);
    case Tag::small_int: return atoms_.integer(cell.number());
    case Tag::wide_int: return atoms_.integer(cell.node<std::int64_t>());
    case Tag::floating: return atoms_.floating(cell.real());
    case Tag::nan: return atoms_.floating(cell.node<double>());
    default: break;
  }
  // What lies under an open construction may be written a second time, so it needs the memo even if it is not shared.
  const bool is_tracked = open_constructions_ > 0 || survey_.is_shared(cell);
  if (is_tracked) {
    const auto found = memo_.find(cell.address());
    if (found != memo_.end() && found->second.index != MemoEntry::unwritten) return atoms_.get(found->second.index);
  }
  write_node(cell, is_tracked);
}

void Pickler::write_node(Cell node, bool is_tracked) {
  switch (node.tag()) {
    case Tag::tuple: return plan_tuple(node, is_tracked);
    case Tag::frozenset: return plan_set(node, is_tracked);
    case Tag::object: return plan_object(node, is_tracked);
    case Tag::persistent: return plan_persistent(node, is_tracked);
    case Tag::set:
      if (protocol_ < 4) return plan_set(node, is_tracked);
      [[fallthrough]];
    case Tag::list:
    case Tag::dict:
      write_empty(node);
      plan_content(node);
      break;
    case Tag::big_int: atoms_.big_integer(node); break;
    case Tag::bytearray: write_bytearray(node); break;
    case Tag::global: atoms_.global(node.node<GlobalNode>()); break;
    case Tag::complex:
      write_call("builtins", "complex", 2, [&] {
        atoms_.floating(node.node<ComplexNode>().real);
        atoms_.floating(node.node<ComplexNode>().imag);
      });
      break;
    default: write_string(node); break;
  }
  if (is_tracked) memoize(node);
}

void Pickler::write_values(Step step) {
  while (step.count > 0) {
    const Cell item = *step.items++;
    const Cell* value = step.values != nullptr ? step.values++ : nullptr;
    --step.count;
    const bool is_item_nested = survey_.replaced(item).is_compound();
    const bool is_nested = is_item_nested || (value != nullptr && survey_.replaced(*value).is_compound());
    if (is_nested && step.count > 0) steps_.push(step);
    if (value != nullptr && is_item_nested) plan(*std::exchange(value, nullptr));
    write(item);
    if (value != nullptr) write(*value);
    if (is_nested) return;
  }
}

void Pickler::write_batch(Step step) {
  constexpr std::uint32_t batch_size = 1000;
  const std::uint32_t count = protocol_ == 0 ? 1 : std::min(step.count, batch_size);
  plan(Action::batches, {step.items + count, step.count - count},
       step.values != nullptr ? step.values + count : nullptr, step.op);
  if (count == 1 && step.op != Op::additems) {
    plan(step.op == Op::appends ? Op::append : Op::setitem);
  } else {
    output_.op(Op::mark);
    plan(step.op);
  }
  step.action = Action::values;
  step.count = count;
  write_values(step);
}

std::uint64_t Pickler::memoize_last() {
  atoms_.put(memo_size_);
  return memo_size_++;
}

void Pickler::memoize(Cell node) { memo_[node.address()].index = memoize_last(); }

// Values that hold no others.

void Pickler::write_string(Cell string) {
  if (string.node<StringNode>().origin() != Origin::python3) {
    return atoms_.python2_string(chars_of(*value_of(string).python2_bytes()));
  }
  if (string.is(Tag::str)) return atoms_.str(text_of(string));
  if (!write_out_of_band(string)) write_bytes(text_of(string));
}

void Pickler::write_bytes(std::string_view content) {
  if (protocol_ >= 3) return atoms_.bytes(content);
  if (content.empty()) return write_call("builtins", "bytes", 0, [] {});
  write_call("_codecs", "encode", 2, [&] {
    atoms_.latin1_str(content);
    atoms_.str("latin1");
  });
}

void Pickler::write_bytearray(Cell array) {
  const std::string_view content = text_of(array);
  if (write_out_of_band(array)) return;
  if (protocol_ >= 5) return output_.counted<std::uint64_t>(Op::bytearray8, content);
  write_call("builtins", "bytearray", content.empty() ? 0 : 1, [&] {
    if (!content.empty()) write_bytes(content);
  });
}

bool Pickler::write_out_of_band(Cell buffer) {
  if (!options_.in_band) return false;
  if (guarded(ErrorCode::hook_failed, "in_band", [&] { return options_.in_band(value_of(buffer)); })) return false;
  output_.op(Op::next_buffer);
  if (buffer.is(Tag::bytes)) output_.op(Op::readonly_buffer);
  return true;
}

/// A global that only the spelling of something else needs.
void Pickler::write_helper(std::string_view module, std::string_view name) {
  for (const auto& [known, index] : helpers_) {
    if (known == name) return atoms_.get(index);
  }
  atoms_.global(module, name);
  helpers_.emplace_back(name, memoize_last());
}

template <class WriteArguments>
void Pickler::write_call(std::string_view module, std::string_view name, std::size_t count,
                         WriteArguments write_arguments) {
  write_helper(module, name);
  const bool needs_mark = protocol_ == 0 || (protocol_ == 1 && count > 0);
  if (needs_mark) output_.op(Op::mark);
  write_arguments();
  output_.op(needs_mark ? Op::tuple : count == 0 ? Op::empty_tuple : tuple_op(count));
  output_.op(Op::reduce);
}

// What is written for its effect alone, and then dropped.

void Pickler::write_sequel(const Step& step) {
  plan(Action::sequel, {step.items + 1, step.count - 1});
  if (step.items[0].is(Tag::tuple)) {
    const LateEntries late(step.items[0]);
    return write_late(late.dict, late.end);
  }
  plan(Op::pop);
  write(step.items[0]);
}

/// Fills a container up to `end`, if it can be now. What is left goes in at the very end.
void Pickler::write_late(Cell container, std::uint32_t end) {
  const auto place = places_in_unfinished_.find(container.address());
  if (place == places_in_unfinished_.end()) return;
  Unfinished& unfinished = unfinished_[place->second];
  end = std::min(end, container.node<SequenceNode>().size);
  if (unfinished.is_being_filled || unfinished.written >= end) return;

  unfinished.is_being_filled = true;
  atoms_.get(memo_.at(container.address()).index);
  if (!options_.without_pop) plan(Op::pop);
  steps_.push({.action = Action::filled, .cell = container});
  plan_part(container, std::exchange(unfinished.written, end), end);
}

void Pickler::write_pop() {
  if (options_.without_pop) {
    fail(ErrorCode::unsupported, "a cycle through an object, or a call whose result is dropped, needs POP");
  }
  output_.op(Op::pop);
}

void Pickler::finish_containers() {
  // NOLINTNEXTLINE(modernize-loop-convert): filling one container can add others
  for (std::size_t i = 0; i < unfinished_.size(); ++i) {
    write_late(unfinished_[i].container, UINT32_MAX);
    take_steps();
  }
  if (options_.without_pop && !unfinished_.empty()) write(root_);
}

// Containers and objects. Steps are planned last one first.

void Pickler::write_empty(Cell container) {
  if (container.is(Tag::set)) return output_.op(Op::empty_set);
  const bool is_list = container.is(Tag::list);
  if (!is_list && container.node<TableNode>().is_ordered()) return write_call("collections", "OrderedDict", 0, [] {});
  if (protocol_ >= 1) return output_.op(is_list ? Op::empty_list : Op::empty_dict);
  output_.op(Op::mark);
  output_.op(is_list ? Op::list : Op::dict);
}

/// What goes into a container or object once it exists.
void Pickler::plan_content(Cell container) {
  const auto plan_states = [&](const Cell& last, const SequenceNode& earlier) {
    if (!last.is(Tag::absent)) plan(Action::build, {&last, 1});
    plan(Action::build, earlier.cells());
  };
  if (container.is(Tag::list)) return plan_early_part(container);
  if (container.is(Tag::set)) return plan(Action::batches, items_of(container), nullptr, Op::additems);
  if (container.is(Tag::dict)) {
    const auto& dict = container.node<TableNode>();
    if (dict.is_ordered()) plan_states(dict.extra->state, dict.extra->earlier_states);
    return plan_early_part(container);
  }

  const auto& object = container.node<ObjectNode>();
  const ObjectExtra& extra = extra_of(object);
  plan(Action::sequel, sequel_of(object).steps.cells());
  plan_states(object.state, extra.earlier_states);
  if (object.extra == nullptr) return;
  if (extra.items_were_added && protocol_ < 4) {
    atoms_.fail_needs_protocol(4, "adding members to a " + describe(value_of(container)));
  }
  const std::size_t given_items = builtin_of(extra.base) == Builtin::list ? extra.from_base : 0;
  const std::size_t given_entries = extra.from_base - given_items;
  plan(Action::batches, extra.entries.cells().subspan(given_entries), extra.entries.values + given_entries,
       Op::setitems);
  plan(Action::batches, extra.items.cells().subspan(given_items), nullptr,
       extra.items_were_added ? Op::additems : Op::appends);
}

/// As much of a list or dict as goes in right after it is made.
void Pickler::plan_early_part(Cell container) {
  // Left empty for now, it cannot lead back to a tuple that is still open, whose first attempt would need POP.
  const bool waits =
      options_.without_pop && open_constructions_ > 0 && open_readers_ == 0 && survey_.leads_to_cycle(container);
  const std::uint32_t size = waits ? 0 : survey_.early_size(container);
  if (size < container.node<SequenceNode>().size) {
    places_in_unfinished_.emplace(container.address(), unfinished_.size());
    unfinished_.push_back({container, size, true});
    steps_.push({.action = Action::filled, .cell = container});
  }
  plan_part(container, 0, size);
}

void Pickler::plan_part(Cell container, std::uint32_t begin, std::uint32_t end) {
  if (begin == end) return;
  const Cells items = items_of(container).subspan(begin, end - begin);
  if (container.is(Tag::list)) return plan(Action::batches, items, nullptr, Op::appends);
  plan(Action::batches, items, container.node<TableNode>().values + begin, Op::setitems);
}

/// A list or dict that is no node of the graph, but an argument in the spelling of one.
void Pickler::plan_literal(Op code, Cells items, const Cell* values) {
  plan(code);
  plan(Action::values, items, values);
  plan(Op::mark);
}

void Pickler::plan_construction(Step step) {
  step.action = Action::construct;
  if (!step.cell.is(Tag::tuple)) ++open_readers_;
  if (step.is_tracked) {
    ++open_constructions_;
    const std::uint64_t earlier = std::exchange(memo_[step.cell.address()].memo_size_at_attempt, memo_size_);
    // A second attempt can only end if something on the way round has come to exist since the first. It would find
    // a `partial` that has no arguments yet.
    if (earlier == memo_size_ ||
        (earlier != MemoEntry::unwritten && Respelling::is_made_by_partial(step.cell, scratch_))) {
      const std::string what = describe(value_of(step.cell)) + " that is needed for its own construction";
      if (protocol_ < 4) atoms_.fail_needs_protocol(4, "a " + what);
      fail(ErrorCode::unsupported, "no protocol can express a {}", what);
    }
  }
  steps_.push(step);
  if (step.has_mark) output_.op(Op::mark);
}

void Pickler::construct(const Step& step) {
  if (!step.cell.is(Tag::tuple)) --open_readers_;
  if (step.is_tracked) {
    --open_constructions_;
    if (const std::uint64_t index = memo_.at(step.cell.address()).index; index != MemoEntry::unwritten) {
      const bool pops_at_once = step.has_mark && protocol_ >= 1 && !options_.without_pop;
      if (pops_at_once) output_.op(Op::pop_mark);
      for (std::size_t i = 0; !pops_at_once && i < step.count + (step.has_mark ? 1 : 0); ++i) write_pop();
      return atoms_.get(index);
    }
  }
  output_.op(step.op);
  if (step.is_tracked) memoize(step.cell);
  if (step.cell.is_any<Tag::object, Tag::persistent>()) plan_content(step.cell);
}

void Pickler::plan_tuple(Cell tuple, bool is_tracked) {
  const Cells items = items_of(tuple);
  if (items.empty() && protocol_ >= 1) return output_.op(Op::empty_tuple);
  const bool has_mark = protocol_ < 2 || items.size() > 3;
  plan_construction({.action = Action::construct,
                     .op = has_mark ? Op::tuple : tuple_op(items.size()),
                     .has_mark = has_mark,
                     .is_tracked = is_tracked,
                     .count = static_cast<std::uint32_t>(items.size()),
                     .cell = tuple});
  plan(Action::values, items);
}

void Pickler::plan_set(Cell set, bool is_tracked) {
  const bool is_call = protocol_ < 4;
  if (is_call) write_helper("builtins", set.is(Tag::set) ? "set" : "frozenset");
  plan_construction({.action = Action::construct,
                     .op = is_call ? Op::reduce : Op::frozenset,
                     .has_mark = !is_call,
                     .is_tracked = is_tracked,
                     .count = 2,
                     .cell = set});
  if (!is_call) return plan(Action::values, items_of(set));
  plan(Op::tuple);
  output_.op(Op::mark);
  if (protocol_ == 0) return plan_literal(Op::list, items_of(set));
  // Not LIST, which PyTorch's restricted unpickler lacks.
  output_.op(Op::empty_list);
  plan(Action::batches, items_of(set), nullptr, Op::appends);
}

void Pickler::plan_persistent(Cell persistent, bool is_tracked) {
  const Cell id = persistent.node<ObjectNode>().callee;
  if (protocol_ >= 1) {
    plan_construction(
        {.action = Action::construct, .op = Op::binpersid, .is_tracked = is_tracked, .count = 1, .cell = persistent});
    return plan(id);
  }
  atoms_.persistent_line(survey_.replaced(id));
  if (is_tracked) memoize(persistent);
  plan_content(persistent);
}

void Pickler::plan_object(Cell object, bool is_tracked) {
  const auto& node = object.node<ObjectNode>();
  if (node.is_old_style && (protocol_ >= 1 || survey_.replaced(node.callee).is(Tag::global))) {
    return plan_old_style(object, is_tracked);
  }
  const ObjectExtra& extra = extra_of(node);
  const bool has_kwargs = !extra.kwargs.is(Tag::absent);
  if (has_kwargs && protocol_ < 4) {
    atoms_.fail_needs_respelling("the keyword arguments of a " + describe(value_of(object)));
  }
  const bool has_base = !extra.base.is(Tag::absent);
  const bool is_newobj =
      node.via == Via::create && !has_base && protocol_ >= 2 && node.callee.is_any<Tag::global, Tag::object>();
  const bool is_direct = node.via == Via::call || is_newobj || has_kwargs;
  if (!is_direct) write_helper("copyreg", has_base ? "_reconstructor" : "__newobj__");

  plan_construction({.action = Action::construct,
                     .op = has_kwargs  ? Op::newobj_ex
                           : is_newobj ? Op::newobj
                                       : Op::reduce,
                     .is_tracked = is_tracked,
                     .count = has_kwargs ? 3U : 2U,
                     .cell = object});
  if (is_direct) {
    // Spelled out each time: from the memo, a cycle would find the dict before it is full.
    if (has_kwargs) plan_literal(Op::dict, items_of(extra.kwargs), extra.kwargs.node<TableNode>().values);
    plan(node.args);
  } else {
    output_.op(Op::mark);
    plan(Op::tuple);
    has_base ? plan_from_base(node) : plan(Action::values, items_of(node.args));
  }
  plan(node.callee);
}

/// Python 2 can make an instance of an old-style class without calling it only by these opcodes.
void Pickler::plan_old_style(Cell object, bool is_tracked) {
  const Cell type = object.node<ObjectNode>().callee;
  if (protocol_ >= 1) {
    plan_construction({.action = Action::construct,
                       .op = Op::obj,
                       .has_mark = true,
                       .is_tracked = is_tracked,
                       .count = 1,
                       .cell = object});
    return plan(type);
  }
  output_.op(Op::mark);
  atoms_.instance_lines(survey_.replaced(type).node<GlobalNode>());
  if (is_tracked) memoize(object);
  plan_content(object);
}

/// The last two arguments of `copyreg._reconstructor`.
void Pickler::plan_from_base(const ObjectNode& object) {
  const ObjectExtra& extra = *object.extra;
  const Builtin base = builtin_of(extra.base);
  if (base == Builtin::list) {
    plan_literal(Op::list, extra.items.cells().first(extra.from_base));
  } else if (base == Builtin::dict) {
    plan_literal(Op::dict, extra.entries.cells().first(extra.from_base), extra.entries.values);
  } else {
    plan(base == Builtin::object ? Cell::none() : items_of(object.args)[0]);
  }
  plan(extra.base);
}

}  // namespace brine::detail
