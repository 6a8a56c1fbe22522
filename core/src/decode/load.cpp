#include "decode/hints.hpp"
#include "decode/loading.hpp"

#include <brine/internal/load.hpp>

#include <istream>

namespace brine {
namespace {

/// Runs the next pickle of a load from a buffer.
detail::Cell run_with_hints(detail::Loading& loading) {
  const std::uint64_t start = loading.input.offset();
  try {
    return loading.unpickler.run();
  } catch (const Error& error) {
    throw detail::with_hint(error, loading.graph.memory()->input.bytes().subspan(start));
  }
}

template <class Allowed>
Document load_buffer(Buffer input, const LoadOptions& options, Allowed& allowed) {
  detail::Loading loading(chars_of(input.bytes()), options, allowed);
  loading.graph.memory()->input = std::move(input);
  return loading.finish(run_with_hints(loading));
}

}  // namespace

Document detail::load(Buffer input, const LoadOptions& options, Budget& budget) {
  return load_buffer(std::move(input), options, budget);
}

Document load(Buffer input, const LoadOptions& options) {
  return load_buffer(std::move(input), options, options.limits);
}

Document load(const Reader& input, const LoadOptions& options) {
  detail::Loading loading(input, options, options.limits);
  return loading.finish(loading.unpickler.run());
}

Document load(std::istream& input, const LoadOptions& options) {
  // A stream that failed at its end has merely run out of pickles.
  if (input.bad() || (input.fail() && !input.eof())) detail::fail(ErrorCode::io, "the stream cannot be read");
  const Reader reader = [&input](std::span<std::byte> room) -> std::size_t {
    const std::streamsize count = input.rdbuf()->sgetn(reinterpret_cast<char*>(room.data()), std::ssize(room));
    return static_cast<std::size_t>(count);
  };
  return load(reader, options);
}

Document load_all(Buffer input, Memo memo, const LoadOptions& options) {
  const std::size_t size = input.size();
  detail::Loading loading(chars_of(input.bytes()), options, options.limits);
  loading.graph.memory()->input = std::move(input);
  const detail::Cell pickles = loading.graph.list();
  while (loading.input.offset() < size) {
    loading.graph.append(pickles, std::array{run_with_hints(loading)});
    if (memo == Memo::separate) loading.unpickler.forget_memo();
  }
  return loading.finish(pickles);
}

}  // namespace brine
