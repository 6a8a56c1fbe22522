#include "write/saving.hpp"

#include <brine/internal/fail.hpp>

#include "state_dict/name_list.hpp"
#include "write/overflows.hpp"

namespace brine::detail {

using pytorch::NamedTensor;

Saving::Saving(const pytorch::StateDict& tensors, const pytorch::SaveOptions& options, Budget& budget)
    : tensors_(tensors),
      options_(options),
      budget_(budget),
      transfer_(options, budget),
      metadata_(options.metadata),
      trims_(options.trim || tensors.is_selection()) {
  if (!options.dtype_pattern.empty()) choose_by_pattern();
  if (options.dtype || options.tied_once) leave_out_repeats();
}

void Saving::choose_by_pattern() {
  for (const NamedTensor& entry : tensors_.include(options_.dtype_pattern)) chosen_.emplace(entry.tensor);
  if (chosen_.empty()) note(fmt::format("no name matches '{}', so every dtype stays", options_.dtype_pattern));
}

void Saving::leave_out_repeats() {
  const std::unordered_set<const void*> parts = parts_of_wrappers(
      tensors_, [&](const Tensor& wrapper) { return !wrapper.why_unreadable() && is_chosen(wrapper); });
  std::map<TieKey, std::string_view> first_names;
  std::vector<NamedTensor> kept;
  NameList tied;
  for (const NamedTensor& entry : tensors_) {
    if (parts.contains(entry.tensor.identity())) continue;
    const std::string_view first =
        options_.tied_once ? first_names.try_emplace(TieKey(entry.tensor), entry.name).first->second : entry.name;
    if (first == entry.name) {
      kept.push_back(entry);
    } else {
      metadata_.try_emplace(entry.name, first);  // as safetensors' own `save_model` does
      tied.add(entry.name, fmt::format("is '{:.120}'", first));
    }
  }
  if (!tied.empty()) note("tied, and written only under the first name: " + tied.text());
  if (kept.size() < tensors_.size()) tensors_ = pytorch::StateDict(std::move(kept));
}

bool Saving::is_chosen(const Tensor& tensor) const {
  return options_.dtype && (options_.dtype_pattern.empty() || chosen_.contains(TieKey(tensor)));
}

DType Saving::dtype_for(const Tensor& tensor) const {
  const DTypeKind kind = kind_of(tensor.dtype());
  const bool converts = (kind == DTypeKind::floating || kind == DTypeKind::quantized) && is_chosen(tensor);
  return converts ? *options_.dtype : tensor.dtype();
}

Payload Saving::dense_payload(const NamedTensor& entry) const {
  if (const std::optional<Error> reason = entry.tensor.why_unreadable()) fail_to_save(*reason, entry.name);
  check_subclass(entry);
  budget_.work().spend(price::listed_row + entry.tensor.shape().size() * price::listed_dimension);
  return {entry.tensor, dtype_for(entry.tensor), entry.name};
}

void Saving::check_subclass(const NamedTensor& entry) const {
  if (!is_wrapper_subclass(entry.tensor) || is_chosen(entry.tensor)) return;
  throw Error(ErrorCode::unsupported,
              fmt::format("the tensor is a quantized weight of torchao's; dequantize it with --dtype {} "
                          "(SaveOptions::dtype)",
                          entry.tensor.dtype_name()),
              {.tensor = entry.name});
}

void Saving::note(const std::string& sentence) const {
  if (options_.note) options_.note(sentence);
}

void Saving::note_tensors(std::string_view what,
                          const std::function<std::optional<std::string>(const Tensor&)>& remark) const {
  if (!options_.note) return;
  NameList names;
  for (const auto& [name, tensor] : tensors_) {
    if (const std::optional<std::string> text = remark(tensor)) names.add(name, *text);
  }
  if (!names.empty()) note(fmt::format("{}: {}", what, names.text()));
}

void Saving::run(Format format, const std::function<void()>& write) {
  transfer_.start();
  write();
  if (format == Format::pytorch_zip) {
    note_tensors("will load on the CPU", [](const Tensor& tensor) {
      const bool moves = tensor.device() != "cpu" && !tensor.is_meta();
      return moves ? std::optional(fmt::format("was on {:.64}", tensor.device())) : std::nullopt;
    });
  } else {
    note_tensors("written in dense form", [](const Tensor& tensor) {
      return tensor.sparse_parts() ? std::optional(std::string(name_of(tensor.layout()))) : std::nullopt;
    });
  }
  if (transfer_.overflows() > 0 && options_.note) note_overflows();
}

/// A payload may be a storage that many tensors share, so they are read again to find out whose numbers these were.
void Saving::note_overflows() {
  const std::string what = fmt::format("finite numbers are too large for {} and became {}", name_of(*options_.dtype),
                                       overflow_outcome(*options_.dtype));
  bool is_named = false;
  note_tensors(what, [&](const Tensor& tensor) -> std::optional<std::string> {
    const std::optional<pytorch::SparseParts> parts = tensor.sparse_parts();
    const Tensor& numbers = parts ? parts->values : tensor;
    const DType dtype = dtype_for(tensor);
    // The output is complete by now, so this must not fail.
    if (dtype == tensor.dtype() || numbers.why_unreadable() || read_cost(numbers) > budget_.work().left()) return {};
    budget_.work().spend(read_cost(numbers));
    OverflowCounter counter(numbers, dtype);
    numbers.stream([&](ByteSpan piece) { counter.add(piece); }, dtype, options_.read);
    if (counter.count() == 0) return {};
    is_named = true;
    return fmt::format("{} of {}", counter.count(), tensor.element_count());
  });
  if (!is_named) note(fmt::format("{} {}", transfer_.overflows(), what));
}

void check_options(const pytorch::SaveOptions& options, Format format) {
  if (options.dtype && kind_of(*options.dtype) != DTypeKind::floating) {
    fail(ErrorCode::invalid_argument, "tensors can be saved in another floating-point dtype, but {} is none",
         name_of(*options.dtype));
  }
  if (!options.dtype && !options.dtype_pattern.empty()) {
    fail(ErrorCode::invalid_argument, "names were chosen for another dtype; give it with --dtype (SaveOptions::dtype)");
  }
  if (format != Format::safetensors && !options.metadata.empty()) {
    fail(ErrorCode::invalid_argument, "only a safetensors file has metadata");
  }
  if (format == Format::pytorch_zip && options.tied_once) {
    fail(ErrorCode::invalid_argument, "a PyTorch zip always holds tied weights once, under all their names");
  }
}

void fail_to_save(const Error& reason, std::string_view name) {
  const Error advised(reason.code(), reason.message() + "; leave it out with --exclude (StateDict::exclude)",
                      reason.location());
  throw advised.within({.tensor = std::string(name)});
}

void fail_for_dtype(std::string_view format, const Payload& payload) {
  const std::string message = fmt::format("{} cannot hold this tensor of {}", format, name_of(payload.dtype));
  if (const DTypeKind kind = kind_of(payload.dtype); kind != DTypeKind::floating && kind != DTypeKind::quantized) {
    fail_to_save(Error(ErrorCode::unsupported, message), payload.name);
  }
  throw Error(ErrorCode::unsupported, message + "; convert it with --dtype float32 (SaveOptions::dtype)",
              {.tensor = std::string(payload.name)});
}

}  // namespace brine::detail
