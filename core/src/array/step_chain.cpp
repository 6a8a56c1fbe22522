#include "array/step_chain.hpp"

#include <brine/internal/fail.hpp>

#include <algorithm>

#include "array/vector_unit.hpp"

namespace brine::detail {
namespace {

std::size_t parts_of(DType dtype) noexcept { return kind_of(dtype) == DTypeKind::complex ? 2 : 1; }

Step first_of(Step preferred, Step other) noexcept { return preferred ? preferred : other; }

}  // namespace

StepChain::StepChain(const Strided& source, DType target, bool portable)
    : input_size_(item_size(source.layout.dtype)), output_size_(item_size(target)) {
  const DType dtype = source.layout.dtype;
  if (!can_convert(dtype, target)) {
    fail(ErrorCode::unsupported, "{} cannot be converted to {}; read it as {}", name_of(dtype), name_of(target),
         name_of(dtype));
  }
  add_corrections(source);
  if (dtype != target) {
    add_change_of_dtype(dtype, target, portable);
  } else if (dtype == DType::boolean) {
    add(normalize_bool_step());  // any byte but 0 and 1 would be an invalid C++ bool
  }
}

void StepChain::add(Step step, std::size_t items_per_element) {
  if (step) chain_.at(length_++) = {step, items_per_element};
}

void StepChain::stream_output() {
  const Step stream = vector_stream_step();
  streams_ = stream != nullptr;
  add(stream, output_size_);
}

void StepChain::add_corrections(const Strided& source) {
  const DType dtype = source.layout.dtype;
  const std::size_t parts = parts_of(dtype);
  const std::size_t part_size = input_size_ / parts;
  if (source.big_endian) add(swap_step(part_size), parts);
  if (source.conj && parts == 2) add(conjugate_step(part_size));
  if (source.neg) {
    const Step negate = negate_step(parts == 2 ? stored_dtype(dtype) : dtype);
    if (!negate) fail(ErrorCode::unsupported, "{} cannot be negated", name_of(dtype));
    add(negate, parts);
  }
}

void StepChain::add_change_of_dtype(DType from, DType to, bool portable) {
  const DType from_part = stored_dtype(from);
  const DType to_part = stored_dtype(to);
  std::size_t parts = parts_of(from);
  const bool loses_a_part = parts > parts_of(to);

  if (from_part != to_part || loses_a_part) {
    const DType wide = wide_dtype(from_part);
    add(first_of(portable ? nullptr : vector_widen_step(from_part), widen_step(from_part)), parts);
    if (loses_a_part && to != DType::boolean) {
      add(real_part_step(wide));
      parts = 1;
    }
    // PyTorch reaches the small floats through float32, and so rounds a float64 or a large integer twice.
    const Step encode = first_of(portable ? nullptr : vector_encode_step(to_part), encode_step(to_part));
    add(cast_step(wide, encode ? DType::float32 : to_part), parts);
    add(encode, parts);
  }
  if (parts > parts_of(to)) add(either_part_step());
  if (parts < parts_of(to)) add(to_complex_step(item_size(to_part)));
}

void StepChain::operator()(const std::byte* input, std::byte* output, std::size_t count) const {
  if (length_ == 0) {
    std::memcpy(output, input, count * input_size_);
    return;
  }
  // Between steps, a batch stays in the first-level cache.
  constexpr std::size_t batch_size = 256;
  alignas(64) std::byte between[2][batch_size * sizeof(std::complex<double>)];
  const std::size_t most = length_ == 1 ? count : batch_size;
  // The first batch ends at the start of a cache line, so that the others write whole lines.
  const std::size_t lead = (0 - reinterpret_cast<std::uintptr_t>(output)) % cache_line / output_size_;
  for (std::size_t done = 0, batch = 0; done < count; done += batch) {
    batch = std::min(done == 0 && lead > 0 && count > batch_size ? lead : most, count - done);
    const std::byte* from = input + done * input_size_;
    for (std::size_t i = 0; i < length_; ++i) {
      std::byte* to = i + 1 == length_ ? output + done * output_size_ : between[i % 2];
      chain_[i].step(from, to, batch * chain_[i].items_per_element);
      from = to;
    }
  }
}

}  // namespace brine::detail
