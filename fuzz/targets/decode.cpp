// The unpickler: memory and stream input agree, under every option.

#include <brine/load_each.hpp>
#include <brine/text.hpp>

#include "targets/checks.hpp"
#include "targets/targets.hpp"

namespace brine::fuzz {
namespace {

/// One hook of each kind, under names that the mutator knows.
Registry hooked_classes() {
  Registry classes;
  classes.add("m", "Native", [](Object object) { return object.args().size(); });
  classes.add("m", "Alias", [](Object object) { return object.args()[0]; });
  classes.add(
      "m", "Cyclic", [](Object) { return std::size_t{0}; },
      [](std::size_t& count, Object object) { count = Value(object).attrs().size(); });
  classes.add("m", "Raw", Reconstructor::at_build([](Object object, Builder& builder, RawInput& input) -> Value {
                return object.args().empty() ? input.load() : builder.bytes(input.read(object.args().size()));
              }));
  classes.add_extension("m", "Native", 1);
  return classes;
}

/// The input's length picks the options, so that every input is a plain pickle.
LoadOptions options_for(std::size_t length) {
  static const Registry classes = hooked_classes();
  static const std::array<Buffer, 2> buffers{std::string("out of band"), std::string()};
  LoadOptions options{.classes = &classes,
                      .strict = length % 11 == 0,
                      .buffers = buffers,
                      .python2_strings = static_cast<Python2Strings>(length % 5),
                      .limits = small_limits};
  if (length % 3 == 0) {
    options.persistent_load = [](Value id, Builder&) { return id.kind() == Kind::str ? Native(1) : Native(id); };
    options.find_class = [](Global global) {
      return global.module() == "m" ? std::optional(Reconstructor()) : std::nullopt;
    };
  }
  return options;
}

Document load_in_pieces(ByteSpan input, std::size_t piece, const LoadOptions& options) {
  std::size_t position = 0;
  const Reader pieces = reader_of(input, piece);
  const Reader reader = [&](std::span<std::byte> room) {
    const std::size_t count = pieces(room);
    position += count;
    return count;
  };
  Document document = load(reader, options);
  require(position == document.bytes_read(), "a stream is not read ahead");
  return document;
}

bool is_over_limit(const std::optional<Error>& error) { return error && error->code() == ErrorCode::over_limit; }

void look_up_every_key(Value root) {
  for (const Value value : values_in(root, 32)) {
    const auto is_there = [](Value key, bool is_found) {
      require(is_found || key.kind() == Kind::floating, "a key other than NaN finds itself");
    };
    if (const std::optional<Dict> dict = value.get_if<Dict>()) {
      for (const Value key : dict->keys()) is_there(key, dict->contains(key));
    } else if (const std::optional<Set> set = value.get_if<Set>()) {
      for (const Value key : *set) is_there(key, set->contains(key));
    } else if (const std::optional<FrozenSet> frozen = value.get_if<FrozenSet>()) {
      for (const Value key : *frozen) is_there(key, frozen->contains(key));
    }
  }
}

/// Pickles that lie back to back follow each other with no gap, in memory and in a stream.
void visit_each(ByteSpan input, const LoadOptions& options) {
  constexpr std::array<std::optional<Memo>, 4> memos{Memo::shared, Memo::separate};
  const std::optional<Memo> memo = memos[input.size() / 2 % memos.size()];
  std::size_t end = 0;
  const auto visit = [&](const Pickle& pickle) {
    require(pickle.offset == end, "a pickle starts where the last one ended");
    require_equal(chars_of(pickle.bytes), chars_of(input).substr(end, pickle.bytes.size()), "a pickle has its bytes");
    end += pickle.bytes.size();
  };
  input.size() % 2 == 0 ? load_each(Buffer::borrow(input), visit, memo, options)
                        : load_each(reader_of(input, 1 + input.size() % 61), visit, memo, options);
  require(end == input.size(), "every pickle is visited");
}

}  // namespace

void decode(ByteSpan input) {
  const LoadOptions options = options_for(input.size());
  attempt([&] { disassemble(input, [](const Instruction&) {}, small_limits); });

  std::optional<Document> whole;
  std::optional<Document> streamed;
  const auto whole_error = attempt([&] { whole = load(Buffer::borrow(input), options); });
  const auto stream_error = attempt([&] { streamed = load_in_pieces(input, 1 + input.size() % 61, options); });
  if (is_over_limit(whole_error) || is_over_limit(stream_error)) return;  // a stream needs memory for its strings
  if (whole_error || stream_error) {
    const auto text = [](const std::optional<Error>& error) { return error ? error->what() : "success"; };
    require(whole_error && stream_error && whole_error->code() == stream_error->code(), "memory and stream fail alike",
            fmt::format("{} / {}", text(whole_error), text(stream_error)));
    return;
  }

  require(whole->bytes_read() == streamed->bytes_read(), "memory and stream end alike");
  require_equal(graph_text(whole->root()).value_or(""), graph_text(streamed->root()).value_or(""),
                "memory and stream give one graph");
  look_up_every_key(whole->root());
  if (whole->bytes_read() < input.size()) {
    const Memo memo = input.size() % 2 == 0 ? Memo::shared : Memo::separate;
    attempt([&] { static_cast<void>(load_all(Buffer::borrow(input), memo, options)); });
    attempt([&] { visit_each(input, options); });
  }
}

}  // namespace brine::fuzz
