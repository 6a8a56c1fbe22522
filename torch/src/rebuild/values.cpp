// PyTorch's values as C++ values, and as text.

#include <brine/internal/describe.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/utf8.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/pytorch/save.hpp>

#include <charconv>

#include "rebuild/arguments.hpp"
#include "tensor/tensor_data.hpp"

namespace brine::pytorch {
namespace {

Object object_of_class(Value value, std::string_view name) {
  const auto object = value.resolved().get_if<Object>();
  if (!object || !object->is_a("torch", name)) detail::fail_wrong_type(fmt::format("torch.{}", name), value);
  return *object;
}

Device parse_device(std::string_view text) {
  const std::size_t colon = text.find(':');
  Device device{std::string(detail::clipped(text.substr(0, colon)))};
  if (colon == std::string_view::npos) return device;
  const std::string_view digits = text.substr(colon + 1);
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), device.index.emplace());
  if (error != std::errc() || end != digits.data() + digits.size()) {
    detail::fail(ErrorCode::malformed, "'{}' is not the name of a device", detail::clipped(text));
  }
  return device;
}

Tuple make_dims(Builder& builder, std::span<const std::int64_t> dims) {
  return builder.tuple(std::vector<Value>(dims.begin(), dims.end()));
}

}  // namespace

std::optional<std::string> describe_tensor(Value value) {
  if (const Storage* storage = value.find_native<Storage>()) {
    return fmt::format("storage({}, {} bytes)", name_of(storage->dtype()), storage->size_bytes());
  }
  const std::optional<Tensor> tensor = find_tensor(value);
  if (!tensor) return std::nullopt;
  std::string text = fmt::format("{}({}, {}", tensor->is_parameter() ? "parameter" : "tensor", tensor->dtype_name(),
                                 detail::dims_text(tensor->shape()));
  if (tensor->layout() != Layout::strided) text += fmt::format(", {}", name_of(tensor->layout()));
  if (tensor->device() != "cpu") text += fmt::format(", {}", detail::clipped(tensor->device()));
  return text + ')';
}

std::optional<Value> describe_tensor_as_dict(Value value, Builder& builder) {
  const Storage* storage = value.find_native<Storage>();
  const std::optional<Tensor> tensor = storage ? Tensor(*storage) : find_tensor(value);
  if (!tensor) return std::nullopt;
  const Dict description = builder.dict();
  builder.set_item(description, "type", builder.str(storage ? "storage" : "tensor"));
  builder.set_item(description, "dtype", builder.str(detail::printable(tensor->dtype_name())));
  builder.set_item(description, "shape", make_dims(builder, tensor->shape()));
  builder.set_item(description, "layout", builder.str(name_of(tensor->layout())));
  builder.set_item(description, "device", builder.str(detail::printable(detail::clipped(tensor->device()))));
  return description;
}

}  // namespace brine::pytorch

namespace brine {

pytorch::Tensor Converter<pytorch::Tensor>::from(Value value) {
  if (auto tensor = pytorch::find_tensor(value)) return *tensor;
  if (const auto* storage = value.resolved().find_native<pytorch::Storage>()) return pytorch::Tensor(*storage);
  detail::fail_wrong_type("a tensor", value);
}

Value Converter<pytorch::Tensor>::make(Builder& builder, const pytorch::Tensor& tensor) {
  return pytorch::make_tensor(builder, tensor);
}

pytorch::Size Converter<pytorch::Size>::from(Value value) {
  const detail::DimVector dims = detail::read_dims(pytorch::object_of_class(value, "Size"), {});
  return {{dims.begin(), dims.end()}};
}

Value Converter<pytorch::Size>::make(Builder& builder, const pytorch::Size& size) {
  return builder.call(builder.global("torch", "Size"), {pytorch::make_dims(builder, size.dims)});
}

pytorch::Device Converter<pytorch::Device>::from(Value value) {
  const Tuple arguments = pytorch::object_of_class(value, "device").args();
  detail::check_count(arguments, 1, 2);
  pytorch::Device device = pytorch::parse_device(arguments[0].as<std::string_view>());
  if (arguments.size() == 2 && !arguments[1].is_none()) device.index = arguments[1].as<std::int64_t>();
  return device;
}

Value Converter<pytorch::Device>::make(Builder& builder, const pytorch::Device& device) {
  std::vector<Value> arguments{builder.str(device.type)};
  if (device.index) arguments.emplace_back(*device.index);
  return builder.call(builder.global("torch", "device"), arguments);
}

DType Converter<DType>::from(Value value) {
  const std::string_view name = detail::read_torch_name(value.resolved());
  if (const std::optional<DType> dtype = find_dtype(name)) return *dtype;
  detail::fail(ErrorCode::unsupported, "torch.{} is not a dtype that brine knows", name);
}

Value Converter<DType>::make(Builder& builder, DType dtype) { return builder.global("torch", name_of(dtype)); }

}  // namespace brine
