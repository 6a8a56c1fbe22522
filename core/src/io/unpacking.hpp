#pragma once

// The content of compressed bytes: all at once, or as a source that unpacks what is asked for.

#include <brine/detail/budget.hpp>

#include <deque>
#include <functional>
#include <mutex>
#include <string>

#include "io/decoder.hpp"

namespace brine::detail {

/// Tests every checksum, in bounded memory.
void check_packed(const Packed& packed);
/// All of content whose size is known and paid for.
[[nodiscard]] Buffer unpack_whole(const Packed& packed);

/// What content of this size can cost if it is unpacked on demand. See `Decoder::work`.
[[nodiscard]] std::uint64_t most_work_to_unpack(Codec codec, std::uint64_t size) noexcept;

struct Unpacked {
  Source content;
  Source rest;  ///< What follows the last stream.
};

/// Runs through a stream once, to check it and charge for it. Large content is not kept if `may_drop` agrees on seeing
/// its start; the source then unpacks it again as it is read.
[[nodiscard]] Unpacked unpack_stream(Packed packed, Budget& budget,
                                     const std::function<bool(std::string_view start)>& may_drop);

class OpenContent;

/// Keeps what was unpacked of the few members of an archive that were read last.
class RecentContents {
 public:
  void keep(const std::shared_ptr<OpenContent>& content);

 private:
  std::mutex mutex_;
  std::deque<std::shared_ptr<OpenContent>> contents_;  // the latest first
};

/// Content whose size is known and paid for. Nothing is unpacked until it is read, and no byte is handed out before
/// the checksums have held. Errors name the member.
[[nodiscard]] Source unpack_on_demand(Packed packed, std::string member, std::shared_ptr<RecentContents> recent);

}  // namespace brine::detail
