// NumPy's arrays, scalars and dtypes, also as dill, JAX and ml_dtypes spell them.

#include "numpy/forms.hpp"
#include "python/datetime.hpp"
#include "types/types.hpp"

#include <brine/detail/compiler.hpp>
#include <brine/internal/reading_shorthands.hpp>
#include <brine/numpy.hpp>
#include <brine/times.hpp>

#include <algorithm>
#include <complex>

namespace brine::types {
namespace {

/// Whether a dtype's state, up to its metadata, is only numbers and text.
bool has_flat_state(Object dtype) {
  constexpr std::size_t before_metadata = 8;
  const std::optional<Tuple> state = dtype.state().value_or(Value()).get_if<Tuple>();
  for (std::size_t i = 0; state && i < std::min(state->size(), before_metadata); ++i) {
    if (detail::is_compound((*state)[i])) return false;
  }
  return true;
}

/// Whether a scalar's dtype has one of these letters, and so is read at a fixed cost.
bool has_simple_dtype(Object scalar, std::string_view letters) {
  const std::optional<Object> dtype = scalar.args().empty() ? std::nullopt : scalar.args()[0].get_if<Object>();
  const Value code = dtype && !dtype->args().empty() ? dtype->args()[0] : Value();
  const detail::ExtensionType* const extension = detail::extension_named_by(code);
  std::string_view name = code.kind() == Kind::str ? code.as<Str>().view() : "";
  if (extension != nullptr) name = {&extension->letter, 1};
  return name.find_first_of(letters) == 0 && has_flat_state(*dtype);
}

/// The scalars whose content is held in place.
std::optional<Reading> read_scalar(Object object) {
  if (!has_simple_dtype(object, "biufMm")) return std::nullopt;
  const numpy::Scalar scalar(object);
  switch (scalar.dtype().kind()) {
    case numpy::Kind::boolean: return Reading{Role::number, scalar.as<bool>()};
    case numpy::Kind::floating: return Reading{Role::number, scalar.as<double>()};
    case numpy::Kind::datetime:
    case numpy::Kind::timedelta:
      return scalar.as<std::int64_t>() == numpy::nat ? std::optional(Reading{Role::missing}) : std::nullopt;
    case numpy::Kind::unsigned_integer:
      if (scalar.as<std::uint64_t>() > INT64_MAX) return std::nullopt;
      [[fallthrough]];
    default: return Reading{Role::number, scalar.as<std::int64_t>()};
  }
}

/// Months and years have no fixed length, and a reading holds nothing finer than nanoseconds.
std::optional<Reading> build_numpy_time(const numpy::Scalar& scalar, Builder& builder) {
  const numpy::TimeUnit saved = scalar.dtype().time_unit();
  const std::optional<std::int64_t> unit = numpy::nanoseconds_in({saved.name, 1});
  std::int64_t count = 0;
  if (!unit || detail::multiply_overflows(scalar.as<std::int64_t>(), saved.multiple, count)) return std::nullopt;
  const python::Microseconds nanoseconds = python::Microseconds{count} * *unit;
  const auto rest = static_cast<std::int32_t>((nanoseconds % 1000 + 1000) % 1000);
  const python::Microseconds whole = (nanoseconds - rest) / 1000;
  Reading reading{.role = Role::time, .nanoseconds = rest};
  if (scalar.dtype().kind() == numpy::Kind::timedelta) {
    reading.content = builder.make(python::timedelta_of(whole));
  } else {
    const python::DateTime moment = python::datetime_since_1970(whole);
    reading.content = saved.name == "D" || saved.name == "W" ? builder.make(moment.date) : builder.make(moment);
  }
  return reading;
}

std::optional<Reading> build_scalar(Object object, Builder& builder) {
  if (!has_simple_dtype(object, "ucSUMm")) return std::nullopt;
  const auto scalar = Conversion(builder).read<numpy::Scalar>(object);
  switch (scalar.dtype().kind()) {
    case numpy::Kind::unsigned_integer: return Reading{Role::number, builder.make(scalar.as<std::uint64_t>())};
    case numpy::Kind::complex: return Reading{Role::number, builder.make(scalar.as<std::complex<double>>())};
    case numpy::Kind::datetime:
    case numpy::Kind::timedelta: return build_numpy_time(scalar, builder);
    case numpy::Kind::bytes: return Reading{Role::bytes, builder.bytes(scalar.bytes())};
    default:
      builder.spend(scalar.dtype().item_size());
      return Reading{Role::text, builder.str(scalar.as<std::string>())};
  }
}

Reading build_dtype_name(Object dtype, Builder& builder) {
  return {Role::text, builder.str(Conversion(builder).read<numpy::Dtype>(dtype).name())};
}

std::optional<Reading> read_array(Object array) {
  return Reading{.role = Role::array, .content = array, .is_partial = !numpy::own_state(array).empty()};
}

}  // namespace

void add_numpy(Registry& types) {
  using detail::NumpyForm;
  const auto add_array = [&](NumpyForm form, std::vector<Spelling> spellings) {
    types.add_type({.spellings = std::move(spellings),
                    .has_data_arguments = [](Object call) { return !detail::wraps_other_call(call); },
                    .role = Role::array,
                    .read = read_array,
                    .tag = form});
  };
  const std::string multiarray =
      "numpy.core.multiarray numpy._core.multiarray numpy.core._multiarray_umath numpy._core._multiarray_umath";
  add_array(NumpyForm::reconstructed, {{multiarray + " numpy.core._internal numpy._core._internal", "_reconstruct"}});
  add_array(NumpyForm::from_buffer, {{"numpy.core.numeric numpy._core.numeric", "_frombuffer"}});
  add_array(NumpyForm::masked, {{"numpy.ma numpy.ma.core", "_mareconstruct"}, {"numpy.ma.mrecords", "_mrreconstruct"}});
  add_array(NumpyForm::dill_array, {{"dill._dill dill.dill", "_create_array"}});
  add_array(NumpyForm::jax_array,
            {{"jax._src.array", "_reconstruct_array"}, {"jax._src.device_array", "reconstruct_device_array"}});

  types.add_type(
      {.spellings = {{multiarray, "scalar"}}, .read = read_scalar, .build = build_scalar, .tag = NumpyForm::scalar});
  const auto add_dtype = [&](NumpyForm form, const Spelling& spelling) {
    types.add_type({.spellings = {spelling}, .role = Role::text, .build = build_dtype_name, .tag = form});
  };
  add_dtype(NumpyForm::dtype, {"numpy", "dtype"});
  add_dtype(NumpyForm::string_dtype, {"numpy._core._internal", "_convert_to_stringdtype_kwargs"});
  for (const detail::ExtensionType& type : detail::extension_types()) {
    types.add_type({.spellings = {{std::string(detail::extension_module), std::string(type.name)}}, .tag = &type});
  }

  types.add_type({.spellings = {{"numpy.ma numpy.ma.core", "MaskedConstant"}},
                  .role = Role::missing,
                  .read = [](Object /*masked*/) { return Reading{Role::missing}; }});
  types.add_type({.spellings = {{"numpy", "ndarray"}}, .tag = NumpyForm::plain_class});
  types.add_type({.spellings = {{"numpy", "matrix recarray record"},
                                {"numpy.rec", "recarray"},
                                {"numpy.ma numpy.ma.core", "MaskedArray"},
                                {"numpy.ma.mrecords", "MaskedRecords"}},
                  .tag = NumpyForm::own_subclass});
}

}  // namespace brine::types
