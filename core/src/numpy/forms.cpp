#include "numpy/forms.hpp"

#include "graph/access.hpp"

#include <brine/detail/budget.hpp>
#include <brine/internal/describe.hpp>
#include <brine/internal/fail.hpp>
#include <brine/known_type.hpp>

#include <charconv>

namespace brine::detail {
namespace {

/// NumPy 2 renamed `numpy.core`, but still finds these functions under the name that NumPy 1 knows.
constexpr std::string_view portable_multiarray = "numpy.core.multiarray";
constexpr std::int64_t flag_for_objects = 0x01;

std::optional<NumpyForm> form_of(Value value) noexcept {
  const auto* const form = tag_of<NumpyForm>(value);
  return form != nullptr ? std::optional(*form) : std::nullopt;
}

/// Of a class or function itself, however the pickle spells it.
std::optional<NumpyForm> form_of_global(Value value) noexcept {
  if (value.kind() != Kind::global && value.kind() != Kind::object) return std::nullopt;
  const Cell global = global_named_by(LooseCell(value).get());
  const KnownType* const row = global.is(Tag::global) ? known_type_of(value_of(global)) : nullptr;
  const auto* const form = row != nullptr ? std::any_cast<NumpyForm>(&row->tag) : nullptr;
  return form != nullptr ? std::optional(*form) : std::nullopt;
}

Tuple tuple_of_size(Value value, std::size_t least, std::size_t most, std::string_view what) {
  const auto tuple = Access::handle<Tuple>(value.kind() == Kind::tuple ? node_in(value) : nullptr);
  if (value.kind() != Kind::tuple || tuple.size() < least || tuple.size() > most) {
    fail(ErrorCode::malformed, "{} cannot be {}", what, describe(value));
  }
  return tuple;
}

/// The parts of `_reconstruct(type, ...).__setstate__(state)`, in any of its spellings.
struct Reconstruction {
  Value type;
  Value state;
  Value attributes{};
};

Reconstruction reconstruction_of(Object array, NumpyForm form) {
  const auto first_of = [](Tuple args) { return args.empty() ? Value() : args[0]; };
  if (form != NumpyForm::dill_array && form != NumpyForm::jax_array) {
    return {first_of(array.args()), value_of(static_cast<const ObjectNode*>(Access::node(array))->state)};
  }
  const Tuple args = tuple_of_size(array.args(), 3, 4, "the arguments of an array");
  if (wraps_other_call(array) || Value(array).state()) {
    fail(ErrorCode::malformed, "an array cannot be made by {}", describe(args[0]));
  }
  return {first_of(tuple_of_size(args[1], 0, SIZE_MAX, "the arguments of a NumPy array")), args[2],
          form == NumpyForm::dill_array && args.size() == 4 ? args[3] : Value()};
}

/// Where NumPy's own state lies. A subclass puts what it saves before or after that: `(*state, mine)`, `(mine,
/// *state)`, or `(state, mine)`.
struct StatePlace {
  Tuple outer;
  Tuple inner;
  std::size_t outer_start = 0;
  std::size_t inner_start = 0;  // of the version, or of the shape in a state so old that it has none
};

constexpr std::size_t most_own_parts = 16;

StatePlace find_state(Value state, std::size_t least) {
  const auto starts_at = [](Tuple tuple, std::size_t at) {
    return at + 5 <= tuple.size() && tuple[at].kind() == Kind::integer && numpy::is_dtype(tuple[at + 2]);
  };
  const Tuple outer = tuple_of_size(state, 2, SIZE_MAX, "the state of a NumPy array");
  const std::size_t searched = std::min(outer.size(), most_own_parts);
  for (std::size_t at = 0; at < searched; ++at) {
    if (starts_at(outer, at) && at + least <= outer.size()) return {outer, outer, at, at};
  }
  for (std::size_t at = 0; at < searched; ++at) {
    const std::optional<Tuple> inner = outer[at].get_if<Tuple>();
    if (inner && starts_at(*inner, 0) && least <= inner->size()) return {outer, *inner, at, 0};
  }
  const Value inner = outer.size() == 2 ? outer[0] : state;
  return {outer, tuple_of_size(inner, least, SIZE_MAX, "the state of a NumPy array")};
}

std::size_t state_size(NumpyForm form) noexcept { return form == NumpyForm::masked ? 7 : 5; }

/// The items of `tuple` outside a range.
void add_parts_around(Tuple tuple, std::size_t start, std::size_t size, std::vector<Value>& parts) {
  if (tuple.size() > size + most_own_parts) {
    parts.emplace_back(tuple);
    return;
  }
  for (std::size_t at = 0; at < tuple.size(); ++at) {
    if (at < start || at >= start + size) parts.push_back(tuple[at]);
  }
}

std::vector<Value> own_parts(Object array, NumpyForm form) {
  std::vector<Value> parts;
  if (form == NumpyForm::from_buffer) return parts;
  const Reconstruction made = reconstruction_of(array, form);
  if (!made.attributes.is_none() && form_of_global(made.type) != NumpyForm::own_subclass)
    parts.push_back(made.attributes);
  const StatePlace place = find_state(made.state, form == NumpyForm::masked ? state_size(form) : 4);
  add_parts_around(place.inner, place.inner_start, state_size(form), parts);
  if (!Value(place.inner).is(place.outer)) add_parts_around(place.outer, place.outer_start, 1, parts);
  std::erase_if(parts, [](Value part) { return part.is_none() || (part.kind() == Kind::dict && part.size() == 0); });
  return parts;
}

ArrayForm from_buffer_form(Object array) {
  const Tuple args = tuple_of_size(array.args(), 4, 5, "the arguments of a NumPy array");
  const std::string_view order = numpy_text(args[3]);
  const Value axes = order == "K" && args.size() == 5 ? args[4] : Value();
  if (order != "C" && order != "F" && axes.is_none()) {
    fail(ErrorCode::malformed, "the order of a NumPy array cannot be {}", describe(args[3]));
  }
  return {.shape = args[2], .dtype = args[1], .data = args[0], .fortran = order == "F", .axes = axes};
}

/// The code is a class for the types of other packages, and for `numpy.record` and other subclasses of `numpy.void`,
/// whose size is in the state.
TypeCode type_code_of(Value code) {
  if (code.kind() != Kind::global) return parse_type_code(numpy_text(code));
  const ExtensionType* const extension = extension_named_by(code);
  return extension != nullptr ? code_of_extension(*extension) : TypeCode{'V', 0};
}

void read_dtype_state(Tuple state, DtypeForm& form) {
  // (order, subarray, fields, size, alignment), to which later versions added their number, names, flags and metadata.
  std::size_t next = 0;
  if (state.size() > 5) {
    const auto version = state[next++].as<std::int64_t>();
    if (version < 0 || version > 4) fail(ErrorCode::unsupported, "version {} of NumPy's dtypes is unknown", version);
  }
  const std::string_view order = numpy_text(state[next++]);
  if (order.size() != 1 || std::string_view("<>|=").find(order[0]) == std::string_view::npos) {
    fail(ErrorCode::malformed, "a byte order cannot be {}", describe(state[next - 1]));
  }
  form.big_endian = order == ">";
  form.subarray = state[next++];
  if (state.size() > 6) form.names = state[next++];
  form.fields = state[next++];
  if (state.size() <= 6 && !form.fields.is_none()) form.names = form.fields[-1];
  if (has_flexible_size(form.code.letter)) {
    form.code.item_size = state[next].as<std::uint32_t>();
  }
  if (state.size() > 7 && state[7].kind() == Kind::integer) {
    form.claims_objects |= (state[7].as<std::int64_t>() & flag_for_objects) != 0;
  }
  if (state.size() > 8) form.metadata = state[8];
}

}  // namespace

ByteSpan numpy_bytes(Value data) {
  if (const auto original = data.python2_bytes()) return *original;
  if (const auto bytes = data.get_if<Bytes>()) return bytes->view();
  if (const auto bytes = data.get_if<ByteArray>()) return bytes->view();
  fail(ErrorCode::malformed, "NumPy's data must be bytes, not {}", describe(data));
}

std::string_view numpy_text(Value text) {
  if (const auto bytes = text.get_if<Bytes>()) return chars_of(bytes->view());
  return text.as<std::string_view>();
}

bool numpy_flag(Value flag) { return flag.kind() == Kind::boolean ? flag.as<bool>() : flag.as<std::int64_t>() != 0; }

numpy::Shape numpy_shape(Value shape, const Limits& limits) {
  if (shape.kind() == Kind::integer) return {shape.as<std::int64_t>()};
  const Tuple sizes = tuple_of_size(shape, 0, SIZE_MAX, "a shape");
  check_limit(&Limits::rank, limits, sizes.size());
  numpy::Shape result;
  result.reserve(sizes.size());
  for (const Value size : sizes) result.push_back(size.as<std::int64_t>());
  return result;
}

std::uint64_t numpy_byte_size(Dims shape, std::size_t item_size) {
  const std::int64_t factors[] = {element_count(shape), static_cast<std::int64_t>(item_size)};
  return element_count(factors);
}

TypeCode parse_type_code(std::string_view code) {
  if (code == "O") return {'O', sizeof(std::int64_t)};
  if (code == "?") return {'b', 1};
  std::uint32_t size = 0;
  if (code.size() >= 2 && code.size() <= 11) {
    const char* end = code.data() + code.size();
    const auto [stop, error] = std::from_chars(code.data() + 1, end, size);
    if (error == std::errc{} && stop == end) {
      return {code[0] == 'a' ? 'S' : code[0], code[0] == 'U' ? std::size_t{size} * 4 : size};
    }
  }
  fail(ErrorCode::unsupported, "the NumPy dtype '{}' is unknown", code.substr(0, 40));
}

const ExtensionType* extension_named_by(Value code) noexcept {
  const KnownType* const row = code.kind() == Kind::global ? known_type_of(code) : nullptr;
  const auto* const extension = row != nullptr ? std::any_cast<const ExtensionType*>(&row->tag) : nullptr;
  return extension != nullptr ? *extension : nullptr;
}

bool wraps_other_call(Value value) noexcept {
  const std::optional<NumpyForm> form = form_of(value);
  if (form != NumpyForm::dill_array && form != NumpyForm::jax_array) return false;
  const Tuple args = value.get_if<Object>()->args();
  return args.empty() || form_of_global(*args.begin()) != NumpyForm::reconstructed;
}

DtypeForm dtype_form(Value dtype) {
  if (form_of(dtype) == NumpyForm::string_dtype) return {.code = {'T', 16}, .claims_objects = true};
  if (!numpy::is_dtype(dtype)) fail_wrong_type("a NumPy dtype", dtype);
  const Value code = tuple_of_size(dtype.as<Object>().args(), 1, 4, "the arguments of a NumPy dtype")[0];
  DtypeForm form{.code = type_code_of(code)};
  form.claims_objects = form.code.letter == 'O';
  if (const auto state = dtype.state())
    read_dtype_state(tuple_of_size(*state, 5, 9, "the state of a NumPy dtype"), form);
  // Of a class that is not known, only a record's bytes explain themselves.
  const std::optional<Global> type = code.get_if<Global>();
  if (type && form.code.extension == nullptr && form.fields.is_none() && type->module() != "numpy") {
    form.unknown_type = type;
  }
  return form;
}

ArrayForm array_form(Value array) {
  if (!numpy::is_array(array)) fail_wrong_type("a NumPy array", array);
  const auto object = array.as<Object>();
  const NumpyForm spelling = *form_of(array);
  if (spelling == NumpyForm::from_buffer) return from_buffer_form(object);

  const bool is_masked = spelling == NumpyForm::masked;
  const Reconstruction made = reconstruction_of(object, spelling);
  const StatePlace place = find_state(made.state, is_masked ? state_size(spelling) : 4);
  const Tuple state = place.inner;
  const std::size_t first = state.size() == 4 ? 0 : place.inner_start + 1;
  if (first > 0 && state[first - 1] != 0 && state[first - 1] != 1) {
    fail(ErrorCode::unsupported, "the version of this NumPy array, {}, is unknown", describe(state[first - 1]));
  }
  ArrayForm form{state[first], state[first + 1], state[first + 3], numpy_flag(state[first + 2])};
  if (is_masked) form.mask = state[first + 4];
  if (form_of_global(made.type) != NumpyForm::plain_class) form.subclass = made.type.get_if<Global>();
  return form;
}

Value spell_array(Builder& builder, Value type, Value shape, Value dtype, bool fortran, Value data) {
  const Value array = builder.call(builder.global(portable_multiarray, "_reconstruct"),
                                   {type, builder.tuple({0}), builder.bytes(bytes_of("b"))});
  builder.set_state(array, builder.tuple({1, shape, dtype, fortran, data}));
  return array;
}

Value spell_scalar(Builder& builder, Value dtype, Value data) {
  return builder.call(builder.global(portable_multiarray, "scalar"), {dtype, data});
}

Value spell_shape(Builder& builder, Dims shape) {
  return builder.tuple(std::vector<Value>(shape.begin(), shape.end()));
}

}  // namespace brine::detail

namespace brine::numpy {

bool is_array(Value value) noexcept {
  const auto* const form = tag_of<detail::NumpyForm>(value);
  return form != nullptr && *form <= detail::NumpyForm::jax_array;
}

bool is_scalar(Value value) noexcept { return detail::form_of(value) == detail::NumpyForm::scalar; }

bool is_dtype(Value value) noexcept {
  const auto* const form = tag_of<detail::NumpyForm>(value);
  return form != nullptr && (*form == detail::NumpyForm::dtype || *form == detail::NumpyForm::string_dtype);
}

std::vector<Value> own_state(Value array) {
  array = array.resolved();
  try {
    return is_array(array) ? detail::own_parts(array.as<Object>(), *detail::form_of(array)) : std::vector<Value>();
  } catch (const Error&) {
    return {};  // a broken array is shown as the object that it is
  }
}

}  // namespace brine::numpy
