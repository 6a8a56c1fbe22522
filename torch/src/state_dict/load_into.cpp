#include <brine/internal/fail.hpp>
#include <brine/internal/strided.hpp>
#include <brine/internal/utf8.hpp>
#include <brine/pytorch/load_into.hpp>

#include <algorithm>
#include <set>

#include "state_dict/name_list.hpp"
#include "tensor/access.hpp"
#include "tensor/factories.hpp"

namespace brine::pytorch {
namespace {

void check_destination(const Destination& destination) {
  if (std::ranges::any_of(destination.shape, [](std::int64_t size) { return size < 0; })) {
    detail::fail(ErrorCode::invalid_argument, "the destination '{}' has a negative size", destination.name);
  }
  const std::uint64_t needed = brine::size_bytes(destination.dtype, detail::element_count(destination.shape));
  if (destination.bytes.size() != needed) {
    detail::fail(ErrorCode::invalid_argument, "the destination '{}' has {} bytes, but {} of shape {} needs {}",
                 destination.name, destination.bytes.size(), name_of(destination.dtype),
                 detail::dims_text(destination.shape), needed);
  }
}

bool converts_by_value(DType from, DType to) {
  // As integers, a quantized tensor would lose its scale.
  if (kind_of(from) == DTypeKind::quantized) return kind_of(to) == DTypeKind::floating;
  return detail::can_convert(from, to);
}

std::optional<Mismatch> find_mismatch(const Tensor& tensor, const Destination& wanted, bool convert) {
  using enum Mismatch::Kind;
  if (!std::ranges::equal(tensor.shape(), wanted.shape)) {
    return Mismatch{
        wanted.name, shape,
        fmt::format("expected shape {}, found {}", detail::dims_text(wanted.shape), detail::dims_text(tensor.shape()))};
  }
  if (const std::optional<Error> error = tensor.why_unreadable()) {
    return Mismatch{wanted.name, unreadable, error->message()};
  }
  if (tensor.dtype() != wanted.dtype && !(convert && converts_by_value(tensor.dtype(), wanted.dtype))) {
    const char* hint = converts_by_value(tensor.dtype(), wanted.dtype) ? ", and 'convert' is not set" : "";
    return Mismatch{wanted.name, dtype,
                    fmt::format("expected {}, found {}{}", name_of(wanted.dtype), tensor.dtype_name(), hint)};
  }
  return std::nullopt;
}

}  // namespace

std::string LoadReport::text() const {
  detail::NameList absent;
  detail::NameList extra;
  detail::NameList unfit;
  for (const std::string& name : missing) absent.add(name);
  for (const std::string& name : unexpected) extra.add(name);
  for (const Mismatch& mismatch : mismatched) unfit.add(mismatch.name, mismatch.reason);

  std::string line = fmt::format("{} matched", loaded.size());
  if (!absent.empty()) line += "; missing: " + absent.text();
  if (!extra.empty()) line += "; unexpected: " + extra.text();
  if (!unfit.empty()) line += "; mismatched: " + unfit.text();
  return detail::printable(line);
}

LoadReport compare(const StateDict& tensors, std::span<const Destination> destinations,
                   const LoadIntoOptions& options) {
  LoadReport report;
  std::set<std::string_view> wanted;
  for (const Destination& destination : destinations) {
    check_destination(destination);
    if (!wanted.insert(destination.name).second) {
      detail::fail(ErrorCode::invalid_argument, "two destinations are named '{}'", destination.name);
    }
    const std::optional<Tensor> tensor = tensors.find(destination.name);
    if (!tensor) {
      report.missing.push_back(destination.name);
    } else if (std::optional<Mismatch> mismatch = find_mismatch(*tensor, destination, options.convert)) {
      report.mismatched.push_back(*std::move(mismatch));
    } else {
      report.loaded.push_back(destination.name);
    }
  }
  for (const NamedTensor& entry : tensors) {
    if (!wanted.contains(entry.name)) report.unexpected.push_back(entry.name);
  }
  return report;
}

LoadReport load_into(const StateDict& tensors, std::span<const Destination> destinations,
                     const LoadIntoOptions& options) {
  LoadReport report = compare(tensors, destinations, options);
  const bool fills_all = report.missing.empty() && report.mismatched.empty();
  if (!options.partial && !(options.ignore_unexpected ? fills_all : report.is_exact())) {
    detail::fail(ErrorCode::mismatch, "the tensors do not fit their destinations: {}", report.text());
  }
  auto next = report.loaded.begin();  // in the order of the destinations
  for (const Destination& destination : destinations) {
    if (next == report.loaded.end() || *next != destination.name) continue;
    ++next;
    detail::for_tensor(destination.name,
                       [&] { tensors.at(destination.name).read(destination.bytes, destination.dtype, options.read); });
  }
  return report;
}

}  // namespace brine::pytorch
