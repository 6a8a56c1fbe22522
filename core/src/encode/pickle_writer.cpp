#include "encode/pickler.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/internal/describe.hpp>
#include <brine/internal/entry_point.hpp>
#include <brine/internal/utf8.hpp>
#include <brine/pickle_writer.hpp>

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

namespace brine {

using detail::Cell;
using detail::Op;
using detail::Tag;

class PickleWriter::State {
 public:
  explicit State(Writer output) : output_(std::move(output)) { open_.push({}); }

  /// A step that fails may have written a part of itself, so nothing can follow it.
  template <class Step>
  BRINE_ALWAYS_INLINE void take(Step step) {
    if (!std::exchange(is_usable_, false)) refuse("this writer has failed or is finished");
    step();
    is_usable_ = !is_finished_;
  }

  BRINE_ALWAYS_INLINE void add(const Value& value) {
    if (begin_item()) note_key(value);
    if (const auto integer = value.get_if<std::int64_t>()) return pickler_.atoms().integer(*integer);
    if (const auto real = value.get_if<double>()) return pickler_.atoms().floating(*real);
    if (const auto truth = value.get_if<bool>()) return pickler_.atoms().boolean(*truth);
    value.is_none() ? pickler_.output().op(Op::none) : pickler_.write_part(value);
  }

  BRINE_ALWAYS_INLINE void add_str(std::string_view utf8) { begin_item() ? add_name(utf8) : write_str(utf8); }

  void add_bytes(std::string_view data) {
    detail::Graph& scratch = pickler_.scratch();
    if (begin_item()) keys_.push(scratch.string(Tag::bytes, scratch.arena().copy(data)));
    pickler_.atoms().bytes(data);
  }

  BRINE_ALWAYS_INLINE void open(Kind kind) {
    if (kind != Kind::tuple && kind != Kind::list && kind != Kind::dict) refuse("only a tuple, list or dict opens");
    if (begin_item()) refuse("a key cannot be opened; make it with a builder");
    open_.push({.kind = kind, .first_key = keys_.size()});
    if (kind != Kind::tuple) pickler_.output().op(kind == Kind::list ? Op::empty_list : Op::empty_dict);
  }

  BRINE_ALWAYS_INLINE void close() {
    if (open_.size() == 1) refuse("nothing is open");
    if (inner().kind == Kind::dict) check_keys();
    if (inner().count != 0) {
      pickler_.output().op(closing_op());
    } else if (inner().kind == Kind::tuple) {
      pickler_.output().op(Op::empty_tuple);
    }
    open_.truncate(open_.size() - 1);
  }

  void finish() {
    if (open_.size() != 1) refuse("a container is still open");
    if (inner().count == 0) refuse("a pickle needs a value");
    pickler_.end();
    is_finished_ = true;
  }

 private:
  struct Container {
    Kind kind = Kind::none;  // of the pickle itself, which holds one value
    std::uint64_t count = 0;
    std::size_t first_key = 0;
  };

  /// A str that has been a key.
  struct Name {
    std::string_view text;
    Cell cell;
    std::uint64_t memo_index;
    Name* next;  // the one that followed it last time
  };

  [[noreturn]] static void refuse(std::string_view why) { detail::fail(ErrorCode::invalid_argument, "{}", why); }

  [[nodiscard]] Container& inner() noexcept { return open_.top(); }

  [[nodiscard]] Op closing_op() noexcept {
    return inner().kind == Kind::tuple ? Op::tuple : inner().kind == Kind::list ? Op::appends : Op::setitems;
  }

  /// Returns whether the item is a key.
  BRINE_ALWAYS_INLINE bool begin_item() {
    constexpr std::uint64_t batch_size = 1024;  // keeps the reader's stack small
    if (inner().count % batch_size == 0 || inner().kind == Kind::none) begin_batch();
    return inner().count++ % 2 == 0 && inner().kind == Kind::dict;
  }

