#include "tensor/storage_classes.hpp"

namespace brine::detail {
namespace {

constexpr std::size_t eager_type_count = 17;  // those that torch.save writes, which come first

constexpr TypeName known_type_names[] = {
    {"Float", DType::float32},
    {"BFloat16", DType::bfloat16},
    {"Half", DType::float16},
    {"Long", DType::int64},
    {"Double", DType::float64},
    {"Int", DType::int32},
    {"Short", DType::int16},
    {"Char", DType::int8},
    {"Byte", DType::uint8},
    {"Bool", DType::boolean},
    {"ComplexFloat", DType::complex64},
    {"ComplexDouble", DType::complex128},
    {"QInt8", DType::qint8},
    {"QUInt8", DType::quint8},
    {"QInt32", DType::qint32},
    {"QUInt4x2", DType::quint4x2},
    {"QUInt2x4", DType::quint2x4},
    // Only TorchScript writes these.
    {"UInt16", DType::uint16},
    {"UInt32", DType::uint32},
    {"UInt64", DType::uint64},
    {"ComplexHalf", DType::complex32},
    {"BComplex32", DType::bcomplex32},
    {"Float8_e5m2", DType::float8_e5m2},
    {"Float8_e4m3fn", DType::float8_e4m3fn},
    {"Float8_e5m2fnuz", DType::float8_e5m2fnuz},
    {"Float8_e4m3fnuz", DType::float8_e4m3fnuz},
    {"Float8_e8m0fnu", DType::float8_e8m0fnu},
    {"Float4_e2m1fn_x2", DType::float4_e2m1fn_x2},
    {"Bits1x8", DType::bits1x8},
    {"Bits2x4", DType::bits2x4},
    {"Bits4x2", DType::bits4x2},
    {"Bits8", DType::bits8},
    {"Bits16", DType::bits16},
};

std::optional<DType> class_dtype(Global type, std::string_view suffix) noexcept {
  std::string_view name = type.name();
  if ((type.module() != "torch" && type.module() != "torch.cuda") || !name.ends_with(suffix)) return std::nullopt;
  name.remove_suffix(suffix.size());
  for (const auto [stem, dtype] : known_type_names) {
    if (stem == name) return dtype;
  }
  return std::nullopt;
}

}  // namespace

std::span<const TypeName> type_names() noexcept { return known_type_names; }

std::optional<DType> storage_class_dtype(Global storage_class) noexcept {
  if (const std::optional<DType> dtype = class_dtype(storage_class, "Storage")) return dtype;
  const bool is_torch = storage_class.module() == "torch.storage" || storage_class.module() == "torch";
  const bool is_untyped = storage_class.name() == "UntypedStorage" || storage_class.name() == "_UntypedStorage";
  return is_torch && is_untyped ? std::optional(DType::uint8) : std::nullopt;
}

std::optional<std::string> storage_class_name(DType dtype) {
  for (const TypeName& type : std::span(known_type_names).first(eager_type_count)) {
    if (type.dtype == dtype) return std::string(type.stem) + "Storage";
  }
  return std::nullopt;
}

std::optional<DType> tensor_class_dtype(Global tensor_class) noexcept { return class_dtype(tensor_class, "Tensor"); }

const std::vector<std::string>& torch_constants() {
  static const std::vector<std::string> constants = [] {
    std::vector<std::string> names{"per_tensor_affine", "per_tensor_symmetric", "per_channel_affine",
                                   "per_channel_symmetric", "per_channel_affine_float_qparams"};
    for (const DType dtype : all_dtypes()) names.emplace_back(name_of(dtype));
    for (char bits = '1'; bits < '8'; ++bits) {  // dtypes that only meta tensors and wrapper subclasses can have
      names.push_back(std::string("int") + bits);
      names.push_back(std::string("uint") + bits);
    }
    return names;
  }();
  return constants;
}

}  // namespace brine::detail
