// NumPy's .npy and .npz.

#include <brine/internal/endian.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/utf8.hpp>
#include <brine/internal/zip_writer.hpp>

#include <fmt/format.h>

#include "state_dict/name_list.hpp"
#include "write/formats.hpp"

namespace brine::detail {
namespace {

std::optional<char> numpy_letter(DType dtype) {
  switch (kind_of(dtype)) {
    case DTypeKind::boolean: return 'b';
    case DTypeKind::signed_integer: return 'i';
    case DTypeKind::unsigned_integer: return 'u';
    case DTypeKind::floating:
      return item_size(dtype) > 1 && dtype != DType::bfloat16 ? std::optional('f') : std::nullopt;
    case DTypeKind::complex: return item_size(dtype) >= 8 ? std::optional('c') : std::nullopt;
    default: return std::nullopt;
  }
}

/// Of version 1.0, and padded so that the data starts at a multiple of 64 bytes.
std::string npy_header(const Payload& payload) {
  constexpr std::size_t alignment = 64;
  constexpr std::size_t most_dimensions = 64;
  constexpr std::string_view start("\x93NUMPY\x01\0\0\0", 10);  // it ends with the length of the rest
  const std::optional<char> letter = numpy_letter(payload.dtype);
  if (!letter) fail_for_dtype("NumPy", payload);
  const std::span<const std::int64_t> shape = payload.tensor.shape();
  if (shape.size() > most_dimensions) {
    fail_to_save({ErrorCode::unsupported, "NumPy cannot hold so many dimensions"}, payload.name);
  }
  const std::size_t width = item_size(payload.dtype);
  std::string header =
      fmt::format("{}{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}", start, width == 1 ? '|' : '<',
                  *letter, width, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  header.resize((header.size() / alignment + 1) * alignment, ' ');
  header.back() = '\n';
  store_little(&header[start.size() - 2], static_cast<std::uint16_t>(header.size() - start.size()));
  return header;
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
  for (const Payload& payload : payloads) saving.budget().output().spend(npy_header(payload).size());
  return payloads;
}

void write_array(const Payload& payload, Saving& saving, const Writer& output) {
  output(bytes_of(npy_header(payload)));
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
      zip.add(fmt::format("{}.npy", payload.name), npy_header(payload).size() + payload.size(),
              [&](const Writer& member) { write_array(payload, saving, member); });
    }
    zip.finish();
  };
}

}  // namespace brine::detail
