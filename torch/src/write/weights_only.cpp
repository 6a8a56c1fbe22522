#include "write/weights_only.hpp"

#include <brine/dtype.hpp>

#include <algorithm>

#include "naming/modules.hpp"
#include "tensor/storage_classes.hpp"

namespace brine::detail {

bool is_plain_scalar(Value value) {
  constexpr std::size_t longest_integer = 255;  // bytes: there is no LONG4
  switch (value.kind()) {
    case Kind::none:
    case Kind::boolean:
    case Kind::integer:
    case Kind::floating:
    case Kind::complex:
    case Kind::str: return true;
    case Kind::big_integer: return value.as<BigInt>().bytes().size() <= longest_integer;
    case Kind::bytes: return !value.as<ByteSpan>().empty();  // an empty one is a call to `bytes`
    case Kind::global:
      return value.as<Global>().module() == "torch" &&
             std::ranges::count(torch_constants(), value.as<Global>().name()) != 0;
    default: return false;
  }
}

bool is_packed_weights(Object object) {
  const std::optional<Tuple> state = script_object_state(object).value_or(Value()).get_if<Tuple>();
  const std::optional<Str> type = state && state->size() == 2 ? (*state)[1].get_if<Str>() : std::nullopt;
  return type && (type->view().starts_with("__torch__.torch.classes.rnn.") ||
                  type->view().starts_with("__torch__.torch.classes.quantized."));
}

}  // namespace brine::detail
