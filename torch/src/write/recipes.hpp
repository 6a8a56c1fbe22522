#pragma once

#include <brine/internal/node_map.hpp>

#include <boost/container/static_vector.hpp>

#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "write/saving.hpp"
#include "write/trimming.hpp"

namespace brine::detail {

/// Why a PyTorch zip cannot hold the tensor. It holds some that cannot be read, since it needs no dense form.
[[nodiscard]] std::optional<Error> why_unsavable(const pytorch::Tensor& tensor);

/// Spells tensors and storages as `torch.save` does today, and collects the storages that those spellings name.
class TensorRecipes {
 public:
  TensorRecipes(const Saving& saving, const Trimming& trimming);

  /// For `DumpOptions::replace`.
  [[nodiscard]] std::optional<Value> replace(Value value, Builder& builder);

  std::vector<Payload> payloads;       ///< The content of each storage. Its key is its index.
  std::vector<pytorch::Tensor> views;  ///< Every tensor that was written as a view of a storage.

 private:
  using Arguments = boost::container::static_vector<Value, 8>;

  /// A storage of the output.
  struct Record {
    std::size_t key;
    std::optional<DType> dtype;  ///< Empty for an untyped one.
  };
  /// The storage or tensor that a record comes from, the dtype in which it is read, and that in which it is written.
  using Origin = std::tuple<const void*, DType, DType>;

  std::optional<Value> replace_tensor(Value value, const pytorch::Tensor& tensor);
  Value bare_tensor(const pytorch::Tensor& tensor, bool requires_grad);
  Value sparse_tensor(const pytorch::Tensor& tensor, const pytorch::SparseParts& parts, DType dtype);
  Value quantized_tensor(const pytorch::Tensor& tensor, const pytorch::Quantization& quantization);
  Value dense_tensor(const pytorch::Tensor& tensor, DType dtype, bool requires_grad = false);

  /// The storage, offset, sizes and strides with which rebuild functions start.
  struct View {
    Arguments args;
    Record record;
    bool shows_storage;  ///< The stored values are as they were, so conj and neg still apply.
  };
  View view_of(const pytorch::Tensor& tensor, DType dtype);
  Record storage_record(const pytorch::Storage& storage, DType from, DType to);
  Record add_record(const Origin& origin, const pytorch::Tensor& content, std::optional<DType> dtype);
  Value persistent_id(const Record& record);

  Value call(std::string_view module, std::string_view name, Values args);
  Value global(std::string_view module, std::string_view name);
  Value dtype_global(DType dtype) { return global("torch", name_of(dtype)); }
  Value dims(std::span<const std::int64_t> numbers);

  const Saving& saving_;
  const Trimming& trimming_;
  NodeMap<std::string_view> names_;                   // for errors
  NodeMap<std::pair<Origin, Record>> first_records_;  // of each storage or tensor
  std::map<Origin, Record> further_records_;
  // What the spelling of every tensor repeats, made once.
  std::vector<Global> globals_;
  std::optional<std::pair<Value, Value>> storage_and_cpu_;
  NodeSet own_ids_;
  Builder* builder_ = nullptr;  // of the call to `replace` that is under way
  std::string_view name_;       // of the tensor in that call
};

}  // namespace brine::detail
