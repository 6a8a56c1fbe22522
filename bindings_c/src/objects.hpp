#pragma once

// The opaque types are never defined: a pointer to one is a pointer to the C++ object of the same name. So C can also
// borrow objects that C++ owns, such as a hook's builder or a checkpoint's document.

#include "types.hpp"

#include <brine/pytorch/checkpoint.hpp>

#include <type_traits>

namespace brine::c {

struct ArrayView;

// clang-format off
template <class Opaque> struct Behind;
template <> struct Behind<brine_array> { using type = ArrayView; static constexpr auto name = "array"; };
template <> struct Behind<brine_builder> { using type = Builder; static constexpr auto name = "builder"; };
template <> struct Behind<brine_checkpoint> { using type = pytorch::Checkpoint; static constexpr auto name = "checkpoint"; };
template <> struct Behind<brine_document> { using type = Document; static constexpr auto name = "document"; };
template <> struct Behind<brine_names> { using type = std::vector<std::string>; static constexpr auto name = "names"; };
template <> struct Behind<brine_raw_input> { using type = RawInput; static constexpr auto name = "input"; };
template <> struct Behind<brine_registry> { using type = Registry; static constexpr auto name = "registry"; };
template <> struct Behind<brine_source> { using type = Source; static constexpr auto name = "source"; };
template <> struct Behind<brine_state_dict> { using type = pytorch::StateDict; static constexpr auto name = "state_dict"; };
template <> struct Behind<brine_tensor> { using type = pytorch::Tensor; static constexpr auto name = "tensor"; };
template <class Opaque> struct Behind<const Opaque> : Behind<Opaque> { using type = const typename Behind<Opaque>::type; };
// clang-format on

template <class Opaque>
using Unwrapped = typename Behind<Opaque>::type;

template <class Opaque>
Unwrapped<Opaque>& unwrap(Opaque* pointer) {
  return need(reinterpret_cast<Unwrapped<Opaque>*>(pointer), Behind<Opaque>::name);
}

template <class Opaque>
Opaque* wrap(Unwrapped<Opaque>& object) noexcept {
  return reinterpret_cast<Opaque*>(&object);
}

/// Takes over an object that C owned.
template <class Opaque>
std::unique_ptr<Unwrapped<Opaque>> adopt(Opaque* pointer) noexcept {
  return std::unique_ptr<Unwrapped<Opaque>>(reinterpret_cast<Unwrapped<Opaque>*>(pointer));
}

/// The body of a function that hands C the object that `make()` returns.
template <class Opaque, class Make>
brine_status give(Opaque** made, brine_error** error, Make&& make) noexcept {
  return guard(error, [&] {
    need(made, Behind<Opaque>::name) = nullptr;
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): `guard` handles it
    *made = reinterpret_cast<Opaque*>(new Unwrapped<Opaque>(make()));
  });
}

/// The body of a function that stores what `compute()` returns.
template <class Result, class Compute>
brine_status store(Result* result, brine_error** error, Compute&& compute) noexcept {
  return guard(error, [&] {
    if (result == nullptr) refuse("the place for the result may not be NULL");
    if constexpr (std::is_same_v<Result, brine_value> || std::is_same_v<Result, brine_bytes>) {
      *result = to_c(compute());
    } else {
      *result = compute();
    }
  });
}

}  // namespace brine::c
