#pragma once

#include <brine/pytorch/save.hpp>

namespace brine::detail {

/// `pytorch::save` for a graph whose tensors have names.
void write_checkpoint(Value root, const pytorch::StateDict& names, const Writer& output,
                      const pytorch::SaveOptions& options);

}  // namespace brine::detail
