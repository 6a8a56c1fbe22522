// The pickler and the builder: whatever loads is written back, and copied, as the same graph.

#include <brine/dump.hpp>

#include "targets/checks.hpp"
#include "targets/streamed_tree.hpp"
#include "targets/targets.hpp"

namespace brine::fuzz {
namespace {

void write_and_reload(Value root, const std::string& graph, int protocol) {
  std::vector<Buffer> buffers;
  bool has_changed_a_class = false;
  DumpOptions options{.protocol = protocol, .limits = small_limits};
  options.note = [&](std::string_view) { has_changed_a_class = true; };
  if (protocol == 5) {
    options.in_band = [&](Value value) {
      const auto bytes = value.as<ByteSpan>();
      if (bytes.size() % 2 == 0) buffers.push_back(Buffer::borrow(bytes));
      return bytes.size() % 2 != 0;
    };
  }
  std::string pickle;
  if (const std::optional<Error> error = attempt([&] { pickle = dump(root, options); })) {
    require(error->code() == ErrorCode::unsupported || error->code() == ErrorCode::over_limit,
            "a graph is written unless its protocol cannot express it", error->what());
    return;
  }
  std::optional<Document> again;
  const std::optional<Error> error = attempt([&] { again = load(pickle, {.buffers = buffers}); });
  require(!error, "what is written loads", error ? error->what() : "");
  require(again->bytes_read() == pickle.size(), "nothing follows STOP");
  require(!has_changed_a_class || protocol < 3, "only Python 2 needs another class");
  if (has_changed_a_class) return;
  require_equal(graph, graph_text(again->root()).value_or(graph), "a written graph loads as it was");
}

/// Other spellings give another graph, so it is only required to load.
void respell_and_reload(const Document& document, int protocol) {
  DumpOptions options{.protocol = protocol, .limits = small_limits};
  options.document = &document;
  options.respell = true;
  std::string pickle;
  if (attempt([&] { pickle = dump(document.root(), options); })) return;
  const std::optional<Error> error = attempt([&] { static_cast<void>(load(pickle)); });
  require(!error, "what is respelled loads", error ? error->what() : "");
}

}  // namespace

void round_trip(ByteSpan input) {
  const std::optional<Document> document = try_load(input);
  const std::optional<std::string> graph = document ? graph_text(document->root()) : std::nullopt;
  if (!graph) return;

  Builder builder;
  const Value root = builder.import(*document, document->root());
  const Document copy = std::move(builder).finish(root);
  require_equal(*graph, graph_text(copy.root()).value_or(*graph), "an imported graph is as it was");

  const int old_protocol = static_cast<int>(input.size() % 3);
  write_and_reload(document->root(), *graph, old_protocol);
  write_and_reload(copy.root(), *graph, old_protocol + 3);
  respell_and_reload(*document, static_cast<int>(input.size() % 4));
  write_as_tree(document->root());
}

}  // namespace brine::fuzz
