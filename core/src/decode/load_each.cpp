#include "decode/hints.hpp"
#include "decode/loading.hpp"
#include "decode/memo_signs.hpp"
#include "decode/tape.hpp"

#include <brine/internal/entry_point.hpp>
#include <brine/load_each.hpp>

#include <type_traits>

namespace brine::detail {
namespace {

using VisitPickle = std::function<void(const Pickle&)>;

/// A buffer, with the members of a `Tape`.
struct WholeInput {
  [[nodiscard]] std::uint64_t size() const noexcept { return buffer.size(); }
  [[nodiscard]] bool ends_at(std::uint64_t offset) const noexcept { return offset == size(); }
  [[nodiscard]] std::string_view from(std::uint64_t offset) const { return chars_of(between(offset, size())); }
  [[nodiscard]] ByteSpan between(std::uint64_t begin, std::uint64_t end) const {
    return buffer.bytes().subspan(begin, end - begin);
  }
  void forget_before(std::uint64_t /*offset*/) const noexcept {}

  Buffer buffer;
};

/// The pickles of a `WholeInput` or a `Tape`.
template <class Bytes>
class PickleSequence {
 public:
  PickleSequence(Bytes& bytes, const LoadOptions& options, Budget& budget) noexcept
      : bytes_(bytes), options_(options), budget_(budget) {}

  void visit_all(const VisitPickle& visit, std::optional<Memo> memo) {
    if (memo == Memo::shared) return visit_shared(visit, 0);
    MemoDoubt doubt;
    const auto visit_doubting = [&](Pickle pickle) {
      pickle.is_memo_in_doubt = !memo && doubt.arises_at(pickle.bytes);
      visit(pickle);
    };
    if (const std::optional<std::uint64_t> stop = visit_separate(visit_doubting, !memo)) visit_shared(visit, *stop);
  }

  /// Stops at a pickle that needs the memo of earlier ones, if it `may_stop` there, and returns its offset.
  std::optional<std::uint64_t> visit_separate(const VisitPickle& visit, bool may_stop) {
    constexpr std::uint64_t most_to_keep = std::is_same_v<Bytes, Tape> ? 64U << 20U : UINT64_MAX;
    for (std::uint64_t offset = 0; !bytes_.ends_at(offset);) {
      may_stop = may_stop && offset <= most_to_keep;
      if (!may_stop) bytes_.forget_before(offset);
      const std::optional<std::uint64_t> size = visit_one(offset, visit, may_stop && offset > 0);
      if (!size) return offset;
      offset += *size;
    }
    return std::nullopt;
  }

 private:
  /// Gives back to the budget the memory of a graph, once that is gone, and tells how much it was.
  class Refund {
   public:
    Refund(Account& memory, std::uint64_t& freed) noexcept : memory_(memory), freed_(freed), before_(memory.spent()) {}
    Refund(const Refund&) = delete;
    Refund& operator=(const Refund&) = delete;
    ~Refund() {
      freed_ = memory_.spent() - before_;
      memory_.refund(freed_);
    }

   private:
    Account& memory_;
    std::uint64_t& freed_;
    std::uint64_t before_;
  };

  /// Returns the pickle's size.
  std::optional<std::uint64_t> visit_one(std::uint64_t offset, const VisitPickle& visit, bool may_stop) {
    // It is `memory` that bounds the time of one load, so what was given back counts as work.
    budget_.work().spend(price::streamed_pickle + freed_);
    const Refund refund(budget_.memory(), freed_);
    Loading loading(bytes_.from(offset), options_, budget_);
    loading.graph.input_size += offset;  // what the earlier pickles have spent counts too
    keep_input(loading);
    std::optional<Document> document;
    try {
      document = loading.finish(loading.unpickler.run());
    } catch (const Error& error) {
      if (may_stop && loading.unpickler.has_missed_in_memo()) return std::nullopt;
      Location where = error.location();
      if (where.offset) *where.offset += offset;
      throw with_hint(Error(error.code(), error.message(), where), bytes_.between(offset, bytes_.size()));
    }
    visit({offset, bytes_.between(offset, offset + document->bytes_read()), *document, Memo::separate});
    return document->bytes_read();
  }

  /// The pickles before `first` have been visited already, as separate ones.
  void visit_shared(const VisitPickle& visit, std::uint64_t first) {
    Loading loading(bytes_.from(0), options_, budget_);
    keep_input(loading);
    for (std::uint64_t offset = 0; !bytes_.ends_at(offset); offset = loading.input.offset()) {
      budget_.work().spend(price::streamed_pickle);
      bytes_.forget_before(offset);
      loading.graph.memory()->calls = {};
      const Cell root = loading.unpickler.run();
      loading.complete(root);
      const ByteSpan pickle = bytes_.between(offset, loading.input.offset());
      if (offset >= first) {
        const Document document = loading.graph.lend(root, pickle.size(), loading.unpickler.protocol());
        visit({offset, pickle, document, Memo::shared});
      } else if (offset > 0 && depends_on_memo_size(pickle)) {
        throw Error(ErrorCode::malformed,
                    "these pickles turn out to share a memo, so this one was read wrongly; read them all again with a "
                    "shared memo (--shared-memo)",
                    {.offset = offset});
      }
    }
  }

  void keep_input([[maybe_unused]] Loading& loading) const {
    if constexpr (std::is_same_v<Bytes, WholeInput>) loading.graph.memory()->input = bytes_.buffer;
  }

  Bytes& bytes_;
  const LoadOptions& options_;
  Budget& budget_;
  std::uint64_t freed_ = 0;
};

/// Finds out by a load that runs none of the caller's hooks. If that fails, the real one has the last word.
bool needs_shared_memo(WholeInput& input, const LoadOptions& options, Budget& budget) {
  const LoadOptions plain{.buffers = options.buffers, .dialect = options.dialect};
  try {
    return PickleSequence(input, plain, budget).visit_separate([](const Pickle&) {}, true).has_value();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace
}  // namespace brine::detail

void brine::load_each(Buffer input, const std::function<void(const Pickle&)>& visit, std::optional<Memo> memo,
                      const LoadOptions& options) {
  detail::WholeInput whole{std::move(input)};
  detail::Budget budget = detail::EntryPoint::budget(options.limits, whole.size());
  if (!memo && needs_shared_memo(whole, options, budget)) memo = Memo::shared;
  detail::PickleSequence(whole, options, budget).visit_all(visit, memo);
}

void brine::load_each(const Reader& input, const std::function<void(const Pickle&)>& visit, std::optional<Memo> memo,
                      const LoadOptions& options) {
  detail::Tape tape(input);
  detail::Budget budget = detail::EntryPoint::budget(options.limits, [&tape] { return tape.size(); });
  detail::PickleSequence(tape, options, budget).visit_all(visit, memo);
}
