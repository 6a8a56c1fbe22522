#pragma once

// C's callbacks as the hooks of a load.

#include "types.hpp"

#include <brine/load.hpp>

#include <utility>

namespace brine::c {

/// The native that owns an application's pointer.
class Pointer {
 public:
  explicit Pointer(brine_native given = {}) noexcept : native(given) {}
  Pointer(Pointer&& other) noexcept : native(std::exchange(other.native, {})) {}
  ~Pointer() {
    if (native.pointer != nullptr && native.destroy != nullptr) native.destroy(native.pointer);
  }

  brine_native native;
};

/// The pointer that hangs on a value, or null.
inline const brine_native* find_pointer(Value value) noexcept {
  const auto* held = value.find_native<Pointer>();
  return held != nullptr && held->native.pointer != nullptr ? &held->native : nullptr;
}

/// A caller's load options, with what they point to. The caller's own must outlive this.
class LoadSettings {
 public:
  explicit LoadSettings(const brine_load_options* given);
  LoadSettings(const LoadSettings&) = delete;
  LoadSettings& operator=(const LoadSettings&) = delete;

  [[nodiscard]] const LoadOptions& options() const noexcept { return options_; }

 private:
  std::vector<Buffer> buffers_;
  LoadOptions options_;
};

}  // namespace brine::c
