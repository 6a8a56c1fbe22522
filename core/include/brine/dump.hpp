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
  /// Called once for each object and persistent id. If it returns a value, that is written in place of the original,
  /// wherever the original occurs. Return `Builder::persistent(id)` to do what Python's `persistent_id` does. The
  /// builder is a temporary one, which also accepts the values that are being written.
  std::function<std::optional<Value>(Value, Builder&)> replace{};
  /// Python's `buffer_callback`, for protocol 5. It is asked about each bytes or bytearray value, and returns true to
  /// keep it in the pickle, or false if the caller carries it out of band. The reader needs those in the same order.
  std::function<bool(Value)> in_band{};
  /// Only `output`, `memory` and `integer_digits` apply.
  Limits limits{};
  /// If this is set, that document's `calls()` are written too, before or after the root as they were in its pickle.
  const Document* document = nullptr;
  /// Lets an old protocol express what it has no opcode for, in the way that CPython does. Below protocol 4, a nested
  /// class is reached through `getattr`, and keyword arguments go through `functools.partial`. Below 3, an
  /// `array.array` is made from a list, for Python 2. Python makes the same objects from that, but a load with brine
  /// shows other calls than the original had.
  bool respell = false;
  /// For brine's own use. It avoids the POP opcode, which `torch.load(weights_only=True)` does not support. A list or
  /// dict that refers back to a tuple around it is then filled last, and is left on Python's stack under the result.
  bool without_pop = false;
  /// Called with a sentence for each class that is written as another. Below protocol 3, as in CPython, an exception
  /// class that Python 2 lacks becomes its base class: `FileNotFoundError` is written as `OSError`.
  std::function<void(std::string_view)> note{};
};

/// Writes a pickle that gives an equal graph, with the same sharing. The same graph always gives the same bytes.
/// What the protocol cannot express is `ErrorCode::unsupported`.
[[nodiscard]] std::string dump(Value root, const DumpOptions& options = {});
void dump(Value root, const Writer& output, const DumpOptions& options = {});
void dump(Value root, std::ostream& output, const DumpOptions& options = {});

}  // namespace brine
