#include <brine/convert.hpp>
#include <brine/python.hpp>
#include <brine/pytorch/classes.hpp>

#include <boost/describe.hpp>

#include <complex>
#include <map>
#include <set>
#include <variant>

#include "targets/typed.hpp"

namespace brine::fuzz {
namespace {

enum class Mode { a, b };
BOOST_DESCRIBE_ENUM(Mode, a, b)

struct Record {
  std::optional<Mode> a;
  std::optional<std::vector<Record>> b;
};
BOOST_DESCRIBE_STRUCT(Record, (), (a, b))

/// Follows any nest of sequences and dicts.
struct Tree {
  Tree() = default;
  Tree(Tree&&) = default;  // and no copy, which would recurse
  Tree& operator=(Tree&&) = default;

  std::vector<Tree> parts;
  std::string text;
};

template <class T>
void convert_to(Value value, const Limits& limits) {
  static_cast<void>(convert<T>(value, limits));
}

}  // namespace
}  // namespace brine::fuzz

template <>
struct brine::Converter<brine::fuzz::Tree> {
  // NOLINTNEXTLINE(misc-no-recursion): bounded by Limits::depth
  static fuzz::Tree from(Value value, Conversion& conversion) {
    fuzz::Tree tree;
    if (value.kind() == Kind::str) tree.text = conversion.read<std::string>(value);
    if (value.kind() == Kind::list || value.kind() == Kind::tuple) {
      tree.parts = conversion.read<std::vector<fuzz::Tree>>(value);
    }
    for (const auto [key, part] : value.kind() == Kind::dict ? value.as<Entries>() : Entries()) {
      conversion.spend(2, sizeof tree);
      tree.parts.push_back(conversion.read<fuzz::Tree>(key, "key"));
      tree.parts.push_back(conversion.read<fuzz::Tree>(part, key));
    }
    return tree;
  }
};

namespace brine::fuzz {

std::span<const TypedRead> conversions() {
  namespace chrono = std::chrono;
  using Number = std::variant<std::monostate, bool, std::uint8_t, std::uint64_t, float, std::complex<double>>;
  using Moment = std::variant<chrono::sys_seconds, chrono::local_time<chrono::nanoseconds>, chrono::sys_days,
                              chrono::milliseconds, chrono::duration<double>, chrono::hh_mm_ss<chrono::seconds>>;
  using TorchValue = std::variant<pytorch::Size, pytorch::Device, DType, pytorch::Tensor>;
  static constexpr TypedRead all[] = {
      convert_to<Tree>,
      convert_to<Record>,
      convert_to<Number>,
      convert_to<Moment>,
      convert_to<TorchValue>,
      convert_to<python::EnumMember>,
      convert_to<std::vector<double>>,
      convert_to<std::vector<std::byte>>,
      convert_to<std::vector<std::vector<std::int32_t>>>,
      convert_to<std::vector<std::string>>,
      convert_to<std::set<std::int64_t>>,
      convert_to<std::pair<std::string, double>>,
      convert_to<std::map<std::string, Number>>,
  };
  return all;
}

}  // namespace brine::fuzz
