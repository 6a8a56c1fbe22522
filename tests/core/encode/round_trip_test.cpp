#include "support/catch.hpp"

#include <brine/dump.hpp>
#include <brine/internal/utf8.hpp>
#include <brine/load.hpp>
#include <brine/text.hpp>

#include <bit>
#include <random>

using namespace brine;

namespace {

/// Makes values from earlier ones and then fills the mutable ones with any, which gives sharing and cycles of every
/// kind that the protocol can express.
class RandomGraph {
 public:
  RandomGraph(unsigned seed, int protocol) : random_(seed), protocol_(protocol) {}

  Document make() {
    for (std::size_t count = 3 + below(25); count > 0; --count) {
      const Value value = below(3) == 0 ? atom() : compound();
      all_.push_back(value);
      const Kind kind = value.kind();
      if (kind != Kind::list && kind != Kind::dict && kind != Kind::set && kind != Kind::bytearray &&
          kind != Kind::tuple) {
        hashable_.push_back(value);
      }
    }
    for (std::size_t count = below(60); count > 0; --count) fill(any());
    return std::move(builder_).finish(builder_.list(some(all_)));
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  Value any() { return all_[below(all_.size())]; }
  Value key() { return hashable_[below(hashable_.size())]; }

  std::vector<Value> some(const std::vector<Value>& pool) {
    std::vector<Value> chosen(below(6));
    for (Value& value : chosen) value = pool[below(pool.size())];
    return chosen;
  }

  std::string noise() {
    std::string bytes(below(4) == 0 ? below(300) : below(12), '\0');
    for (char& byte : bytes) byte = static_cast<char>(random_());
    return bytes;
  }

  Value atom() {
    switch (below(9)) {
      case 0: return below(2) == 0;
      case 1: return static_cast<std::int64_t>(random_()) >> below(64);
      case 2: return std::bit_cast<double>(random_());
      case 3: return builder_.integer(bytes_of(noise()));
      case 4: return builder_.complex(static_cast<double>(below(9)), -0.5);
      case 5: return builder_.bytes(bytes_of(noise()));
      case 6: return builder_.bytearray(bytes_of(noise()));
      case 7: return builder_.persistent(protocol_ == 0 ? builder_.str("id") : any());
      default: {
        std::string text;
        for (std::size_t i = below(8); i > 0; --i) {
          detail::append_utf8(text, static_cast<char32_t>(below(0x110000) >> below(16)));
        }
        return builder_.str(text);
      }
    }
  }

  Value compound() {
    const Global type = builder_.global(below(2) == 0 ? "queue" : "m", "C");
    switch (below(9)) {
      case 0: return builder_.list();
      case 1: return builder_.dict();
      case 2: return builder_.ordered_dict();
      case 3: return builder_.set(some(hashable_));
      case 4: return builder_.frozenset(some(hashable_));
      case 5: return builder_.call(type, some(all_));
      case 6: {
        const Dict keywords = builder_.dict();
        if (protocol_ >= 4 && below(2) == 0) builder_.set_item(keywords, "keyword", any());
        return builder_.create(type, some(all_), keywords);
      }
      case 7: {
        const Global base = builder_.global("builtins", below(2) == 0 ? "list" : "tuple");
        return builder_.call(builder_.global("copyreg", "_reconstructor"), {type, base, builder_.tuple(some(all_))});
      }
      default: return builder_.tuple(some(all_));
    }
  }

  void fill(Value target) {
    const bool is_object = target.kind() == Kind::object;
    const bool has_state = is_object || (target.kind() == Kind::dict && target.as<Dict>().is_ordered());
    if (is_object && below(6) == 0)
      return builder_.add_call(target.as<Object>(), builder_.global("m", "f"), some(all_));
    if (has_state && below(3) == 0) return builder_.set_state(target, any());
    if (target.kind() == Kind::list || (is_object && below(2) == 0)) return builder_.append(target, any());
    if (target.kind() == Kind::dict || is_object) return builder_.set_item(target, key(), any());
    if (target.kind() == Kind::set && protocol_ >= 4) builder_.add(target, key());
  }

  std::mt19937_64 random_;
  int protocol_;
  Builder builder_;
  std::vector<Value> all_{None()};
  std::vector<Value> hashable_{None()};
};

}  // namespace

TEST_CASE("decoding an encoded random graph gives that graph") {
  const int protocol = GENERATE(range(0, 6));
  for (unsigned seed = 0; seed < 400; ++seed) {
    CAPTURE(protocol, seed);
    const Document graph = RandomGraph(seed, protocol).make();
    const std::string pickle = dump(graph.root(), {.protocol = protocol});
    const Document again = load(pickle);
    REQUIRE(to_graph_json(again) == to_graph_json(graph.root()));
    REQUIRE(dump(graph.root(), {.protocol = protocol}) == pickle);
  }
}
