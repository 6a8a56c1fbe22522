// The reports as JSON. docs/command-line.md describes the members.

#include <brine/internal/number_text.hpp>
#include <brine/pytorch/check.hpp>
#include <brine/pytorch/diff.hpp>
#include <brine/pytorch/stats.hpp>
#include <brine/text.hpp>

#include <fmt/format.h>

#include <cmath>

namespace brine::pytorch {
namespace {

std::string number_json(std::optional<double> number) {
  return number && std::isfinite(*number) ? detail::float_text(*number) : "null";
}

std::string exact_json(Number number) {
  if (const double* real = std::get_if<double>(&number)) return number_json(*real);
  return std::visit([](auto integer) { return fmt::to_string(integer); }, number);
}

/// A reason can quote much of a file, and be repeated for each name.
std::string reason_json(const Error& reason) { return json_string(reason.message().substr(0, 200)); }

template <class Items, class ItemJson>
std::string array_json(const Items& items, ItemJson item_json) {
  std::string json = "[";
  for (const auto& item : items) json.append(json.size() > 1 ? ", " : "").append(item_json(item));
  return json + ']';
}

/// With each item on a line of its own.
template <class Items, class ItemJson>
std::string rows_json(const Items& items, ItemJson item_json) {
  std::string json = "[";
  for (const auto& item : items) json.append(json.size() > 1 ? ",\n  " : "\n  ").append(item_json(item));
  return json + (items.empty() ? "]" : "\n]");
}

std::string stats_json(const TensorStats& stats) {
  std::string json = R"({"name": )" + json_string(stats.name);
  if (const std::optional<Distribution>& finite = stats.finite) {
    json += fmt::format(R"(, "min": {}, "max": {}, "mean": {}, "std": {})", exact_json(finite->min),
                        exact_json(finite->max), number_json(finite->mean), number_json(finite->std));
    if (!finite->histogram.empty()) json += fmt::format(R"(, "histogram": [{}])", fmt::join(finite->histogram, ", "));
  } else {
    json += R"(, "min": null, "max": null, "mean": null, "std": null)";
  }
  if (stats.unreadable) {
    return json + R"(, "nan": null, "inf": null, "zeros": null, "count": null, "unreadable": )" +
           reason_json(*stats.unreadable) + '}';
  }
  return json + fmt::format(R"(, "nan": {}, "inf": {}, "zeros": {}, "count": {}}})", stats.nan, stats.inf, stats.zeros,
                            stats.count);
}

std::string change_json(const Change& change) {
  constexpr std::string_view kinds[] = {"shape", "dtype", "elements", "value"};
  return fmt::format(R"({{"name": {}, "kind": "{}", "a": {}, "b": {}, "max_abs_diff": {}, "max_rel_diff": {}, )"
                     R"("compared": {}, "differing": {}, "not_finite": {}}})",
                     json_string(change.name), kinds[static_cast<std::size_t>(change.kind)], json_string(change.a),
                     json_string(change.b), number_json(change.max_abs_diff), number_json(change.max_rel_diff),
                     change.compared, change.differing, change.not_finite);
}

}  // namespace

std::string to_json(std::span<const TensorStats> tensors) {
  return R"({"tensors": )" + rows_json(tensors, stats_json) + '}';
}

std::string to_json(const DiffReport& report) {
  const auto uncompared_json = [](const Uncompared& entry) {
    return fmt::format(R"({{"name": {}, "reason": {}}})", json_string(entry.name), reason_json(entry.reason));
  };
  return fmt::format(
      R"({{"only_in_a": {}, "only_in_b": {}, "changed": {}, "not_compared": {}, "same_tensors": {}, "notes": {}}})",
      rows_json(report.only_in_a, json_string), rows_json(report.only_in_b, json_string),
      rows_json(report.changed, change_json), rows_json(report.not_compared, uncompared_json), report.same_tensors,
      array_json(report.notes, json_string));
}

std::string to_json(const FileCheck& file) {
  const auto format_json = [](Format format) { return json_string(name_of(format)); };
  return fmt::format(
      R"({{"file": {}, "format": {}, "ok": {}, "globals": {}, "unknown": {}, "refused": {}, "error": {}, )"
      R"("wrappers": {}, "protocol": {}, "tensors": {}, "unreadable_tensors": {}, "verified_crcs": {}, "notes": {}}})",
      json_string(file.file), format_json(file.format), file.is_ok(), array_json(file.globals, json_string),
      array_json(file.unknown, json_string), array_json(file.refused, json_string),
      file.error ? json_string(file.error->what()) : "null", array_json(file.wrappers, format_json), file.protocol,
      file.tensors, file.unreadable_tensors, file.verified_crcs, array_json(file.notes, json_string));
}

}  // namespace brine::pytorch
