#include <brine/internal/numpy_records.hpp>

#include "numpy/forms.hpp"

namespace brine::detail {

bool claims_records(Value array) noexcept {
  try {
    return numpy::is_array(array) && !dtype_form(array_form(array).dtype).names.is_none();
  } catch (const std::exception&) {
    return false;  // it makes no such claim
  }
}

}  // namespace brine::detail
