#include "encode/pickler.hpp"
#include "graph/measure.hpp"

#include <brine/internal/dump.hpp>
#include <brine/internal/entry_point.hpp>

#include <algorithm>
#include <ostream>

namespace brine {
namespace {

using detail::Budget;

void check(const DumpOptions& options) {
  if (options.protocol < 0 || options.protocol > detail::highest_protocol) {
    detail::fail(ErrorCode::invalid_argument, "there is no protocol {}; use 0 to {}", options.protocol,
                 detail::highest_protocol);
  }
  if (options.in_band && options.protocol < 5) {
    detail::fail(ErrorCode::invalid_argument, "out-of-band buffers need protocol 5");
  }
}

/// `emit` takes the bytes and the budget.
template <class Emit>
void dump_on_own_budget(Value root, const DumpOptions& options, Emit emit) {
  check(options);
  Value written = root;
  std::optional<std::uint64_t> size;
  Budget budget = detail::EntryPoint::budget(options.limits, [&] {
    const bool has_calls = options.document != nullptr && !options.document->calls().empty();
    if (!size) size = std::max(detail::pickled_size(written), has_calls ? options.document->bytes_read() : 0);
    return *size;
  });
  const Writer output = [&](ByteSpan bytes) { emit(bytes, budget); };
  detail::Pickler pickler(root, output, options, budget);
  // The limits scale with what is really written, and `replace` may have given something far larger.
  written = pickler.written_root();
  size.reset();
  pickler.run();
}

}  // namespace

void detail::dump(Value root, const Writer& output, const DumpOptions& options, Budget& budget) {
  check(options);
  Pickler(root, output, options, budget).run();
}

void dump(Value root, const Writer& output, const DumpOptions& options) {
  dump_on_own_budget(root, options, [&](ByteSpan bytes, Budget&) { output(bytes); });
}

std::string dump(Value root, const DumpOptions& options) {
  std::string pickle;
  dump_on_own_budget(root, options, [&](ByteSpan bytes, Budget& budget) {
    budget.memory().spend(bytes.size());
    pickle += chars_of(bytes);
  });
  return pickle;
}

void dump(Value root, std::ostream& output, const DumpOptions& options) {
  const Writer writer = [&output](ByteSpan bytes) {
    if (!output.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush()) {
      detail::fail(ErrorCode::io, "the stream cannot be written");
    }
  };
  dump(root, writer, options);
}

}  // namespace brine
