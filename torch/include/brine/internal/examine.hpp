#pragma once

#include <brine/pytorch/checkpoint.hpp>

#include <string_view>

namespace brine::detail {

/// Like `pytorch::open`, but it also loads the pickles that `open` does not need, such as TorchScript's bytecode,
/// sample inputs and whatever was appended, so that `globals()`, the hooks and strict mode see them all. A damaged
/// member is an error, and the notes say what was not examined.
[[nodiscard]] pytorch::Checkpoint open_to_examine(const Source& source, const LoadOptions& options = {});
[[nodiscard]] pytorch::Checkpoint open_to_examine(const Folder& folder, std::string_view name,
                                                  const LoadOptions& options = {});

}  // namespace brine::detail
