// Tensors for other libraries, as far as the DLPack header of this build allows.

#include "objects.hpp"

#if __has_include(<dlpack/dlpack.h>)
#include <brine/pytorch/dlpack.hpp>
#endif

using namespace brine;
using namespace brine::c;

#ifdef DLPACK_DLL
brine_status brine_tensor_to_dlpack(const brine_tensor* tensor, brine_dtype dtype, bool share, int32_t threads,
                                    DLManagedTensor** exported, brine_error** error) {
  return guard(error, [&] {
    need(exported, "exported") = nullptr;
    *exported = pytorch::to_dlpack(unwrap(tensor), {dtype_from_c(dtype), share, {threads_from_c(threads)}}).release();
  });
}
#else
brine_status brine_tensor_to_dlpack(const brine_tensor*, brine_dtype, bool, int32_t, DLManagedTensor** exported,
                                    brine_error** error) {
  return guard(error, [&] {
    need(exported, "exported") = nullptr;
    refuse("this brine was built without <dlpack/dlpack.h>", ErrorCode::unsupported);
  });
}
#endif

#ifdef DLPACK_MAJOR_VERSION
brine_status brine_tensor_to_versioned_dlpack(const brine_tensor* tensor, brine_dtype dtype, bool share,
                                              int32_t threads, DLManagedTensorVersioned** exported,
                                              brine_error** error) {
  return guard(error, [&] {
    need(exported, "exported") = nullptr;
    *exported =
        pytorch::to_versioned_dlpack(unwrap(tensor), {dtype_from_c(dtype), share, {threads_from_c(threads)}}).release();
  });
}
#else
brine_status brine_tensor_to_versioned_dlpack(const brine_tensor*, brine_dtype, bool, int32_t,
                                              DLManagedTensorVersioned** exported, brine_error** error) {
  return guard(error, [&] {
    need(exported, "exported") = nullptr;
    refuse("this brine was built without DLPack 1.0 or later", ErrorCode::unsupported);
  });
}
#endif
