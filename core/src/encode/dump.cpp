#include "encode/pickler.hpp"

#include <ostream>

namespace brine {

void dump(Value root, const Writer& output, const DumpOptions& options) {
  if (options.protocol < 0 || options.protocol > detail::highest_protocol) {
    detail::fail(ErrorCode::invalid_argument, "there is no protocol {}; use 0 to {}", options.protocol,
                 detail::highest_protocol);
  }
  if (options.in_band && options.protocol < 5) {
    detail::fail(ErrorCode::invalid_argument, "out-of-band buffers need protocol 5");
  }
  detail::Pickler(root, output, options).run();
}

std::string dump(Value root, const DumpOptions& options) {
  std::string pickle;
  dump(root, [&pickle](ByteSpan bytes) { pickle += chars_of(bytes); }, options);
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
