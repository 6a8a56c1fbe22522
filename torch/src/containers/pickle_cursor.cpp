#include "containers/pickle_cursor.hpp"

#include <brine/internal/endian.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/unwrap.hpp>

namespace brine::detail {

Document PickleCursor::next_pickle(const ResolveId& resolve) {
  if (bytes_left() == 0) fail(ErrorCode::truncated, "the checkpoint is truncated: it ends where a pickle should start");
  const Buffer bytes = source_.is_in_memory() ? rest().read_all() : measure_pickle(rest(), opening_->limits()).bytes;
  try {
    Document document = opening_->load(bytes, resolve);
    position_ += document.bytes_read();
    return document;
  } catch (const Error& error) {
    Location where = error.location();
    if (where.offset) *where.offset += position_;
    throw Error(error.code(), error.message(), std::move(where));
  }
}

Source PickleCursor::take(std::uint64_t size, std::string_view subject) {
  if (size > bytes_left()) {
    throw Error(ErrorCode::truncated,
                fmt::format("the checkpoint is truncated: {} needs {} bytes, but only {} are left", subject, size,
                            bytes_left()),
                {.offset = position_});
  }
  position_ += size;
  return source_.slice(position_ - size, size);
}

std::int64_t PickleCursor::take_int64(std::string_view subject) {
  return load_little<std::int64_t>(take(sizeof(std::int64_t), subject).read_all().data());
}

}  // namespace brine::detail
