#include "rebuild/arguments.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/fail.hpp>
#include <brine/pytorch/classes.hpp>

#include "tensor/calls.hpp"

namespace brine::detail {

DimVector read_dims(Value dims, const Limits& limits) {
  DimVector numbers;
  for (const Value item : dims_in(dims, limits)) numbers.push_back(item.as<std::int64_t>());
  return numbers;
}

std::string_view read_torch_name(Value global) {
  const auto name = global.get_if<Global>();
  if (!name || name->module() != "torch") fail_wrong_type("a constant such as torch.float32", global);
  return clipped(name->name());
}

std::string_view read_layout_name(Value layout) {
  const auto object = layout.get_if<Object>();
  if (!object || !object->is_a("torch.serialization", "_get_layout")) return read_torch_name(layout);
  auto name = object->args()[0].as<std::string_view>();
  if (name.starts_with("torch.")) name.remove_prefix(std::string_view("torch.").size());
  return clipped(name);
}

std::string read_device_name(Value device) {
  if (const auto name = device.get_if<Str>()) return std::string(clipped(name->view()));
  const pytorch::Device parsed = Converter<pytorch::Device>::from(device);
  return parsed.index ? fmt::format("{}:{}", parsed.type, *parsed.index) : parsed.type;
}

bool read_flag(Value flag) {
  if (const auto number = flag.get_if<std::int64_t>()) return *number != 0;
  return flag.as<bool>();
}

void check_count(Items arguments, std::size_t least, std::size_t most) {
  if (arguments.size() >= least && arguments.size() <= most) return;
  const std::string wanted = least == most ? std::to_string(least) : fmt::format("{} to {}", least, most);
  fail(ErrorCode::wrong_type, "expected {} values, found {}", wanted, arguments.size());
}

std::string_view clipped(std::string_view name) noexcept { return name.substr(0, 64); }

}  // namespace brine::detail
