// The C interface: it agrees with C++, reports every failure as an error, and what it lends can be read.

#include <brine/internal/crc32.hpp>

#include "targets/c_calls.hpp"
#include "targets/targets.hpp"

namespace brine::fuzz {

void c_abi(ByteSpan input) {
  const std::size_t choice = detail::crc32(input);
  take_steps_in_c(input);
  if (choice % 4 == 0) load_in_c(input, choice / 4);

  const auto options = limited<brine_load_options>();
  CDocument document;
  const bool has_loaded = call(brine_load, brine_copy(input.data(), input.size()), &options, &document.pointer);
  const std::optional<Document> in_cpp = try_load(input);
  require(has_loaded == in_cpp.has_value(), "C and C++ accept the same pickles");
  if (!has_loaded || choice % 8 == 1 || in_cpp->bytes_read() < input.size()) open_in_c(input, choice / 8);
  if (!has_loaded) return;

  brine_value root{};
  call(brine_document_root, document.pointer, &root);
  const auto text = limited<brine_text_options>();
  require_equal(output_of(brine_graph_json, root, &text).value_or(""), graph_text(in_cpp->root()).value_or(""),
                "C and C++ give one graph");
  read_in_c(root, choice / 4);
  flatten_in_c(input, root, choice / 4);
  if (choice % 4 >= 2) build_in_c(document.pointer, root, choice / 4);
}

}  // namespace brine::fuzz
