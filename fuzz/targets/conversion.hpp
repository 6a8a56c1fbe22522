#pragma once

#include <brine/pytorch/checkpoint.hpp>

namespace brine::fuzz {

/// Converts a file to the format, and with the options, that `choice` picks. What is written must open.
void convert_somehow(const Source& source, const LoadOptions& options, const pytorch::StateDict& tensors,
                     std::size_t choice);

}  // namespace brine::fuzz
