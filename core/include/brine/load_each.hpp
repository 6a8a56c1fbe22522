#pragma once

// Pickles that lie back to back, one at a time: a log, a dump of a queue, a pipe.

#include <brine/load.hpp>

namespace brine {

/// One pickle among several. All of it is valid only during the call that receives it.
struct Pickle {
  std::uint64_t offset;  ///< Where it starts in the input.
  ByteSpan bytes;
  /// With a shared memo, its `globals` are those of all pickles so far, and it may hold values of the earlier ones.
  const Document& document;
  Memo memo;
  /// True if brine had to guess: no `Memo` was given, this pickle would read differently with a shared one, and nothing
  /// shows that the pickles are separate. It is set only for the first such pickle, and only within the first MiB.
  bool is_memo_in_doubt = false;
};

/// Calls `visit` for each pickle up to the end of `input`. Unless the memo is shared, a pickle's memory is freed after
/// its visit.
///
/// The limits hold for all the loads together. To include what `visit` does, give its calls and `options` the same
/// `Limits::total`.
///
/// The memo is the table through which a pickle refers to its earlier values. If you give no `memo`, brine takes it to
/// be shared once a pickle refers to an entry that it did not make itself. From protocol 4 on, such a reference can
/// look like one to the pickle's own entry, so pass `Memo::shared` if you know.
void load_each(Buffer input, const std::function<void(const Pickle&)>& visit, std::optional<Memo> memo = {},
               const LoadOptions& options = {});

/// The same for a stream, which may be read ahead. Each pickle is visited as soon as it has arrived.
///
/// brine can discover that the memo is shared only within the first 64 MiB. It then loads the earlier pickles again, so
/// hooks see them twice. If that changes a pickle that was already visited, it is an error.
void load_each(const Reader& input, const std::function<void(const Pickle&)>& visit, std::optional<Memo> memo = {},
               const LoadOptions& options = {});

}  // namespace brine
