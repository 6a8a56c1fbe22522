// NumPy's .npy and .npz.

#include <brine/internal/fail.hpp>
#include <brine/internal/utf8.hpp>
#include <brine/internal/zip_writer.hpp>
#include <brine/npy.hpp>

#include <fmt/core.h>

#include "state_dict/name_list.hpp"
#include "tensor/access.hpp"
#include "write/formats.hpp"

namespace brine::detail {
namespace {

bool is_numpy_dtype(DType dtype) {
  switch (kind_of(dtype)) {
    case DTypeKind::floating: return item_size(dtype) > 1 && dtype != DType::bfloat16;
    case DTypeKind::complex: return dtype == DType::complex64 || dtype == DType::complex128;
    case DTypeKind::quantized:
    case DTypeKind::opaque: return false;
    default: return true;
  }
}

std::string array_header(const Payload& payload) {
  if (!is_numpy_dtype(payload.dtype)) fail_for_dtype("NumPy", payload);
  return for_tensor(payload.name, [&] { return numpy::npy_header(payload.dtype, payload.tensor.shape()); });
}

void check_member_name(const std::string& name) {
  constexpr std::size_t longest = UINT16_MAX - std::string_view(".npy").size();
  if (name.size() <= longest && name.find('\0') == std::string::npos && is_utf8(name, Surrogates::refuse)) return;
  throw Error(ErrorCode::unsupported,
              "an .npz cannot hold this name; give it another with --rename (StateDict::rename)", {.tensor = name});
}

std::vector<Payload> array_payloads(const pytorch::StateDict& tensors, Saving& saving) {
  std::vector<Payload> payloads;
  for (const pytorch::NamedTensor& entry : tensors) payloads.push_back(saving.dense_payload(entry));
  saving.transfer().expect(payloads);
  for (const Payload& payload : payloads) saving.budget().output().spend(array_header(payload).size());
  return payloads;
}

void write_array(const Payload& payload, Saving& saving, const Writer& output) {
  output(bytes_of(array_header(payload)));
  saving.transfer().write(payload, output);
}

}  // namespace

WriteFile plan_npy(const pytorch::StateDict& tensors, Saving& saving) {
  if (tensors.size() != 1) {
    NameList names;
    for (const pytorch::NamedTensor& entry : tensors) names.add(entry.name);
    fail(ErrorCode::mismatch, "an .npy holds one tensor, but there are {}: {}; write an .npz, or pick one with {}",
         tensors.size(), names.text(), "--include (StateDict::include)");
  }
  return [payload = array_payloads(tensors, saving)[0], &saving](const Writer& output) {
    write_array(payload, saving, output);
  };
}

WriteFile plan_npz(const pytorch::StateDict& tensors, Saving& saving) {
  for (const pytorch::NamedTensor& entry : tensors) check_member_name(entry.name);
  return [payloads = array_payloads(tensors, saving), &saving](const Writer& output) {
    ZipWriter zip(output);
    for (const Payload& payload : payloads) {
      zip.add(fmt::format("{}.npy", payload.name), array_header(payload).size() + payload.size(),
              [&](const Writer& member) { write_array(payload, saving, member); });
    }
    zip.finish();
  };
}

}  // namespace brine::detail
