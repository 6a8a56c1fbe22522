// Writing a pickle from steps, with no graph.

#include "types.hpp"

#include <brine/pickle_writer.hpp>

#include <utility>

using namespace brine;
using namespace brine::c;

struct brine_pickle_writer : PickleWriter {
  using PickleWriter::PickleWriter;

  /// A step that is refused here never reaches the C++ writer, which would go on without it.
  bool has_failed = false;
};

namespace {

void take_steps(PickleWriter& writer, std::span<const brine_value> steps, ByteSpan text) {
  const auto next_text = [&](std::uint64_t size) {
    if (size > text.size()) refuse("the steps need more text than there is");
    return std::exchange(text, text.subspan(static_cast<std::size_t>(size))).first(static_cast<std::size_t>(size));
  };
  for (const brine_value& step : steps) {
    switch (step.kind) {
      case BRINE_STEP_STR: writer.add_str(chars_of(next_text(step.as.handle))); break;
      case BRINE_STEP_BYTES: writer.add_bytes(next_text(step.as.handle)); break;
      case BRINE_STEP_TUPLE: writer.open(Kind::tuple); break;
      case BRINE_STEP_LIST: writer.open(Kind::list); break;
      case BRINE_STEP_DICT: writer.open(Kind::dict); break;
      case BRINE_STEP_CLOSE: writer.close(); break;
      case BRINE_STEP_FINISH: writer.finish(); break;
      case BRINE_KIND_NONE: writer.add(Value()); break;
      case BRINE_KIND_BOOLEAN: writer.add(step.as.integer != 0); break;
      case BRINE_KIND_INTEGER: writer.add(step.as.integer); break;
      case BRINE_KIND_FLOATING: writer.add(step.as.floating); break;
      default: writer.add(from_c(step));
    }
  }
  if (!text.empty()) refuse("the steps leave some of the text unused");
}

}  // namespace

brine_status brine_pickle_writer_new(brine_write_fn write, void* user, brine_pickle_writer** writer,
                                     brine_error** error) {
  return guard(error, [&] {
    need(writer, "writer") = nullptr;
    if (write == nullptr) refuse_null("write");
    *writer = new brine_pickle_writer(
        [write, user](ByteSpan bytes) { call_back("the writer", write, user, to_c(bytes).data, bytes.size()); });
  });
}

brine_status brine_pickle_writer_take(brine_pickle_writer* writer, const brine_value* steps, size_t count,
                                      brine_bytes text, brine_error** error) {
  return guard(error, [&] {
    if (std::exchange(need(writer, "writer").has_failed, true)) refuse("this writer has failed");
    take_steps(*writer, span_of(steps, count, "steps"), from_c(text));
    writer->has_failed = false;
  });
}

void brine_pickle_writer_free(brine_pickle_writer* writer) { delete writer; }
