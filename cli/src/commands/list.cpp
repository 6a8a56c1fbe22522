#include <brine/pytorch/names.hpp>
#include <brine/pytorch/summary.hpp>
#include <brine/text.hpp>

#include <fmt/format.h>

#include <algorithm>

#include "commands/input.hpp"
#include "commands/parts.hpp"
#include "commands/tables.hpp"
#include "terminal/columns.hpp"

namespace brine::cli {
namespace {

using pytorch::StateDict;
using pytorch::Tensor;
using Checksums = std::vector<std::optional<std::uint32_t>>;

/// The tensors to list, with what is known about each.
struct Listed {
  StateDict tensors;
  std::vector<std::size_t> tied_to;
  Checksums crcs;  ///< Empty unless they were asked for.

  [[nodiscard]] const pytorch::NamedTensor& operator[](std::size_t i) const { return tensors.begin()[i]; }
};

std::string crc_text(std::uint32_t crc) { return fmt::format("{:08x}", crc); }

/// What is out of the ordinary about a tensor.
std::string remark_on(const Listed& listed, std::size_t i) {
  const Tensor& tensor = listed[i].tensor;
  std::string remark;
  const auto add = [&](std::string_view words) { remark.append(remark.empty() ? "" : ", ").append(words); };
  if (tensor.layout() != pytorch::Layout::strided) add(name_of(tensor.layout()));
  if (tensor.device() != "cpu") add(tensor.device());
  if (listed.tied_to[i] != i) add("tied to " + listed[listed.tied_to[i]].name);
  if (const std::optional<Error> reason = tensor.why_unreadable(); reason && !tensor.is_meta()) {
    add(reason->code() == ErrorCode::over_limit ? "too large to make dense under these limits"
                                                : "unreadable: " + reason_text(*reason));
  }
  return remark.empty() ? remark : printable(remark.substr(0, 400));
}

std::string shape_text(const Tensor& tensor) {
  std::string text = "[";
  for (const std::int64_t size : tensor.shape()) text.append(text.size() > 1 ? ", " : "").append(std::to_string(size));
  return text += ']';
}

void print_rows(const Listed& listed, Screen& screen) {
  const bool has_crcs = !listed.crcs.empty();
  Columns table({"name", "dtype", "shape", "size", has_crcs ? "crc32" : ""}, "<<<><");
  std::vector<std::string> cells(has_crcs ? 5 : 4);
  for (std::size_t i = 0; i < listed.tensors.size(); ++i) {
    const auto& [name, tensor] = listed[i];
    cells[0] = printable(name);
    cells[1] = printable(tensor.dtype_name());
    cells[2] = shape_text(tensor);
    cells[3] = size_text(tensor.size_bytes());
    if (has_crcs) cells[4] = listed.crcs[i] ? crc_text(*listed.crcs[i]) : "-";
    table.add(cells, remark_on(listed, i));
  }
  table.print(screen);
}

void print_tree(const Listed& listed, std::size_t depth, Screen& screen) {
  Columns table({"name", "tensors", "parameters", "size", ""}, "<>>><");
  for (const pytorch::Branch& branch : pytorch::roll_up(listed.tensors, depth)) {
    std::vector cells{std::string(2 * branch.level, ' ') + printable(branch.name), digits_text(branch.tensors),
                      digits_text(branch.parameters), size_text(branch.bytes)};
    if (branch.tensor) {
      const Tensor& tensor = listed[*branch.tensor].tensor;
      cells.push_back(printable(tensor.dtype_name()) + ' ' + shape_text(tensor));
      table.add(cells, remark_on(listed, *branch.tensor));
    } else {
      cells.emplace_back();
      table.add(cells, branch.tied > 0 ? count_text(branch.tied, "tied name") : "");
    }
  }
  table.print(screen);
}

std::string totals_text(const pytorch::Totals& totals) {
  return fmt::format("{}, {}, {}", count_text(totals.tensors, "tensor"), count_text(totals.parameters, "parameter"),
                     size_text(totals.bytes));
}

void print_table(const Listed& listed, std::size_t depth, Screen& screen) {
  if (listed.tensors.empty()) return screen.write("no tensors\n");
  const pytorch::Summary summary = pytorch::summarize(listed.tensors);
  if (depth > 0) {
    print_tree(listed, depth, screen);
  } else {
    print_rows(listed, screen);
  }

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
std::string json_row(const Listed& listed, std::size_t i, const Request& request) {
  const pytorch::NamedTensor& entry = listed[i];
  const Tensor& tensor = entry.tensor;
  const std::optional<pytorch::Position> position = tensor.position();
  std::string row =
      fmt::format(R"({{"name": {}, "dtype": {}, "shape": [{}], "strides": [{}], "device": {}, "file_offset": {})",
                  json_string(entry.name), json_string(tensor.dtype_name()), fmt::join(tensor.shape(), ", "),
                  fmt::join(tensor.strides(), ", "), json_string(tensor.device()),
                  position ? std::to_string(position->offset) : "null");
  if (position && !position->file.empty() && position->file != path_of(request.file())) {
    row += R"(, "file": )" + json_string(utf8_of(position->file));
  }
  if (request.checksum) row += R"(, "crc32": )" + (listed.crcs[i] ? json_string(crc_text(*listed.crcs[i])) : "null");
  if (tensor.layout() != pytorch::Layout::strided) row += R"(, "layout": )" + json_string(name_of(tensor.layout()));
  if (const std::optional<Error> reason = tensor.why_unreadable()) {
    row += R"(, "unreadable": )" + json_string(reason->message().substr(0, 200));
  }
  if (listed.tied_to[i] != i) row += R"(, "tied_to": )" + json_string(listed[listed.tied_to[i]].name);
  return row + '}';
}

std::string json_branch(const pytorch::Branch& branch) {
  return fmt::format(R"({{"name": {}, "level": {}, "tensors": {}, "parameters": {}, "bytes": {}, "tied": {}}})",
                     json_string(branch.name), branch.level, branch.tensors, branch.parameters, branch.bytes,
                     branch.tied);
}

void print_json_list(const Part& part, const Listed& listed, const Request& request, Screen& screen) {
  const auto print_array = [&](std::size_t size, const auto& item) {
    const bool has_lines = !request.each && size > 0;
    screen.write(has_lines ? "[\n  " : "[");
    for (std::size_t i = 0; i < size; ++i) screen.print("{}{}", i == 0 ? "" : has_lines ? ",\n  " : ", ", item(i));
    screen.write(has_lines ? "\n]" : "]");
  };
  screen.print(R"({{"format": "{}", "hidden": {}, "tensors": )", name_of(part.format), listed.tensors.hidden());
  print_array(listed.tensors.size(), [&](std::size_t i) { return json_row(listed, i, request); });
  if (request.depth > 0) {
    const std::vector<pytorch::Branch> tree = pytorch::roll_up(listed.tensors, request.depth);
    screen.write(R"(, "tree": )");
    print_array(tree.size(), [&](std::size_t i) { return json_branch(tree[i]); });
  }
  if (const std::vector<std::string> tables = tables_as_json(part, screen); !tables.empty()) {
    screen.write(R"(, "tables": )");
    print_array(tables.size(), [&](std::size_t i) { return tables[i]; });
  }
  screen.write("}\n");
}

/// A file can give one tensor a name for each of its bytes, and a row costs far more than that.
void check_cost(const StateDict& tensors, std::size_t depth, const Limits& limits) {
  std::uint64_t work = 0;
  for (const auto& [name, tensor] : tensors) {
    const std::size_t rows = depth == 0 ? 1 : std::min<std::size_t>(depth, std::ranges::count(name, '.') + 1);
    work += rows * price::listed_row + name.size() * price::report_name_byte +
            tensor.shape().size() * price::listed_dimension;
  }
  spend_work(limits, work);
}

StateDict tensors_of(const Part& part, const Request& request, Screen& screen) {
  if (part.checkpoint != nullptr) return select_tensors(*part.checkpoint, request, screen);
  const StateDict all = pytorch::state_dict(*part.pickle, listing_of(request), part.limits);
  return select_further(request.selection.under ? all.under(*request.selection.under) : all, request, screen);
}

}  // namespace

void list_tensors(const Request& request, Screen& screen) {
  if (request.checksum && request.depth > 0 && !request.json) throw UsageError("a tree has no room for --checksum");
  for_each_part(request, screen, [&](const Part& part) {
    const StateDict tensors = tensors_of(part, request, screen);
    check_cost(tensors, request.depth, part.limits);
    const Listed listed{tensors, pytorch::tied_to(tensors),
                        request.checksum ? pytorch::checksums(tensors, part.limits) : Checksums()};
    if (request.json) return print_json_list(part, listed, request, screen);
    if (request.each) {
      screen.print("{}{}\n", part.number > 1 ? "\n" : "", screen.styled(Style::cyan, fmt::format("#{}", part.number)));
    }
    print_table(listed, request.depth, screen);
    print_tables(part, screen);
  });
}

}  // namespace brine::cli
