#pragma once

// What the formats have in common: which tensors are written, in which dtype, and what is told about it.

#include <set>

#include "state_dict/sharing.hpp"
#include "write/transfer.hpp"

namespace brine::detail {

/// Writes a file that has been checked and paid for, so that only its input or output can still fail.
using WriteFile = std::function<void(const Writer&)>;

/// One operation that writes tensors.
class Saving {
 public:
  Saving(const pytorch::StateDict& tensors, const pytorch::SaveOptions& options, Budget& budget);

  /// Those that were given, less the parts of dequantized weights and the further names of `tied_once`.
  [[nodiscard]] const pytorch::StateDict& tensors() const noexcept { return tensors_; }
  [[nodiscard]] const pytorch::SaveOptions& options() const noexcept { return options_; }
  [[nodiscard]] const std::map<std::string, std::string>& metadata() const noexcept { return metadata_; }
  [[nodiscard]] bool trims() const noexcept { return trims_; }
  void trim() noexcept { trims_ = true; }
  [[nodiscard]] Budget& budget() const noexcept { return budget_; }
  [[nodiscard]] Transfer& transfer() noexcept { return transfer_; }

  /// Whether the option `dtype` is meant for this tensor, whatever its own dtype.
  [[nodiscard]] bool is_chosen(const pytorch::Tensor& tensor) const;
  [[nodiscard]] DType dtype_for(const pytorch::Tensor& tensor) const;
  /// The tensor in dense form, for a format that has no other. It throws if there is none.
  [[nodiscard]] Payload dense_payload(const pytorch::NamedTensor& entry) const;
  /// Throws for a torchao weight that is not to be dequantized.
  void check_subclass(const pytorch::NamedTensor& entry) const;

  void note(const std::string& sentence) const;
  /// Notes "what: 'name', 'name'" for the tensors that `remark` gives a remark on, which may be empty.
  void note_tensors(std::string_view what,
                    const std::function<std::optional<std::string>(const pytorch::Tensor&)>& remark) const;
  /// Calls `write`, which writes the files that were planned, and notes what they could not hold.
  void run(Format format, const std::function<void()>& write);

 private:
  void choose_by_pattern();
  void leave_out_repeats();
  void note_overflows();

  pytorch::StateDict tensors_;
  const pytorch::SaveOptions& options_;
  Budget& budget_;
  Transfer transfer_;
  std::map<std::string, std::string> metadata_;
  std::set<TieKey> chosen_;
  bool trims_;
};

/// Throws unless the options make sense for the format.
void check_options(const pytorch::SaveOptions& options, Format format);

/// Throws `reason`, with the tensor's name and the way to leave the tensor out.
[[noreturn]] void fail_to_save(const Error& reason, std::string_view name);
/// Throws that the format has no such dtype, and the way around that.
[[noreturn]] void fail_for_dtype(std::string_view format, const Payload& payload);

}  // namespace brine::detail
