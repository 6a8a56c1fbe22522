#pragma once

#include <brine/buffer.hpp>
#include <brine/value.hpp>

#include <cstdint>
#include <memory>
#include <string_view>

namespace brine {

/// Writes one pickle of protocol 4 while you go through your data, which is several times as fast as building a graph
/// and dumping it. It writes a tree: for sharing, cycles or another protocol, use `Builder` and `dump`.
///
/// Add one value, which may be a container that you open, fill and close, and then call `finish`. Once a call has
/// failed, all later ones fail too.
class PickleWriter {
 public:
  explicit PickleWriter(Writer output);
  PickleWriter(const PickleWriter&) = delete;
  PickleWriter& operator=(const PickleWriter&) = delete;
  ~PickleWriter();

  /// A number, or any value of a document or builder, which must outlive this writer and no longer change. What two
  /// such values share may be written twice.
  void add(const Value& value);
  /// `utf8` may hold surrogates but must otherwise be valid.
  void add_str(std::string_view utf8);
  void add_bytes(ByteSpan data);

  /// Starts a tuple, list or dict. A dict takes keys and values in turn. A key cannot be opened: add it as a `Value`.
  void open(Kind kind);
  /// Ends the container that was opened last. Two keys that are equal in Python are `ErrorCode::out_of_range`.
  void close();

  /// Ends the pickle, and passes on the bytes that are still held back.
  void finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace brine
