// A .safetensors file: the 64-bit length of a JSON header, the header, and the data that its offsets refer to.

#include <brine/internal/endian.hpp>

#include <algorithm>

#include "containers/fields.hpp"
#include "containers/formats.hpp"
#include "containers/source_storage.hpp"
#include "json/read_json.hpp"
#include "tensor/factories.hpp"
#include "tensor/safetensors_dtypes.hpp"

namespace brine::detail {
namespace {

struct DataRange {
  std::uint64_t begin;
  std::uint64_t end;

  auto operator<=>(const DataRange&) const = default;
};

std::optional<DType> find_safetensors_dtype(std::string_view name) {
  const std::span<const DType> dtypes = all_dtypes();
  const auto found = std::ranges::find(dtypes, name, safetensors_name);
  return found == dtypes.end() ? std::nullopt : std::optional(*found);
}

Source safetensors_part(const Source& source, DataRange range, std::string_view subject) {
  if (range.begin > range.end) fail(ErrorCode::malformed, "{} ends before it begins", subject);
  if (range.end > source.size()) {
    fail(ErrorCode::truncated, "the safetensors file is truncated: {} ends {} bytes after it", subject,
         range.end - source.size());
  }
  return source.slice(range.begin, range.end - range.begin);
}

pytorch::Tensor safetensors_tensor(Value record, Source content, const Limits& limits) {
  std::vector<std::int64_t> shape = field_dims(record["shape"], limits);
  const auto type = record["dtype"].as<std::string_view>();
  const std::optional<DType> dtype = find_safetensors_dtype(type);
  const bool is_paired = dtype == DType::float4_e2m1fn_x2;  // the format counts numbers, and PyTorch bytes
  if (!dtype || (is_paired && (shape.empty() || shape.back() % 2 != 0))) {
    const Error reason(ErrorCode::unsupported, "PyTorch has no dtype that can hold this tensor");
    return unreadable_tensor(reason, type, {shape, {}}, limits);
  }
  if (is_paired) shape.back() /= 2;

  const std::uint64_t size = content.size();
  pytorch::Tensor tensor =
      contiguous_tensor(range_storage({.dtype = *dtype}, std::move(content)), *dtype, shape, limits);
  if (tensor.size_bytes() != size) {
    fail(ErrorCode::malformed, "the tensor's shape needs {} bytes, but its offsets span {}", tensor.size_bytes(), size);
  }
  return tensor;
}

/// Returns where the data ends. The format forbids gaps and overlaps, so that no file can be read in two ways.
std::uint64_t check_tiling(std::vector<DataRange> ranges) {
  std::ranges::sort(ranges);
  std::uint64_t end = 0;
  for (const DataRange range : ranges) {
    if (range.begin != end) {
      fail(ErrorCode::malformed, "the tensors of the safetensors file {} at byte {} of its data",
           range.begin < end ? "overlap" : "leave a gap", std::min(range.begin, end));
    }
    end = range.end;
  }
  return end;
}

/// Whether `{"name": {"saved_offsets": [0, 0]}, ...}` has an offset other than 0.
bool has_offset(std::string_view sharding) {
  constexpr std::string_view field = "\"saved_offsets\": [";
  for (std::size_t at = sharding.find(field); at != std::string_view::npos; at = sharding.find(field, at)) {
    at = sharding.find_first_not_of("0, ", at + field.size());
    if (at != std::string_view::npos && sharding[at] != ']') return true;
  }
  return false;
}

void add_metadata(Container& container, Value metadata, std::string_view file) {
  if (metadata.kind() != Kind::dict) return;
  for (const auto [key, value] : metadata.as<Dict>()) {
    if (const std::optional<Str> text = value.get_if<Str>())
      container.metadata.emplace(key.as<Str>().view(), text->view());
  }
  const auto sharding = container.metadata.find("DCP_SHARDING_INFO");
  if (sharding != container.metadata.end() && (file.starts_with("shard-") || has_offset(sharding->second))) {
    container.notes.emplace_back("the file holds only one rank's part of each tensor; open its folder for the whole");
  }
}

Container read_safetensors(const FormatInput& input, Opening& opening) {
  const Source& source = input.file.content;
  constexpr std::uint64_t length_size = 8;
  constexpr std::string_view subject = "the safetensors header";
  const std::uint64_t data_start = length_size + load_little<std::uint64_t>(source.read(0, length_size).data());
  const Document header = read_json(
      safetensors_part(source, {length_size, data_start}, "its header").read_all().bytes(), subject, opening.budget());
  const Source data = source.slice(data_start, source.size() - data_start);

  Builder builder;
  const Dict tensors = builder.dict();
  std::vector<DataRange> ranges;
  for (const Entry entry : header.root().as<Entries>()) {
    const Value name = builder.import(header, entry.key);
    const auto read_tensor = [&] {
      const Value offsets = entry.value["data_offsets"];
      ranges.push_back({offsets[0].as<std::uint64_t>(), offsets[1].as<std::uint64_t>()});
      Source content = safetensors_part(data, ranges.back(), "a tensor's data");
      return tensor_value(builder, name, safetensors_tensor(entry.value, std::move(content), opening.limits()));
    };
    builder.set_item(tensors, name,
                     name == "__metadata__"
                         ? builder.import(header, entry.value)
                         : for_tensor(name.as<std::string_view>(), [&] { return reading(subject, read_tensor); }));
  }
  const std::uint64_t end = check_tiling(std::move(ranges));
  Container container{Format::safetensors, std::move(builder).finish(tensors), data.slice(end, data.size() - end)};
  add_metadata(container, header.root().find("__metadata__").value_or(None{}), input.name);
  return container;
}

}  // namespace

const FileFormat safetensors_file{has_format<Format::safetensors>, read_safetensors};

}  // namespace brine::detail
