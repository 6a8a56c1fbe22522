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
  /// No `Memo` was given, this pickle would read differently with a shared one, and nothing shows that it has none.
  /// Set for the first such pickle, among those in the first MiB.
  bool is_memo_in_doubt = false;
};

/// Calls `visit` for each pickle up to the end of `input`. A separate pickle's memory is freed after its visit.
///
/// The limits hold for all the loads together. For the same of what `visit` does, give its calls and `options` one
/// `Limits::total`.
///
/// With no `memo` given, it is shared if some pickle refers to an entry that it did not make itself. From protocol 4
/// on, such a reference can look like one to the pickle's own entry, so pass `Memo::shared` if you know.
void load_each(Buffer input, const std::function<void(const Pickle&)>& visit, std::optional<Memo> memo = {},
               const LoadOptions& options = {});

/// The same for a stream, which may be read ahead. Each pickle is visited as soon as it has arrived.
///
/// A stream can show that its memo is shared only within its first 64 MiB. Hooks then see the earlier pickles again.
/// If that changes one which was already visited, it is an error.
void load_each(const Reader& input, const std::function<void(const Pickle&)>& visit, std::optional<Memo> memo = {},
               const LoadOptions& options = {});

}  // namespace brine
