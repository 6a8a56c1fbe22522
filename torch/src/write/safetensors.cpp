#include <brine/internal/endian.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/json_text.hpp>
#include <brine/internal/utf8.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "tensor/safetensors_dtypes.hpp"
#include "write/formats.hpp"

namespace brine::detail {
namespace {

constexpr std::size_t header_length_size = 8;

void check_safetensors_name(const std::string& name) {
  if (name != "__metadata__" && is_utf8(name, Surrogates::refuse)) return;
  throw Error(ErrorCode::unsupported,
              "safetensors cannot hold this name; give it another with --rename (StateDict::rename)", {.tensor = name});
}

void check_safetensors_dtype(const Payload& payload) {
  const bool is_lone_pair = payload.dtype == DType::float4_e2m1fn_x2 && payload.tensor.shape().empty();
  if (safetensors_name(payload.dtype) && !is_lone_pair) return;
  fail_for_dtype("safetensors", payload);
}

/// The format allows no padding, so only putting the widest elements first keeps every tensor aligned.
std::vector<std::size_t> widest_first(const std::vector<Payload>& payloads) {
  std::vector<std::size_t> order(payloads.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(SIZE_MAX - item_size(payloads[i].dtype), i); });
  return order;
}

void append_header_entry(std::string& header, const Payload& payload, std::uint64_t offset) {
  std::vector<std::uint64_t> shape(payload.tensor.shape().begin(), payload.tensor.shape().end());
  if (payload.dtype == DType::float4_e2m1fn_x2) shape.back() *= 2;  // the format counts numbers, and PyTorch bytes
  header += ',';
  append_json_string(header, payload.name);
  fmt::format_to(std::back_inserter(header), R"(:{{"dtype":"{}","shape":[{}],"data_offsets":[{},{}]}})",
                 *safetensors_name(payload.dtype), fmt::join(shape, ","), offset, offset + payload.size());
}

void append_metadata(std::string& header, std::map<std::string, std::string> metadata) {
  metadata.try_emplace("format", "pt");
  header += R"("__metadata__":)";
  char separator = '{';
  for (const auto& [key, value] : metadata) {
    if (!is_utf8(key, Surrogates::refuse) || !is_utf8(value, Surrogates::refuse)) {
      fail(ErrorCode::invalid_argument, "the metadata '{}' is not UTF-8", printable(key));
    }
    header += std::exchange(separator, ',');
    append_json_string(header, key);
    header += ':';
    append_json_string(header, value);
  }
  header += '}';
}

/// The header with its length in front. It lists the tensors as the state dict does.
std::string safetensors_header(const std::vector<Payload>& payloads,
                               const std::map<std::string, std::string>& metadata) {
  std::vector<std::uint64_t> offsets(payloads.size());
  std::uint64_t end = 0;
  for (const std::size_t i : widest_first(payloads)) offsets[i] = std::exchange(end, end + payloads[i].size());

  std::string header = std::string(header_length_size, '\0') + '{';
  append_metadata(header, metadata);
  for (std::size_t i = 0; i < payloads.size(); ++i) {
    append_header_entry(header, payloads[i], offsets[i]);
    if (header.size() >= longest_safetensors_header) {
      fail(ErrorCode::unsupported, "the names need more than the {} bytes of a safetensors header",
           longest_safetensors_header);
    }
  }
  header += '}';
  header.resize((header.size() + 7) / 8 * 8, ' ');
  store_little<std::uint64_t>(header.data(), header.size() - header_length_size);
  return header;
}

}  // namespace

WriteFile plan_safetensors(const pytorch::StateDict& tensors, Saving& saving) {
  std::vector<Payload> payloads;
  payloads.reserve(tensors.size());
  for (const pytorch::NamedTensor& entry : tensors) {
    check_safetensors_name(entry.name);
    payloads.push_back(saving.dense_payload(entry));
    check_safetensors_dtype(payloads.back());
  }
  saving.transfer().expect(payloads);
  std::string header = safetensors_header(payloads, saving.metadata());
  saving.budget().output().spend(header.size());
  return [payloads = std::move(payloads), header = std::move(header), &saving](const Writer& output) {
    output(bytes_of(header));
    for (const std::size_t i : widest_first(payloads)) saving.transfer().write(payloads[i], output);
  };
}

}  // namespace brine::detail
