#include "numpy/forms.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/fail.hpp>

#include <charconv>

namespace brine::detail {
namespace {

/// NumPy 2 renamed `numpy.core`, but still finds these functions under the name that NumPy 1 knows.
constexpr std::string_view portable_multiarray = "numpy.core.multiarray";
constexpr std::int64_t flag_for_objects = 0x01;

std::optional<Global> type_of(Value value) noexcept {
  const auto object = value.get_if<Object>();
  return object ? object->type() : std::nullopt;
}

bool is_core_function(Value value, std::string_view submodule, std::string_view name) noexcept {
  const auto type = type_of(value);
  if (!type || type->name() != name) return false;
  for (const std::string_view package : {"numpy.core.", "numpy._core."}) {
    if (!type->module().starts_with(package)) continue;
    const std::string_view rest = type->module().substr(package.size());
    return rest == submodule || rest == "_multiarray_umath";
  }
  return false;
}

bool is_call_of(Value value, std::string_view module, std::string_view name) noexcept {
  const auto type = type_of(value);
  return type && type->is(module, name);
}

bool is_reconstructed(Value value) noexcept {
  return is_core_function(value, "multiarray", "_reconstruct") || is_core_function(value, "_internal", "_reconstruct");
}
bool is_from_buffer(Value value) noexcept { return is_core_function(value, "numeric", "_frombuffer"); }
bool is_masked_array(Value value) noexcept {
  return is_call_of(value, "numpy.ma.core", "_mareconstruct") ||
         is_call_of(value, "numpy.ma.mrecords", "_mrreconstruct");
}
bool is_string_dtype(Value value) noexcept {
  return is_core_function(value, "_internal", "_convert_to_stringdtype_kwargs");
}

Tuple tuple_of_size(Value value, std::size_t least, std::size_t most, std::string_view what) {
  const auto tuple = value.get_if<Tuple>();
  if (!tuple || tuple->size() < least || tuple->size() > most) {
    fail(ErrorCode::malformed, "{} cannot be {}", what, describe(value));
  }
  return *tuple;
}

/// A subclass that saves attributes too wraps the array's state: `(state, attributes)` or `(*state, attributes)`.
Tuple array_state(Value array, std::size_t least) {
  Value state = array.state().value_or(Value());
  if (const auto outer = state.get_if<Tuple>(); outer && outer->size() == 2) state = (*outer)[0];
  return tuple_of_size(state, least, SIZE_MAX, "the state of a NumPy array");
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

/// The code is a class for `numpy.record` and other subclasses of `numpy.void`, whose size is in the state.
TypeCode type_code_of(Value code) {
  return code.kind() == Kind::global ? TypeCode{'V', 0} : parse_type_code(numpy_text(code));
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

DtypeForm dtype_form(Value dtype) {
  if (is_string_dtype(dtype)) return {.code = {'T', 16}, .claims_objects = true};
  if (!numpy::is_dtype(dtype)) fail_wrong_type("a NumPy dtype", dtype);
  const Value code = tuple_of_size(dtype.as<Object>().args(), 1, 4, "the arguments of a NumPy dtype")[0];
  DtypeForm form{.code = type_code_of(code)};
  form.claims_objects = form.code.letter == 'O';
  if (const auto state = dtype.state())
    read_dtype_state(tuple_of_size(*state, 5, 9, "the state of a NumPy dtype"), form);
  // Packages such as ml_dtypes pickle their own scalar classes here, and only a record's bytes explain themselves.
  if (const auto type = code.get_if<Global>(); type && form.fields.is_none() && type->module() != "numpy") {
    fail(ErrorCode::unsupported, "the dtype {} is not one of NumPy's own", describe(code));
  }
  return form;
}

ArrayForm array_form(Value array) {
  if (!numpy::is_array(array)) fail_wrong_type("a NumPy array", array);
  const auto object = array.as<Object>();
  if (is_from_buffer(array)) return from_buffer_form(object);

  const bool is_masked = is_masked_array(array);
  const Tuple state = array_state(array, is_masked ? 7 : 4);
  const std::size_t first = state.size() == 4 ? 0 : 1;
  if (first == 1 && state[0] != 0 && state[0] != 1) {
    fail(ErrorCode::unsupported, "the version of this NumPy array, {}, is unknown", describe(state[0]));
  }
  ArrayForm form{state[first], state[first + 1], state[first + 3], numpy_flag(state[first + 2])};
  if (is_masked) form.mask = state[5];
  const auto type = object.args().empty() ? std::nullopt : object.args()[0].get_if<Global>();
  if (type && !type->is("numpy", "ndarray")) form.subclass = type;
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
  const std::optional<Global> type = detail::type_of(value);
  if (!type || !type->module().starts_with("numpy.")) return false;
  return detail::is_reconstructed(value) || detail::is_from_buffer(value) || detail::is_masked_array(value);
}

bool is_scalar(Value value) noexcept { return detail::is_core_function(value, "multiarray", "scalar"); }

bool is_dtype(Value value) noexcept {
  return detail::is_call_of(value, "numpy", "dtype") || detail::is_string_dtype(value);
}

}  // namespace brine::numpy