  void begin_batch() {
    if (inner().kind == Kind::none) {
      if (inner().count != 0) refuse("a pickle holds one value");
    } else if (inner().count == 0) {
      pickler_.output().op(Op::mark);
    } else if (inner().kind != Kind::tuple) {
      pickler_.output().op(closing_op());
      pickler_.output().op(Op::mark);
    }
  }

  BRINE_NEVER_INLINE void note_key(const Value& key) { keys_.push(pickler_.scratch().cell(key)); }

  /// Records repeat their keys, mostly in the same order, so recent ones are fetched from the memo.
  BRINE_ALWAYS_INLINE void add_name(std::string_view utf8) {
    Name* name = last_name_->next;
    if (name != nullptr && name->text == utf8) {
      pickler_.atoms().get(name->memo_index);
    } else {
      name = last_name_->next = write_unexpected_name(utf8);
    }
    keys_.push(name->cell);
    last_name_ = name;
  }

  BRINE_NEVER_INLINE Name* write_unexpected_name(std::string_view utf8) {
    Name*& name = names_[std::hash<std::string_view>()(utf8) % names_.size()];
    if (name != nullptr && name->text == utf8) {
      pickler_.atoms().get(name->memo_index);
    } else {
      write_str(utf8);
      detail::Graph& scratch = pickler_.scratch();
      const std::string_view kept = scratch.arena().copy(utf8);
      name = scratch.arena().make<Name>(kept, scratch.string(Tag::str, kept), pickler_.memoize_last(), nullptr);
    }
    return name;
  }

  BRINE_ALWAYS_INLINE void write_str(std::string_view utf8) {
    if (!is_utf8(utf8, detail::Surrogates::allow)) refuse("a str must be valid UTF-8; use bytes for other data");
    pickler_.atoms().str(utf8);
  }

  /// Python would keep one of two equal keys without a word.
  void check_keys() {
    if (inner().count % 2 != 0) refuse("the last key has no value");
    const detail::Cells keys = keys_.from(inner().first_key);
    if (keys.empty()) return;
    detail::Cells& checked = checked_keys_[keys[0].bits() * 0x9E3779B97F4A7C15U >> 60U];
    if (!std::ranges::equal(keys, checked)) {
      checked = items_of(pickler_.scratch().set(Tag::set, keys));
      if (checked.size() != keys.size()) {
        const Cell repeated = *std::ranges::mismatch(keys, checked).in1;
        detail::fail(ErrorCode::out_of_range, "the key {} equals an earlier one in Python",
                     detail::describe(value_of(repeated)));
      }
    }
    keys_.truncate(inner().first_key);
  }

  Writer output_;
  DumpOptions options_;
  // Nothing here can multiply what the caller gives.
  detail::Budget budget_ = detail::EntryPoint::budget(Limits::unlimited());
  detail::Pickler pickler_{Value(), output_, options_, budget_};
  bool is_usable_ = true;
  bool is_finished_ = false;
  detail::Scratch<Container, 16> open_{budget_.memory()};
  detail::Scratch<Cell> keys_{budget_.memory()};  // of all open dicts
  std::array<detail::Cells, 16> checked_keys_;    // of recent dicts, placed by their first key
  std::array<Name*, 256> names_{};                // the latest with each hash; one that is pushed out is spelled again
  Name no_name_{};
  Name* last_name_ = &no_name_;
};

PickleWriter::PickleWriter(Writer output) : state_(std::make_unique<State>(std::move(output))) {}

PickleWriter::~PickleWriter() = default;

void PickleWriter::add(const Value& value) {
  state_->take([&] { state_->add(value); });
}

void PickleWriter::add_str(std::string_view utf8) {
  state_->take([&] { state_->add_str(utf8); });
}

void PickleWriter::add_bytes(ByteSpan data) {
  state_->take([&] { state_->add_bytes(chars_of(data)); });
}

void PickleWriter::open(Kind kind) {
  state_->take([&] { state_->open(kind); });
}

void PickleWriter::close() {
  state_->take([&] { state_->close(); });
}

void PickleWriter::finish() {
  state_->take([&] { state_->finish(); });
}

}  // namespace brine
