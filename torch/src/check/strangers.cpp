#include "check/strangers.hpp"

#include <brine/internal/unwrap.hpp>

#include <algorithm>

namespace brine::detail {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool acts_as_pickle(const Source& content, const Limits& limits) {
  const Buffer start = content.read(0, std::min<std::uint64_t>(2, content.size()));
  if (is_among(chars_of(start.bytes()), {"\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05"})) return true;
  bool has_global = false;
  bool has_mark = false;
  bool acts = false;
  const auto watch = [&](const Instruction& step) {
    acts = acts || (has_mark && step.opcode == "INST") ||
           (has_global && is_among(step.opcode, {"REDUCE", "OBJ", "NEWOBJ", "NEWOBJ_EX"}));
    has_global = has_global || is_among(step.opcode, {"GLOBAL", "STACK_GLOBAL"});
    has_mark = step.open_marks > 0 || step.opcode == "MARK";
  };
  try {
    disassemble(measure_pickle(content, limits).bytes.bytes(), watch, limits);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::over_limit || error.code() == ErrorCode::io) throw;
  }
  return acts;
}

}  // namespace

bool is_named_as_data(std::string_view name) {
  const auto take_extension = [&name] {
    const std::size_t dot = std::min(name.rfind('.'), name.size());
    const std::string_view extension = name.substr(dot);
    name = name.substr(0, dot);
    return extension;
  };
  std::string_view extension = take_extension();
  if (is_among(extension, {".gz", ".z", ".bz2", ".xz", ".lzma", ".zst", ".lz4", ".zip", ".tar"})) {
    extension = take_extension();
  }
  return is_among(extension, {".pkl", ".pickle", ".dill", ".joblib", ".npy", ".npz", ".pt", ".pth", ".ptl", ".pt2",
                              ".ckpt", ".safetensors", ".distcp", ".nemo"});
}

Appearance appearance_of(const Source& source, Budget& budget) {
  Appearance appearance;
  try {
    const Unwrapped file = unwrap(source, budget);
    appearance.wrappers = file.wrappers;
    appearance.is_stranger = file.type.format == Format::pickle && !acts_as_pickle(file.content, budget.limits());
    if (!appearance.is_stranger) appearance.format = file.type.format;
  } catch (const Error& error) {
    appearance.is_stranger = error.code() == ErrorCode::unsupported || error.code() == ErrorCode::empty;
  }
  return appearance;
}

}  // namespace brine::detail
