// NumPy's arrays, scalars and dtypes.

#include "types/types.hpp"

#include <brine/internal/stand_ins.hpp>
#include <brine/numpy.hpp>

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
  const std::optional<Str> code = dtype && !dtype->args().empty() ? dtype->args()[0].get_if<Str>() : std::nullopt;
  return code && code->view().find_first_of(letters) == 0 && has_flat_state(*dtype);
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

std::optional<Reading> build_scalar(Object object, Builder& builder) {
  if (!has_simple_dtype(object, "ucSU")) return std::nullopt;
  const auto scalar = Conversion(builder).read<numpy::Scalar>(object);
  switch (scalar.dtype().kind()) {
    case numpy::Kind::unsigned_integer: return Reading{Role::number, builder.make(scalar.as<std::uint64_t>())};
    case numpy::Kind::complex: return Reading{Role::number, builder.make(scalar.as<std::complex<double>>())};
    case numpy::Kind::bytes: return Reading{Role::bytes, builder.bytes(scalar.bytes())};
    default:
      builder.spend(scalar.dtype().item_size());
      return Reading{Role::text, builder.str(scalar.as<std::string>())};
  }
}

Reading build_dtype_name(Object dtype, Builder& builder) {
  return {Role::text, builder.str(Conversion(builder).read<numpy::Dtype>(dtype).name())};
}

}  // namespace

void add_numpy(Registry& types) {
  const std::string multiarray =
      "numpy.core.multiarray numpy._core.multiarray numpy.core._multiarray_umath numpy._core._multiarray_umath";
  types.add_type({.spellings = {{multiarray, "_reconstruct"},
                                {"numpy.core._internal", "_reconstruct"},
                                {"numpy.core.numeric numpy._core.numeric", "_frombuffer"},
                                {"numpy.ma numpy.ma.core", "_mareconstruct"},
                                {"numpy.ma.mrecords", "_mrreconstruct"}},
                  .role = Role::array});
  types.add_type({.spellings = {{multiarray, "scalar"}}, .read = read_scalar, .build = build_scalar});
  types.add_type({.spellings = {{"numpy", "dtype"}, {"numpy._core._internal", "_convert_to_stringdtype_kwargs"}},
                  .role = Role::text,
                  .build = build_dtype_name});
  types.add_type({.spellings = {{"numpy.ma numpy.ma.core", "MaskedConstant"}},
                  .role = Role::missing,
                  .read = [](Object /*masked*/) { return Reading{Role::missing}; }});
  types.add_type({.spellings = {{"numpy", "matrix ndarray recarray record"},
                                {"numpy.rec", "recarray"},
                                {"numpy.ma numpy.ma.core", "MaskedArray"},
                                {"numpy.ma.mrecords", "MaskedRecords"}}});
}

}  // namespace brine::types
