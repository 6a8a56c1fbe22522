#include "write/recipes.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/fail.hpp>
#include <brine/internal/strided.hpp>
#include <brine/pytorch/classes.hpp>

#include <algorithm>

#include "tensor/access.hpp"
#include "tensor/calls.hpp"
#include "tensor/factories.hpp"
#include "tensor/storage_classes.hpp"

namespace brine::detail {
namespace {

constexpr std::string_view utils_module = "torch._utils";

}  // namespace

std::optional<Error> why_unsavable(const Tensor& tensor) {
  std::optional<Error> reason = tensor.why_unreadable();
  if (!reason || tensor.sparse_parts()) return std::nullopt;
  if (tensor.is_meta() && tensor.layout() == pytorch::Layout::strided) return std::nullopt;
  // An expanded view is written as that, however large its dense form is.
  const bool is_view = tensor.storage() && kind_of(tensor.dtype()) != DTypeKind::quantized;
  return is_view && reason->code() == ErrorCode::over_limit ? std::nullopt : reason;
}

TensorRecipes::TensorRecipes(const Saving& saving, const Trimming& trimming) : saving_(saving), trimming_(trimming) {
  names_.reserve_more(saving.tensors().size());
  for (const auto& [name, tensor] : saving.tensors()) names_.add(tensor.identity(), name);
}

std::optional<Value> TensorRecipes::replace(Value value, Builder& builder) {
  builder_ = &builder;
  name_ = {};
  if (const std::optional<Tensor> tensor = pytorch::find_tensor(value)) return replace_tensor(value, *tensor);
  if (const Storage* storage = value.find_native<Storage>()) {
    views.emplace_back(*storage);
    return persistent_id(storage_record(*storage, storage->dtype(), storage->dtype()));
  }
  if (value.kind() == Kind::persistent && !own_ids_.contains(value.identity())) {
    fail(ErrorCode::unsupported, "a checkpoint cannot hold {}, which is no storage that brine knows", describe(value));
  }
  if (const auto object = value.get_if<Object>(); object && object->recipe().callee.find_native<Storage>()) {
    fail(ErrorCode::unsupported, "a checkpoint cannot hold a call of a storage");
  }
  return std::nullopt;
}

std::optional<Value> TensorRecipes::replace_tensor(Value value, const Tensor& tensor) {
  if (const std::string_view* const name = names_.find(tensor.identity())) name_ = *name;

  const std::optional<Object> object = value.get_if<Object>();  // the tar format has persistent ids for tensors
  const bool is_subclass = is_wrapper_subclass(tensor);
  if (tensor.layout() == pytorch::Layout::nested || why_unsavable(tensor) ||
      (is_subclass && !saving_.is_chosen(tensor))) {
    // The call stays as it came, and the tensors and storages in it are spelled one by one.
    if (object && !saving_.is_chosen(tensor)) return std::nullopt;
    if (object && (is_subclass || tensor.layout() == pytorch::Layout::nested)) {
      throw Error(ErrorCode::unsupported, "a nested tensor or a wrapper subclass cannot be saved in another dtype",
                  {.tensor = std::string(name_)});
    }
    if (!tensor.why_unreadable()) saving_.check_subclass({std::string(name_), tensor});
    const Error is_nested(ErrorCode::unsupported, "a nested tensor can only be saved as its components");
    fail_to_save(tensor.why_unreadable().value_or(is_nested), name_);
  }

  if (object && is_typed_tensor(*object) && !is_subclass) {
    const Recipe inner = bare_tensor(tensor, tensor.requires_grad()).as<Object>().recipe();
    return call(typed_tensor_functions[0].module, typed_tensor_functions[0].name,
                {inner.callee, object->args()[1], inner.args, object->args()[3]});
  }
  if (!tensor.is_parameter()) return bare_tensor(tensor, tensor.requires_grad());
  // Left as it is, the wrapped tensor keeps its own class; but only the parameter has a name to be chosen by.
  if (object && is_call_of(parameter_functions, *object) && saving_.options().dtype_pattern.empty())
    return std::nullopt;
  std::vector<Value> args{bare_tensor(tensor, false), tensor.requires_grad(), builder_->ordered_dict()};
  const std::optional<Value> state = object && !is_subclass ? tensor_state(*object) : std::nullopt;
  if (state) args.push_back(*state);
  return call(utils_module, state ? "_rebuild_parameter_with_state" : "_rebuild_parameter", args);
}

Value TensorRecipes::bare_tensor(const Tensor& tensor, bool requires_grad) {
  const DType dtype = saving_.dtype_for(tensor);
  if (tensor.is_meta()) {
    const Value type = dtype == DType::unknown ? builder_->global("torch", tensor.dtype_name()) : dtype_global(dtype);
    return call(utils_module, "_rebuild_meta_tensor_no_storage",
                {type, dims(tensor.shape()), dims(tensor.strides()), requires_grad});
  }
  if (const auto parts = tensor.sparse_parts()) return sparse_tensor(tensor, *parts, dtype);
  if (kind_of(dtype) == DTypeKind::quantized) {
    if (const auto quantization = tensor.quantization()) return quantized_tensor(tensor, *quantization);
  }
  return dense_tensor(tensor, dtype, requires_grad);
}

Value TensorRecipes::sparse_tensor(const Tensor& tensor, const pytorch::SparseParts& parts, DType dtype) {
  std::vector<Value> data;
  if (const auto& compressed = parts.compressed_indices) data.push_back(dense_tensor(*compressed, compressed->dtype()));
  data.push_back(dense_tensor(parts.indices, parts.indices.dtype()));
  data.push_back(dense_tensor(parts.values, dtype));
  data.push_back(call("torch", "Size", {dims(tensor.shape())}));
  if (parts.is_coalesced) data.emplace_back(true);
  const Value layout = builder_->str(fmt::format("torch.{}", name_of(tensor.layout())));
  return call(utils_module, "_rebuild_sparse_tensor",
              {call("torch.serialization", "_get_layout", {layout}), builder_->tuple(data)});
}

Value TensorRecipes::quantized_tensor(const Tensor& tensor, const pytorch::Quantization& quantization) {
  const auto& [integers, scales, zero_points, axis] = quantization;
  Arguments args = view_of(tensor, tensor.dtype()).args;
  if (axis) {
    args.emplace_back(
        builder_->tuple({global("torch", "per_channel_affine"), dense_tensor(scales, scales.dtype()),
                         dense_tensor(zero_points, zero_points.dtype()), static_cast<std::int64_t>(*axis)}));
  } else {
    args.emplace_back(builder_->tuple({global("torch", "per_tensor_affine"), scales.to_vector<double>().at(0),
                                       zero_points.to_vector<std::int64_t>().at(0)}));
  }
  args.insert(args.end(), {false, builder_->ordered_dict()});
  return call(utils_module, "_rebuild_qtensor", Values(args.data(), args.size()));
}

Value TensorRecipes::dense_tensor(const Tensor& tensor, DType dtype, bool requires_grad) {
  auto [args, record, shows_storage] = view_of(tensor, dtype);
  args.insert(args.end(), {requires_grad, builder_->ordered_dict()});
  const bool storage_gives_dtype = record.dtype == dtype;
  if (!storage_gives_dtype) args.push_back(dtype_global(dtype));
  if (shows_storage && (tensor.is_conj() || tensor.is_neg())) {
    const Dict flags = builder_->dict();
    if (tensor.is_conj()) builder_->set_item(flags, "conj", true);
    if (tensor.is_neg()) builder_->set_item(flags, "neg", true);
    args.emplace_back(flags);
  }
  return call(utils_module, storage_gives_dtype ? "_rebuild_tensor_v2" : "_rebuild_tensor_v3",
              Values(args.data(), args.size()));
}

TensorRecipes::View TensorRecipes::view_of(const Tensor& tensor, DType dtype) {
  // Quantized integers get their dtype from the storage alone, and their values depend on the view.
  const std::optional<Storage> storage = tensor.storage();
  const bool is_quantized = kind_of(tensor.dtype()) == DTypeKind::quantized;
  if (storage && (!is_quantized || (dtype == tensor.dtype() && dtype == storage->dtype()))) {
    views.push_back(tensor);
    const Tensor& view = trimming_.view_for(tensor);
    const Record record = storage_record(*view.storage(), tensor.dtype(), dtype);
    return {{persistent_id(record), view.storage_offset(), dims(view.shape()), dims(view.strides())}, record, true};
  }
  const Record record = add_record({tensor.identity(), tensor.dtype(), dtype}, tensor, dtype);
  return {{persistent_id(record), 0, dims(tensor.shape()), dims(row_major_strides(tensor.shape()))}, record, false};
}

TensorRecipes::Record TensorRecipes::storage_record(const Storage& storage, DType from, DType to) {
  const auto whole = [&](DType dtype) {
    return Tensor(storage, dtype, {static_cast<std::int64_t>(storage.size_bytes() / item_size(dtype))}, {1});
  };
  if (from != to) return add_record({storage.identity(), from, to}, whole(from), to);
  if (storage.is_big_endian() && item_size(from) > 1) {
    const DType swapped = kind_of(from) == DTypeKind::quantized ? stored_dtype(from) : from;
    return add_record({storage.identity(), swapped, swapped}, whole(swapped), from);
  }
  // Copied as bytes, so that views in several dtypes go on sharing them.
  const bool was_untyped = storage.dtype() == DType::uint8 && from != DType::uint8;
  return add_record({storage.identity(), DType::uint8, DType::uint8}, whole(DType::uint8),
                    was_untyped ? std::nullopt : std::optional(storage.dtype()));
}

TensorRecipes::Record TensorRecipes::add_record(const Origin& origin, const Tensor& content,
                                                std::optional<DType> dtype) {
  if (dtype && !storage_class_name(*dtype)) dtype.reset();
  const Record record{payloads.size(), dtype};
  if (!first_records_.add(std::get<0>(origin), {origin, record})) {
    const auto& [first_origin, first] = *first_records_.find(std::get<0>(origin));
    if (first_origin == origin) return first;
    if (const auto [found, is_new] = further_records_.try_emplace(origin, record); !is_new) return found->second;
  }
  payloads.push_back({content, std::get<2>(origin), name_});
  return record;
}

Value TensorRecipes::persistent_id(const Record& record) {
  const Value type =
      record.dtype ? global("torch", *storage_class_name(*record.dtype)) : global("torch.storage", "UntypedStorage");
  const std::uint64_t count = payloads[record.key].size() / item_size(record.dtype.value_or(DType::uint8));
  if (!storage_and_cpu_) storage_and_cpu_.emplace(builder_->str("storage"), builder_->str("cpu"));
  const auto [storage, cpu] = *storage_and_cpu_;
  const Value key = builder_->str(std::to_string(record.key));
  const Value id = builder_->persistent(builder_->tuple({storage, type, key, cpu, static_cast<std::int64_t>(count)}));
  own_ids_.insert(id.identity());
  return id;
}

Value TensorRecipes::call(std::string_view module, std::string_view name, Values args) {
  return builder_->call(global(module, name), args);
}

Value TensorRecipes::global(std::string_view module, std::string_view name) {
  const auto known = std::ranges::find_if(globals_, [&](Global each) { return each.is(module, name); });
  return known != globals_.end() ? *known : globals_.emplace_back(builder_->global(module, name));
}

Value TensorRecipes::dims(std::span<const std::int64_t> numbers) {
  return builder_->tuple(std::vector<Value>(numbers.begin(), numbers.end()));
}

}  // namespace brine::detail
