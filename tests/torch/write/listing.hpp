#pragma once

#include <brine/pytorch/checkpoint.hpp>

#include <fmt/core.h>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

namespace brine::test {

inline std::filesystem::path writing_fixture(std::string_view name) { return fixture(fmt::format("writing/{}", name)); }

inline pytorch::StateDict tensors_of(std::string_view name) {
  return pytorch::open(writing_fixture(name)).state_dict();
}

/// What PyTorch says a fixture holds.
inline std::string expected_listing(std::string_view name) {
  return read_file(writing_fixture(fmt::format("{}.txt", name)));
}

/// The same lines for tensors that brine has read.
inline std::string listing(const pytorch::StateDict& tensors) {
  std::string lines;
  for (const auto& [name, tensor] : tensors) {
    lines += fmt::format("{} {} {} {}\n", name, tensor.dtype_name(), name_of(tensor.layout()),
                         tensor.is_meta() ? "-" : fmt::format("{:08x}", tensor.crc32()));
  }
  return lines;
}

inline Writer appending_to(std::string& text) {
  return [&text](ByteSpan bytes) { text += chars_of(bytes); };
}

/// views.pt with one bit flipped in the storage of "base", outside the part that "corner" shows.
inline pytorch::StateDict damaged_views() {
  std::string content = read_file(writing_fixture("views.pt"));
  content[tensors_of("views.pt").at("base").position()->offset] ^= 1;
  return pytorch::open(Source(Buffer(std::move(content)))).state_dict();
}

}  // namespace brine::test
