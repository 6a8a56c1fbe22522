#include "numpy/joblib.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/numpy.hpp>

#include <algorithm>
#include <array>

#include "numpy/forms.hpp"

namespace brine::detail {
namespace {

/// A memory map is of no use without its file, so joblib loads it as a plain array.
Value class_of_wrapped(Value subclass, Builder& builder) {
  const auto type = subclass.as<Global>();
  return type.name() == "memmap" ? builder.global("numpy", "ndarray") : type;
}

Value read_wrapped_array(Object wrapper, Builder& builder, RawInput& input) {
  if (!Value(wrapper).earlier_states().empty()) fail(ErrorCode::malformed, "a joblib array is given its state twice");
  const Value dtype = wrapper.attr("dtype");
  const DtypeForm form = dtype_form(dtype);
  if (form.claims_objects) return input.load();

  const numpy::Shape shape = numpy_shape(wrapper.attr("shape"), builder.limits());
  const std::string_view order = numpy_text(wrapper.attr("order"));
  if (order != "C" && order != "F") {
    fail(ErrorCode::malformed, "the order of a joblib array cannot be {}", describe(wrapper.attr("order")));
  }
  if (!wrapper.find_attr("numpy_array_alignment_bytes").value_or(Value()).is_none()) {
    input.read(std::to_integer<std::size_t>(input.read(1)[0]));
  }
  const ByteSpan data = input.read(numpy_byte_size(shape, form.code.item_size));
  return spell_array(builder, class_of_wrapped(wrapper.attr("subclass"), builder), spell_shape(builder, shape), dtype,
                     order == "F", builder.bytes(Buffer::borrow(data)));
}

// scikit-learn had a copy of joblib up to 0.22.
constexpr std::array<std::string_view, 2> joblib_packages{"joblib.", "sklearn.externals.joblib."};

bool is_in_joblib(Global type, std::string_view module) noexcept {
  return std::ranges::any_of(joblib_packages, [&](std::string_view package) {
    return type.module().starts_with(package) && type.module().substr(package.size()) == module;
  });
}

}  // namespace

void add_joblib_classes(Registry& classes) {
  for (const std::string_view package : joblib_packages) {
    classes.add(std::string(package) + "numpy_pickle", "NumpyArrayWrapper",
                Reconstructor::at_build(read_wrapped_array));
  }
}

bool is_joblib_wrapper(Global type) noexcept {
  return type.name() == "NumpyArrayWrapper" && is_in_joblib(type, "numpy_pickle");
}

bool is_old_joblib_wrapper(Global type) noexcept {
  return (type.name() == "NDArrayWrapper" || type.name() == "ZNDArrayWrapper") &&
         (is_in_joblib(type, "numpy_pickle") || is_in_joblib(type, "numpy_pickle_compat"));
}

Value old_joblib_array(Object wrapper, Value loaded, Builder& builder) {
  const ArrayForm form = array_form(loaded);
  return spell_array(builder, class_of_wrapped(wrapper.attr("subclass"), builder), form.shape, form.dtype, form.fortran,
                     form.data);
}

Value old_joblib_array_of_bytes(Object wrapper, Value data, Builder& builder) {
  const Value state = wrapper.attr("state");  // that of `ndarray.__reduce__`, less the data
  return spell_array(builder, class_of_wrapped(wrapper.attr("init_args")[0], builder), state[1], state[2],
                     numpy_flag(state[3]), data);
}

}  // namespace brine::detail
