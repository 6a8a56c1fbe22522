#include "numpy/joblib.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/fail.hpp>

#include "numpy/forms.hpp"

namespace brine::detail {
namespace {

/// A memory map is of no use without its file, so joblib loads it as a plain array.
Value class_of_wrapped(Object wrapper, Builder& builder) {
  const auto type = wrapper.attr("subclass").as<Global>();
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
  return spell_array(builder, class_of_wrapped(wrapper, builder), spell_shape(builder, shape), dtype, order == "F",
                     builder.bytes(Buffer::borrow(data)));
}

Value refuse_side_file(Object /*wrapper*/, Builder& /*builder*/, RawInput& /*input*/) {
  fail(
      ErrorCode::unsupported,
      "this was written by joblib before 0.10, which kept arrays in separate files; save it again with a newer joblib");
}

}  // namespace

void add_joblib_classes(Registry& classes) {
  // scikit-learn had a copy of joblib up to 0.22.
  for (const std::string package : {"joblib", "sklearn.externals.joblib"}) {
    classes.add(package + ".numpy_pickle", "NumpyArrayWrapper", Reconstructor::at_build(read_wrapped_array));
    for (const char* module : {".numpy_pickle", ".numpy_pickle_compat"}) {
      for (const char* name : {"NDArrayWrapper", "ZNDArrayWrapper"}) {
        classes.add(package + module, name, Reconstructor::at_build(refuse_side_file));
      }
    }
  }
}

}  // namespace brine::detail
