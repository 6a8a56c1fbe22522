#pragma once

#include <brine/detail/budget.hpp>
#include <brine/pytorch/check.hpp>

namespace brine::detail {

/// Counts the tensors and numeric arrays in a document without naming them, in time that is linear in its size.
/// One that contradicts itself or its storage is thrown.
void take_census(const Document& document, Budget& budget, pytorch::FileCheck& file);

}  // namespace brine::detail
