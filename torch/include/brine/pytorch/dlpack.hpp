#pragma once

// Hands tensors to other libraries through DLPack. It needs <dlpack/dlpack.h>, so <brine/pytorch.hpp> leaves it out.

#include <brine/pytorch/tensor.hpp>

#include <dlpack/dlpack.h>

#include <memory>
#include <string>
#include <vector>

namespace brine::detail {

inline DLDataType dlpack_type(DType dtype) {
  constexpr std::uint8_t bool_code = 6;  // kDLBool, which headers before DLPack 0.8 lack
  const auto of_code = [&](std::uint8_t code) {
    return DLDataType{code, static_cast<std::uint8_t>(8 * item_size(dtype)), 1};
  };
  switch (kind_of(dtype)) {
    case DTypeKind::boolean: return of_code(bool_code);
    case DTypeKind::signed_integer: return of_code(kDLInt);
    case DTypeKind::unsigned_integer: return of_code(kDLUInt);
    case DTypeKind::floating:
      if (item_size(dtype) > 1) return of_code(dtype == DType::bfloat16 ? kDLBfloat : kDLFloat);
      break;
    case DTypeKind::complex:
      if (dtype != DType::bcomplex32) return of_code(kDLComplex);
      break;
    default: break;
  }
  throw Error(ErrorCode::unsupported,
              "brine has no DLPack type for " + std::string(name_of(dtype)) + ": export the tensor in another dtype");
}

/// All that an exported tensor points to.
struct DLPackExport {
  DLManagedTensor managed{};
  std::vector<std::int64_t> shape;
  Buffer shared;
  std::unique_ptr<std::byte[]> copy;
};

}  // namespace brine::detail

namespace brine::pytorch {

struct DLPackOptions {
  std::optional<DType> dtype{};  ///< By default, the tensor's own.
  /// Exports the input's own bytes where they are contiguous and aligned to their element type. They may be mapped
  /// read-only, which DLPack cannot express, so ask for this only if the consumer never writes.
  bool share = false;
  ReadOptions read{};
};

struct DLPackDeleter {
  void operator()(DLManagedTensor* tensor) const noexcept { tensor->deleter(tensor); }
};

/// Call `release()` when a consumer takes the tensor over.
using DLPackTensor = std::unique_ptr<DLManagedTensor, DLPackDeleter>;

/// The elements as a row-major tensor on the CPU. Unless it is shared, it is a writable copy, aligned to 256 bytes.
[[nodiscard]] inline DLPackTensor to_dlpack(const Tensor& tensor, const DLPackOptions& options = {}) {
  if (const std::optional<Error> reason = tensor.why_unreadable()) throw Error(*reason);
  const DType dtype = options.dtype.value_or(tensor.dtype());
  auto exported = std::make_unique<detail::DLPackExport>();
  DLTensor& out = exported->managed.dl_tensor;
  out.dtype = detail::dlpack_type(dtype);

  if (options.share && dtype == tensor.dtype()) {
    const Buffer bytes = tensor.bytes(options.read);
    if (reinterpret_cast<std::uintptr_t>(bytes.data()) % item_size(dtype) == 0) exported->shared = bytes;
  }
  out.data = const_cast<std::byte*>(exported->shared.data());
  if (!out.data) {
    constexpr std::size_t alignment = 256;
    const std::size_t size = tensor.size_bytes(dtype);
    std::size_t room = size + alignment;
    exported->copy = std::make_unique_for_overwrite<std::byte[]>(room);
    out.data = exported->copy.get();
    std::align(alignment, size, out.data, room);
    tensor.read({static_cast<std::byte*>(out.data), size}, dtype, options.read);
  }

  exported->shape.assign(tensor.shape().begin(), tensor.shape().end());
  out.device = {kDLCPU, 0};
  out.ndim = static_cast<std::int32_t>(exported->shape.size());
  out.shape = exported->shape.data();
  exported->managed.manager_ctx = exported.get();
  exported->managed.deleter = [](DLManagedTensor* self) {
    delete static_cast<detail::DLPackExport*>(self->manager_ctx);
  };
  return DLPackTensor(&exported.release()->managed);
}

}  // namespace brine::pytorch
