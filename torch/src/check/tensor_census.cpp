#include "check/tensor_census.hpp"

#include <brine/internal/node_set.hpp>
#include <brine/pytorch/classes.hpp>

#include <fmt/core.h>

#include "survey/pieces.hpp"
#include "tensor/factories.hpp"
#include "tensor/storage_data.hpp"

namespace brine::detail {
namespace {

class Census {
 public:
  Census(const Document& document, Budget& budget, pytorch::FileCheck& file) noexcept
      : document_(document), budget_(budget), file_(file) {}

  void run() {
    meet(document_.root());
    while (!todo_.empty()) {
      const Value value = todo_.back();
      todo_.pop_back();
      if (const std::optional<pytorch::Tensor> tensor = tensor_at(value)) {
        count(*tensor);
      } else {
        meet_parts(value);
      }
    }
    if (file_.unreadable_tensors > 0) {
      file_.notes.push_back(
          fmt::format("tensors that brine cannot read were not examined ({})", file_.unreadable_tensors));
    }
    if (fault_) throw Error(*fault_);
  }

 private:
  void meet(Value value) {
    budget_.work().spend(price::node);
    if (value.kind() >= Kind::tuple && value.kind() != Kind::global && seen_.insert(value.identity())) {
      todo_.push_back(value);
    }
  }
  void meet(Items items) {
    for (const Value item : items) meet(item);
  }
  void meet(Entries entries) {
    for (const auto [key, value] : entries) {
      meet(key);
      meet(value);
    }
  }

  /// As the pickle spells them, since a tensor counts wherever it lies.
  void meet_parts(Value value) {
    value.visit([this]<class Handle>(Handle handle) {
      if constexpr (std::derived_from<Handle, Items>) {
        meet(Items(handle));
      } else if constexpr (std::derived_from<Handle, Entries>) {
        meet(Entries(handle));
      } else if constexpr (std::same_as<Handle, Object>) {
        meet(Items(handle.args()));
        meet(handle.kwargs());
        meet(handle.items());
        meet(handle.entries());
      }
    });
    if (const std::optional<Value> state = value.state()) meet(*state);
    if (value.kind() == Kind::object) meet(value.resolved());
  }

  std::optional<pytorch::Tensor> tensor_at(Value value) {
    if (value.kind() != Kind::object && value.kind() != Kind::persistent) return std::nullopt;
    if (std::optional<pytorch::Tensor> tensor = pytorch::find_tensor(value)) return tensor;
    if (value.kind() == Kind::persistent) return std::nullopt;
    const auto share = [this](ByteSpan bytes, DType dtype, bool is_big_endian) {
      return memory_storage({.dtype = dtype, .is_big_endian = is_big_endian}, document_.share(bytes));
    };
    return numpy_tensor(value, share, budget_.limits(), budget_.work());
  }

  void count(const pytorch::Tensor& tensor) {
    ++file_.tensors;
    if (is_readable_sparse(tensor)) check_sparse_indices(tensor, budget_);
    const std::optional<Error> reason = tensor.why_unreadable();
    if (!reason || tensor.is_meta() || reason->code() == ErrorCode::over_limit) return;
    ++file_.unreadable_tensors;
    if (!fault_ && (reason->code() == ErrorCode::malformed || reason->code() == ErrorCode::truncated)) fault_ = reason;
  }

  const Document& document_;
  Budget& budget_;
  pytorch::FileCheck& file_;
  NodeSet seen_;
  std::vector<Value> todo_;
  std::optional<Error> fault_;
};

}  // namespace

void take_census(const Document& document, Budget& budget, pytorch::FileCheck& file) {
  Census(document, budget, file).run();
}

}  // namespace brine::detail
