#pragma once

// The readers of all the containers, and what they give.

#include <brine/internal/unwrap.hpp>
#include <brine/pytorch/checkpoint.hpp>

#include <functional>
#include <string>
#include <vector>

#include "containers/loader.hpp"
#include "naming/naming.hpp"

namespace brine::detail {

/// Values beside the main object. Their tensors are listed only on request.
struct SideDocument {
  std::string_view name;
  Document document;
};

/// Checks what opening did not read, and returns how many CRCs that covered.
using Verifier = std::function<std::size_t()>;

struct Container {
  Format format;
  Document document;
  std::uint64_t trailing_bytes = 0;
  Verifier verify{};
  std::vector<SideDocument> sides{};
  ScriptClasses script_classes{};
};

/// Any format that is complete in one file.
[[nodiscard]] Container read_single_file(const Unwrapped& file, const Loader& loader);

[[nodiscard]] Container read_zip_checkpoint(const Unwrapped& file, const Loader& loader);
[[nodiscard]] Container read_model_json(const Unwrapped& file, const Loader& loader);
[[nodiscard]] Container read_legacy_stream(const Source& stream, const Loader& loader);
[[nodiscard]] Container read_tar_checkpoint(const std::vector<TarMember>& members, const Loader& loader);
[[nodiscard]] Container read_safetensors(const Source& source, const Limits& limits);

/// The pickle of a checkpoint's object, whether or not it is valid.
[[nodiscard]] Buffer legacy_main_pickle(const Source& stream, const Limits& limits);
[[nodiscard]] const Source& tar_member(const std::vector<TarMember>& members, std::string_view name);

}  // namespace brine::detail
