#include "decode/unpickler.hpp"

#include <istream>

namespace brine {
namespace {

/// The parts of one load, wired together.
struct Load {
  template <class Bytes>
  Load(const Bytes& bytes, const LoadOptions& options)
      : graph(options.limits, ErrorCode::malformed),
        input(bytes, graph),
        hooks(graph, options),
        unpickler(input, graph, hooks, options) {}

  Document finish(detail::Cell root) {
    hooks.reconstruct();
    return graph.finish(root, input.offset(), unpickler.protocol());
  }

  detail::Graph graph;
  detail::Input input;
  detail::Hooks hooks;
  detail::Unpickler unpickler;
};

}  // namespace

Document load(Buffer input, const LoadOptions& options) {
  Load loading(chars_of(input.bytes()), options);
  loading.graph.memory()->input = std::move(input);
  return loading.finish(loading.unpickler.run());
}

Document load(const Reader& input, const LoadOptions& options) {
  Load loading(input, options);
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
  Load loading(chars_of(input.bytes()), options);
  loading.graph.memory()->input = std::move(input);
  const detail::Cell pickles = loading.graph.list();
  while (loading.input.offset() < size) {
    loading.graph.append(pickles, std::array{loading.unpickler.run()});
    if (memo == Memo::separate) loading.unpickler.forget_memo();
  }
  return loading.finish(pickles);
}

}  // namespace brine
