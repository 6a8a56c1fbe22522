#include "check/tensor_census.hpp"

#include <brine/internal/holdings.hpp>
#include <brine/pytorch/classes.hpp>

#include <fmt/core.h>

#include "survey/pieces.hpp"
#include "tensor/factories.hpp"

namespace brine::detail {
namespace {

class Census {
 public:
  Census(const Document& document, Budget& budget, pytorch::FileCheck& file) noexcept
      : document_(document), budget_(budget), file_(file) {}

  void run() {
    if (!may_hold_arrays(document_)) return;
    for_each_object(document_.root(), budget_.work(), [this](Value object) {
      const std::optional<pytorch::Tensor> tensor = tensor_at(object);
      if (tensor) count(*tensor);
      return !tensor;
    });
    if (file_.unreadable_tensors > 0) {
      file_.notes.push_back(
          fmt::format("tensors that brine cannot read were not examined ({})", file_.unreadable_tensors));
    }
    if (fault_) throw Error(*fault_);
  }

 private:
  std::optional<pytorch::Tensor> tensor_at(Value value) {
    if (std::optional<pytorch::Tensor> tensor = pytorch::find_tensor(value)) return tensor;
    if (value.kind() == Kind::persistent) return std::nullopt;
    return numpy_tensor(value, sharing_with(document_), budget_.limits(), budget_.work());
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
  std::optional<Error> fault_;
};

}  // namespace

void take_census(const Document& document, Budget& budget, pytorch::FileCheck& file) {
  Census(document, budget, file).run();
}

}  // namespace brine::detail
