#include "json/read_json.hpp"

#include <brine/builder.hpp>
#include <brine/convert.hpp>
#include <brine/internal/fail.hpp>

#include <array>
#include <limits>
#include <utility>

// Boost.JSON is compiled here under another namespace, so that it cannot clash with an application's own copy.
#define json brine_json
#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>
#undef json

namespace brine::detail {
namespace {

/// The handler that Boost.JSON's parser drives.
class JsonToGraph {
 public:
  using Code = boost::system::error_code;
  using Text = boost::brine_json::string_view;

  // The memory limit bounds all of these.
  static constexpr std::size_t max_array_size = SIZE_MAX;
  static constexpr std::size_t max_object_size = SIZE_MAX;
  static constexpr std::size_t max_string_size = SIZE_MAX;
  static constexpr std::size_t max_key_size = SIZE_MAX;

  JsonToGraph(std::string_view subject, Account& memory) : subject_(subject), memory_(memory) {}

  Value in_place_of_null;

  Document finish() && { return std::move(builder_).finish(values_.back()); }

  static bool on_document_begin(Code&) { return true; }
  static bool on_document_end(Code&) { return true; }
  static bool on_array_begin(Code&) { return true; }
  static bool on_object_begin(Code&) { return true; }
  static bool on_number_part(Text, Code&) { return true; }
  static bool on_comment_part(Text, Code&) { return true; }
  static bool on_comment(Text, Code&) { return true; }

  bool on_null(Code&) { return push(std::exchange(in_place_of_null, None{})); }
  bool on_bool(bool value, Code&) { return push(value); }
  bool on_int64(std::int64_t number, Text, Code&) { return push(number); }
  bool on_double(double number, Text, Code&) { return push(number); }
  bool on_uint64(std::uint64_t number, Text, Code&) { return push(builder_.make(number)); }

  bool on_string_part(Text part, std::size_t, Code&) {
    memory_.spend(2 * part.size());
    text_.append(part.data(), part.size());
    return true;
  }
  bool on_string(Text last, std::size_t size, Code& code) {
    on_string_part(last, size, code);
    push(builder_.str(text_));
    text_.clear();
    return true;
  }
  bool on_key_part(Text part, std::size_t size, Code& code) { return on_string_part(part, size, code); }
  bool on_key(Text last, std::size_t size, Code& code) { return on_string(last, size, code); }

  bool on_array_end(std::size_t count, Code&) {
    return replace_last(count, builder_.list(std::span(values_).last(count)));
  }
  bool on_object_end(std::size_t count, Code&) {
    const Dict object = builder_.dict();
    for (std::size_t at = values_.size() - 2 * count; at < values_.size(); at += 2) {
      const Value key = values_[at];
      if (object.contains(key)) fail(ErrorCode::malformed, "{} has the key '{}' twice", subject_, key.as<Str>().view());
      builder_.set_item(object, key, values_[at + 1]);
    }
    return replace_last(2 * count, object);
  }

 private:
  bool push(Value value) {
    memory_.spend(price::json_value);
    values_.push_back(value);
    return true;
  }
  bool replace_last(std::size_t count, Value container) {
    values_.resize(values_.size() - count);
    return push(container);
  }

  std::string_view subject_;
  Account& memory_;
  Builder builder_;
  std::vector<Value> values_;  // those whose container is still open
  std::string text_;
};

struct NonFinite {
  std::string_view word;
  double number;
};

/// The next of the numbers that Python writes, and JSON lacks. `at` starts outside a string, and ends at the word.
const NonFinite* find_non_finite(std::string_view text, std::size_t& at) {
  static constexpr std::array words{NonFinite{"NaN", std::numeric_limits<double>::quiet_NaN()},
                                    NonFinite{"Infinity", std::numeric_limits<double>::infinity()},
                                    NonFinite{"-Infinity", -std::numeric_limits<double>::infinity()}};
  for (bool is_in_string = false; at < text.size(); ++at) {
    if (text[at] == '"') is_in_string = !is_in_string;
    if (is_in_string && text[at] == '\\') ++at;
    if (is_in_string) continue;
    for (const NonFinite& known : words) {
      if (text[at] == known.word[0] && text.substr(at).starts_with(known.word)) return &known;
    }
  }
  return nullptr;
}

}  // namespace

Document read_json(ByteSpan text, std::string_view subject, Budget& budget) {
  boost::brine_json::parse_options options;
  options.max_depth = 100;  // the parser recurses, and this bounds its stack
  boost::brine_json::basic_parser<JsonToGraph> parser(options, subject, budget.memory());
  boost::system::error_code fault;
  const std::string_view chars = chars_of(text);
  std::size_t end = 0;
  // Boost.JSON takes these only from 1.83 on, so each is fed to it as a null.
  for (std::size_t at = 0; const NonFinite* const found = find_non_finite(chars, at);) {
    end += parser.write_some(true, chars.data() + end, at - end, fault);
    if (fault || end != at) break;
    parser.handler().in_place_of_null = found->number;
    if (parser.write_some(true, "null", 4, fault) != 4 || fault) break;
    end = at += found->word.size();
  }
  if (!fault && !parser.done()) end += parser.write_some(false, chars.data() + end, chars.size() - end, fault);
  if (fault == boost::brine_json::error::incomplete) fail(ErrorCode::truncated, "{} is truncated", subject);
  if (fault || end != text.size()) {
    fail(ErrorCode::malformed, "{} is not valid JSON: {} at its byte {}", subject,
         fault ? fault.message() : "extra data", end);
  }
  return std::move(parser.handler()).finish();
}

}  // namespace brine::detail
