#pragma once

#include <brine/registry.hpp>

#include <functional>
#include <iosfwd>
#include <optional>
#include <span>

namespace brine {

/// What a Python 2 `str` becomes. `Value::python2_bytes` gives its original bytes in every case.
enum class Python2Strings {
  utf8_or_bytes,  ///< A str if it is valid UTF-8, else bytes.
  bytes,
  latin1,
  utf8,   ///< A str, or an error.
  ascii,  ///< A str, or an error: CPython's default.
};

/// For brine's own use, as is `LoadOptions::dialect`. It says which program wrote a pickle.
enum class Dialect {
  python,
  /// TorchScript, which also calls a class with one argument that is no tuple, and writes any bytes as a str. Those
  /// that are not UTF-8 read as bytes.
  torchscript,
};

/// Hooks run on the loading thread. An `Error` that one throws ends the load; so does any other exception, as
/// `ErrorCode::hook_failed`.
struct LoadOptions {
  /// The known classes. It is only used during the load.
  const Registry* classes = nullptr;
  /// Asked once about each global that `classes` lacks. With no answer, the global is unknown.
  std::function<std::optional<Reconstructor>(Global)> find_class{};
  /// Refuses classes and functions that are unknown, other than the standard data types. Without it, they are read as
  /// data.
  bool strict = false;
  /// Called at each persistent id. It returns a `Value` to take the id's place, any other C++ object to attach to the
  /// id as its native, or `Native{}` to leave the id as it is.
  std::function<Native(Value id, Builder&)> persistent_load{};
  /// Protocol 5's out-of-band buffers, in order. Each reads as a bytearray, or as bytes if it was read-only.
  std::span<const Buffer> buffers{};
  Python2Strings python2_strings = Python2Strings::utf8_or_bytes;
  Limits limits{};
  Dialect dialect = Dialect::python;
};

/// Reads the pickle at the start of `input`, which the document keeps alive and points into.
[[nodiscard]] Document load(Buffer input, const LoadOptions& options = {});

/// Reads one pickle from a stream, never seeking or reading ahead, so that the next load finds the next pickle.
/// A stream that has ended gives `ErrorCode::empty`.
[[nodiscard]] Document load(const Reader& input, const LoadOptions& options = {});
[[nodiscard]] Document load(std::istream& input, const LoadOptions& options = {});

/// Whether pickles that lie back to back can refer to each other.
enum class Memo {
  separate,  ///< Each was written by its own `pickle.dump`.
  shared,    ///< All were written by one `Pickler` object.
};

/// Reads pickles up to the end of `input`. The root is a list of them.
[[nodiscard]] Document load_all(Buffer input, Memo memo = Memo::separate, const LoadOptions& options = {});

/// One opcode, as `pickletools.genops` gives it.
struct Instruction {
  std::uint64_t offset;
  std::string_view opcode;
  /// The decoded argument, valid during the call. For GLOBAL and INST, the module and the name, with a space between.
  std::optional<Value> argument;
  std::size_t open_marks;  ///< MARKs that are open before this opcode, not counting one that it closes.
};

/// Calls `visit` for each opcode up to STOP without running any, and returns the bytes consumed. It throws at the
/// first opcode that cannot be read.
std::uint64_t disassemble(ByteSpan input, const std::function<void(const Instruction&)>& visit,
                          const Limits& limits = {});

}  // namespace brine
