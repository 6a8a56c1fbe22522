#pragma once

#include <brine/builder.hpp>

#include <functional>
#include <iosfwd>
#include <optional>
#include <string>

namespace brine {

struct DumpOptions {
  /// 0 to 5. Python 3.4 and later read 4; Python 2 reads up to 2.
  int protocol = 4;
  /// Asked once about each object and persistent id. A value that it returns is written in its place, wherever that
  /// occurs: another object, or `Builder::persistent(id)` for Python's `persistent_id`. The builder is a scratch one
  /// that also accepts the values being written.
  std::function<std::optional<Value>(Value, Builder&)> replace{};
  /// Python's `buffer_callback`, for protocol 5. It is asked about each bytes or bytearray value, and returns true to
  /// keep it in the pickle, or false if the caller carries it out of band. The reader needs those in the same order.
  std::function<bool(Value)> in_band{};
  /// Only `output`, `memory` and `integer_digits` apply.
  Limits limits{};
  /// A document whose `calls` are written too, before and after the root as they were made.
  const Document* document = nullptr;
  /// Spells what an old protocol has no opcode for as CPython does: below 4, a nested class by `getattr` and keyword
  /// arguments by `functools.partial`; below 3, an `array.array` as a list, for Python 2. Python then makes the same
  /// objects, but by other calls, so the graph is not the same.
  bool respell = false;
  /// Never writes POP, which `torch.load(weights_only=True)` lacks. A list or dict that leads back to a tuple around it
  /// is then filled last, and stays on Python's stack under the result.
  bool without_pop = false;
  /// Told in a sentence of each class that is written as another. Below protocol 3, as in CPython, an exception class
  /// that Python 2 lacks becomes its base: `FileNotFoundError` is written as `OSError`.
  std::function<void(std::string_view)> note{};
};

/// Writes a pickle that gives an equal graph, with the same sharing. The same graph always gives the same bytes.
/// What the protocol cannot express is `ErrorCode::unsupported`.
[[nodiscard]] std::string dump(Value root, const DumpOptions& options = {});
void dump(Value root, const Writer& output, const DumpOptions& options = {});
void dump(Value root, std::ostream& output, const DumpOptions& options = {});

}  // namespace brine
