#include <brine/pytorch/summary.hpp>
#include <brine/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "commands/input.hpp"

namespace brine::cli {
namespace {

using pytorch::StateDict;
using pytorch::Tensor;
using Checksums = std::vector<std::optional<std::uint32_t>>;

constexpr std::size_t widest_column = 72;  // a longer cell pushes its own row out of line, and no other

std::string crc_text(std::uint32_t crc) { return fmt::format("{:08x}", crc); }

/// What is out of the ordinary about a tensor.
std::string remark_on(const Tensor& tensor) {
  if (const std::optional<Error> reason = tensor.why_unreadable(); reason && !tensor.is_meta()) {
    return "unreadable: " + reason->message();
  }
  std::string remark(tensor.layout() == pytorch::Layout::strided ? "" : name_of(tensor.layout()));
  if (tensor.device() != "cpu") remark.append(remark.empty() ? "" : ", ").append(tensor.device());
  return remark;
}

struct Row {
  std::array<std::string, 4> cells;  ///< Name, dtype, shape and size.
  std::string crc;
  std::string remark;
};

std::size_t columns_of(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; });
}

void print_rows(const std::vector<Row>& rows, Screen& screen) {
  std::array<std::size_t, 4> widths{};
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(columns_of(row.cells[i]), widest_column));
    }
  }
  for (const Row& row : rows) {
    std::string line = fmt::format("{:<{}}  {:<{}}  {:<{}}  {:>{}}", row.cells[0], widths[0], row.cells[1], widths[1],
                                   row.cells[2], widths[2], row.cells[3], widths[3]);
    if (!row.crc.empty()) line += "  " + row.crc;
    if (!row.remark.empty()) line += "  " + screen.styled(Style::yellow, row.remark);
    screen.print("{}\n", &row == &rows.front() ? screen.styled(Style::bold, line) : line);
  }
}

std::string totals_text(const pytorch::Totals& totals) {
  return fmt::format("{}, {}, {}", count_text(totals.tensors, "tensor"), count_text(totals.parameters, "parameter"),
                     size_text(totals.bytes));
}

void print_table(const StateDict& tensors, const Checksums& crcs, Screen& screen) {
  if (tensors.empty()) return screen.write("no tensors\n");
  const pytorch::Summary summary = pytorch::summarize(tensors);
  std::vector<Row> rows{{{"name", "dtype", "shape", "size"}, crcs.empty() ? "" : "crc32", ""}};
  for (const auto& [name, tensor] : tensors) {
    std::string crc;
    if (!crcs.empty()) crc = crcs[rows.size() - 1] ? crc_text(*crcs[rows.size() - 1]) : "-       ";
    rows.push_back({{printable(name), printable(tensor.dtype_name()),
                     fmt::format("[{}]", fmt::join(tensor.shape(), ", ")), size_text(tensor.size_bytes())},
                    std::move(crc),
                    printable(remark_on(tensor).substr(0, 200))});
  }
  print_rows(rows, screen);

  screen.print("\n{}", screen.styled(Style::bold, totals_text(summary)));
  if (summary.tied > 0) screen.print(" (not counting {})", count_text(summary.tied, "tied name"));
  screen.write("\n");
  if (summary.by_dtype.size() == 1) return;
  for (const pytorch::DTypeTotals& totals : summary.by_dtype) {
    screen.print("  {}: {}\n", printable(totals.dtype), totals_text(totals));
  }
}

std::string utf8_of(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

/// One tensor as a JSON object. `file` is given only where the tensor lies in another file than the one named.
std::string json_row(const pytorch::NamedTensor& entry, std::optional<std::uint32_t> crc, const Request& request) {
  const Tensor& tensor = entry.tensor;
  const std::optional<pytorch::Position> position = tensor.position();
  std::string row =
      fmt::format(R"({{"name": {}, "dtype": {}, "shape": [{}], "strides": [{}], "device": {}, "file_offset": {})",
                  json_string(entry.name), json_string(tensor.dtype_name()), fmt::join(tensor.shape(), ", "),
                  fmt::join(tensor.strides(), ", "), json_string(tensor.device()),
                  position ? std::to_string(position->offset) : "null");
  if (position && !position->file.empty() && position->file != path_of(request.file)) {
    row += R"(, "file": )" + json_string(utf8_of(position->file));
  }
  if (request.checksum) row += R"(, "crc32": )" + (crc ? json_string(crc_text(*crc)) : "null");
  if (tensor.layout() != pytorch::Layout::strided) row += R"(, "layout": )" + json_string(name_of(tensor.layout()));
  if (const std::optional<Error> reason = tensor.why_unreadable()) {
    row += R"(, "unreadable": )" + json_string(reason->message().substr(0, 200));
  }
  return row + '}';
}

void print_json_list(Format format, const StateDict& tensors, const Checksums& crcs, const Request& request,
                     Screen& screen) {
  screen.print(R"({{"format": "{}", "hidden": {}, "tensors": [)", name_of(format), tensors.hidden());
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    screen.write(i == 0 ? "\n  " : ",\n  ");
    screen.write(json_row(tensors.begin()[i], crcs.empty() ? std::nullopt : crcs[i], request));
  }
  screen.write(tensors.empty() ? "]}\n" : "\n]}\n");
}

/// A file can give one tensor a name for each of its bytes, and a row costs far more than that.
void check_cost(const StateDict& tensors, const Limits& limits) {
  Tally work("work", limits.work);
  for (const auto& [name, tensor] : tensors) work.spend(1024 + 8 * name.size() + 128 * tensor.shape().size());
}

}  // namespace

void list_tensors(const Request& request, Screen& screen) {
  const pytorch::Checkpoint checkpoint = open_checkpoint(request, screen);
  const StateDict tensors = select(checkpoint.state_dict(listing_of(request)), request.selection);
  check_cost(tensors, checkpoint.limits());
  screen.limit_output(checkpoint.limits());
  const Checksums crcs = request.checksum ? pytorch::checksums(tensors, checkpoint.limits()) : Checksums();
  if (request.json) {
    print_json_list(checkpoint.format(), tensors, crcs, request, screen);
  } else {
    print_table(tensors, crcs, screen);
  }
  note_hidden(tensors.hidden(), screen);
}

}  // namespace brine::cli
