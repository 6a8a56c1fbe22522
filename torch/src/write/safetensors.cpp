#include <brine/internal/endian.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/json_text.hpp>
#include <brine/internal/utf8.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "tensor/safetensors_dtypes.hpp"
#include "write/transfer.hpp"

namespace brine::pytorch {
namespace {

constexpr std::size_t header_length_size = 8;
constexpr std::size_t longest_safetensors_header = 100'000'000;  // what the safetensors package reads

void check_safetensors_name(const std::string& name) {
  if (name != "__metadata__" && detail::is_utf8(name, detail::Surrogates::refuse)) return;
  throw Error(ErrorCode::unsupported,
              "safetensors cannot hold this name; give it another with --rename (StateDict::rename)", {.tensor = name});
}

void check_safetensors_dtype(const detail::Payload& payload) {
  const bool is_lone_pair = payload.dtype == DType::float4_e2m1fn_x2 && payload.tensor.shape().empty();
  if (detail::safetensors_name(payload.dtype) && !is_lone_pair) return;
  std::string message = fmt::format("safetensors cannot hold this tensor of {}", name_of(payload.dtype));
  if (const DTypeKind kind = kind_of(payload.dtype); kind != DTypeKind::floating && kind != DTypeKind::quantized) {
    detail::fail_to_save(Error(ErrorCode::unsupported, message), payload.name);
  }
  throw Error(ErrorCode::unsupported, message + "; convert it with --dtype float32 (SaveOptions::dtype)",
              {.tensor = std::string(payload.name)});
}

std::vector<detail::Payload> safetensors_payloads(const StateDict& tensors, const SaveOptions& options) {
  std::vector<detail::Payload> payloads;
  payloads.reserve(tensors.size());
  for (const auto& [name, tensor] : tensors) {
    check_safetensors_name(name);
    if (const std::optional<Error> reason = tensor.why_unreadable()) detail::fail_to_save(*reason, name);
    payloads.push_back({tensor, detail::saved_dtype(tensor, options), name});
    check_safetensors_dtype(payloads.back());
  }
  return payloads;
}

/// The format allows no padding, so only putting the widest elements first keeps every tensor aligned.
std::vector<std::size_t> widest_first(const std::vector<detail::Payload>& payloads) {
  std::vector<std::size_t> order(payloads.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(SIZE_MAX - item_size(payloads[i].dtype), i); });
  return order;
}

void append_header_entry(std::string& header, const detail::Payload& payload, std::uint64_t offset) {
  std::vector<std::uint64_t> shape(payload.tensor.shape().begin(), payload.tensor.shape().end());
  if (payload.dtype == DType::float4_e2m1fn_x2) shape.back() *= 2;  // the format counts numbers, and PyTorch bytes
  header += ',';
  detail::append_json_string(header, payload.name);
  fmt::format_to(std::back_inserter(header), R"(:{{"dtype":"{}","shape":[{}],"data_offsets":[{},{}]}})",
                 *detail::safetensors_name(payload.dtype), fmt::join(shape, ","), offset, offset + payload.size());
}

/// The header with its length in front. It lists the tensors as the state dict does, and their data lies in `order`.
std::string safetensors_header(const std::vector<detail::Payload>& payloads, const std::vector<std::size_t>& order) {
  std::vector<std::uint64_t> offsets(payloads.size());
  std::uint64_t end = 0;
  for (const std::size_t i : order) offsets[i] = std::exchange(end, end + payloads[i].size());

  std::string header = std::string(header_length_size, '\0') + R"({"__metadata__":{"format":"pt"})";
  for (std::size_t i = 0; i < payloads.size(); ++i) {
    append_header_entry(header, payloads[i], offsets[i]);
    if (header.size() >= longest_safetensors_header) {
      detail::fail(ErrorCode::unsupported, "the names need more than the {} bytes of a safetensors header",
                   longest_safetensors_header);
    }
  }
  header += '}';
  header.resize((header.size() + 7) / 8 * 8, ' ');
  detail::store_little<std::uint64_t>(header.data(), header.size() - header_length_size);
  return header;
}

}  // namespace

void save_safetensors(const StateDict& tensors, const Writer& output, const SaveOptions& options) {
  detail::check_options(options);
  const std::vector<detail::Payload> payloads = safetensors_payloads(tensors, options);
  detail::Transfer transfer(payloads, options);
  const std::vector<std::size_t> order = widest_first(payloads);
  output(bytes_of(safetensors_header(payloads, order)));
  for (const std::size_t i : order) transfer.write(payloads[i], output);
}

void save_safetensors(const StateDict& tensors, const std::filesystem::path& path, const SaveOptions& options) {
  detail::write_whole_file(path, [&](const Writer& output) { save_safetensors(tensors, output, options); });
}

}  // namespace brine::pytorch
