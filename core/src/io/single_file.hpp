#pragma once

#include <brine/internal/unwrap.hpp>

namespace brine::detail {

/// As `load_unwrapped`, for a pickle, joblib, .npy or .npz file.
[[nodiscard]] LoadedFile load_single_file(const Unwrapped& file, const LoadOptions& options, Budget& budget,
                                          const FileContext& context);

}  // namespace brine::detail
