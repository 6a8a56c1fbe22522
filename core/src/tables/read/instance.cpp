#include "tables/read/instance.hpp"

#include <brine/detail/sizes.hpp>
#include <brine/internal/describe.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>

namespace brine::tables::detail {
namespace {

bool is_in_package(Global global, std::string_view package) noexcept {
  const std::string_view module = global.module();
  return module.starts_with(package) && (module.size() == package.size() || module[package.size()] == '.');
}

}  // namespace

std::optional<Instance> Instance::of(Value value) {
  const auto object = value.get_if<Object>();
  const auto maker = object ? object->type() : std::nullopt;
  if (!object || !maker) return std::nullopt;
  Instance instance(*object, *maker);
  const Tuple args = object->args();
  const auto type = args.size() >= 2 ? args[0].get_if<Global>() : std::nullopt;
  if (!type || !is_in_package(*maker, "pandas")) return instance;

  // `_new_Index(cls, attributes)` and `__pyx_unpickle_Base(cls, checksum, state or None)`.
  instance.is_index_ = maker->name().starts_with("_new_") && maker->name().ends_with("Index");
  if (instance.is_index_ || maker->name().starts_with("__pyx_unpickle_")) {
    instance.type_ = *type;
    if (instance.is_index_ || !instance.state_) instance.state_ = args[args.size() - 1];
  }
  return instance;
}

Instance Instance::expect(Value value, std::string_view what) {
  if (const auto instance = of(value)) return *instance;
  fail(ErrorCode::malformed, "expected {}, found {}", what, brine::detail::describe(value));
}

std::string Instance::full_name() const { return fmt::format("{:.200}.{:.200}", type_.module(), type_.name()); }

bool Instance::is_from(std::string_view package) const noexcept { return is_in_package(type_, package); }

std::optional<Value> Instance::find(std::initializer_list<std::string_view> names) const {
  if (!state_) return std::nullopt;
  // The state is a dict, or a short tuple with dicts in it: Cython's, or the pair for slots.
  const auto parts = state_->get_if<Tuple>();
  const std::size_t count = parts ? std::min<std::size_t>(parts->size(), 3) : 1;
  for (const std::string_view name : names) {
    for (std::size_t i = 0; i < count; ++i) {
      const auto attributes = (parts ? (*parts)[i] : *state_).get_if<Dict>();
      const auto found = attributes ? attributes->find(name) : std::nullopt;
      if (found && !found->is_none()) return found;
    }
  }
  return std::nullopt;
}

Value Instance::get(std::initializer_list<std::string_view> names) const {
  if (const auto found = find(names)) return *found;
  fail(ErrorCode::malformed, "a {} has no '{}'", full_name(), *names.begin());
}

Value Instance::argument(std::size_t index) const {
  if (const auto found = find_argument(index)) return *found;
  fail(ErrorCode::malformed, "a call of {} lacks argument {}", full_name(), index + 1);
}

std::optional<Value> Instance::find_argument(std::size_t index) const {
  const Tuple args = object_.args();
  return index < args.size() && !args[index].is_none() ? std::optional(args[index]) : std::nullopt;
}

Items items_of(Value value, std::string_view what) {
  if (const auto list = value.get_if<List>()) return *list;
  if (const auto tuple = value.get_if<Tuple>()) return *tuple;
  fail(ErrorCode::malformed, "expected a list of {}, found {}", what, brine::detail::describe(value));
}

std::int64_t integer_of(Value value, const Context& context) {
  if (const auto integer = value.get_if<std::int64_t>()) return *integer;
  if (numpy::is_scalar(value)) {
    const numpy::Scalar scalar = brine::detail::read_numpy_scalar(value, context.budget().limits(), context.work());
    const numpy::Kind kind = scalar.dtype().kind();
    if (kind == numpy::Kind::signed_integer || kind == numpy::Kind::unsigned_integer) return scalar.as<std::int64_t>();
  }
  fail(ErrorCode::malformed, "expected an integer of 64 bits, found {}", brine::detail::describe(value));
}

std::size_t count_of(Value value, std::string_view what, const Context& context) {
  const std::int64_t count = integer_of(value, context);
  if (count < 0) fail(ErrorCode::malformed, "its {} is {}", what, count);
  return brine::detail::to_size(count);
}

bool truth_of(std::optional<Value> value, const Context& context) {
  if (!value) return false;
  if (const auto truth = value->get_if<bool>()) return *truth;
  if (!numpy::is_scalar(*value)) return integer_of(*value, context) != 0;
  return brine::detail::read_numpy_scalar(*value, context.budget().limits(), context.work()).as<bool>();
}

ByteSpan raw_bytes_of(Value value) {
  if (const auto bytes = value.python2_bytes()) return *bytes;
  if (const auto text = value.get_if<Str>()) return bytes_of(text->view());
  if (const auto bytes = value.get_if<Bytes>()) return bytes->view();
  if (const auto bytes = value.get_if<ByteArray>()) return bytes->view();
  fail(ErrorCode::malformed, "expected bytes, found {}", brine::detail::describe(value));
}

std::string valid_text(std::string_view text, const Context& context) {
  using namespace brine::detail;
  context.hold(text.size());
  if (is_utf8(text, Surrogates::refuse)) return std::string(text);
  context.hold(text.size(), 3);
  std::string valid;
  while (!text.empty()) {
    const auto first = static_cast<unsigned char>(text.front());
    const auto code = take_code_point(text);
    if (code && !is_surrogate(*code)) {
      append_utf8(valid, *code);
    } else {
      append_hex_escape(valid, code ? 'u' : 'x', code ? 4 : 2, code.value_or(first));
    }
  }
  return valid;
}

}  // namespace brine::tables::detail
