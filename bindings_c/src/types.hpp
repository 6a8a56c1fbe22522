#pragma once

// C's plain types to and from those of C++. All that comes from C is checked here.

#include "boundary.hpp"

#include <brine/dtype.hpp>
#include <brine/source.hpp>
#include <brine/value.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <filesystem>
#include <functional>
#include <span>
#include <vector>

namespace brine::c {

template <class T>
std::span<T> span_of(T* items, std::size_t count, const char* name) {
  if (items == nullptr && count != 0) refuse_null(name);
  return {items, count};
}

inline std::span<std::byte> room_of(void* data, std::size_t size) {
  return span_of(static_cast<std::byte*>(data), size, "data");
}

inline std::string_view from_c(brine_string text) { return {span_of(text.data, text.size, "data").data(), text.size}; }
inline ByteSpan from_c(brine_bytes bytes) {
  return span_of(static_cast<const std::byte*>(bytes.data), bytes.size, "data");
}
Value from_c(brine_value value);
Limits from_c(const brine_limits& limits);
inline Limits from_c(const brine_limits* limits) { return limits != nullptr ? from_c(*limits) : Limits(); }

std::vector<Value> values_from_c(const brine_value* values, std::size_t count);
std::vector<std::string> strings_from_c(brine_strings strings);
std::vector<std::pair<std::string, std::string>> pairs_from_c(const brine_string_pair* pairs, std::size_t count);
std::vector<std::int64_t> dims_from_c(const std::int64_t* dims, std::size_t rank);
std::filesystem::path path_from_c(const char* path, const char* name = "path");
Allowance Limits::* limit_from_c(std::int32_t which);
DType dtype_from_c(brine_dtype dtype);
unsigned threads_from_c(std::int32_t threads);

/// A size or an index for memory. On a 32-bit machine not every one fits.
inline std::size_t in_memory(std::uint64_t number) {
  if (!std::in_range<std::size_t>(number)) {
    throw Error(ErrorCode::unsupported, std::to_string(number) + " is more than a 32-bit program can address");
  }
  return static_cast<std::size_t>(number);
}

/// An enumerator of an enum that counts from 0 to `last`.
template <class Enum>
Enum enum_from_c(std::int32_t number, Enum last, const char* name) {
  if (number < 0 || number > static_cast<int>(last)) refuse(std::to_string(number) + " is no " + name);
  return static_cast<Enum>(number);
}

inline FileAccess access_from_c(brine_file_access access) {
  return enum_from_c(access, FileAccess::read, "kind of file access");
}

/// Never NULL, so that C may pass it to `memcmp` or `printf`.
constexpr brine_string string_to_c(std::string_view text) noexcept {
  return {text.empty() ? "" : text.data(), text.size()};
}
inline brine_bytes to_c(ByteSpan bytes) noexcept { return {string_to_c(chars_of(bytes)).data, bytes.size()}; }
inline brine_string to_c(const std::string& text) noexcept { return string_to_c(text); }
inline brine_string_pair to_c(const std::pair<std::string, std::string>& pair) noexcept {
  return {to_c(pair.first), to_c(pair.second)};
}
brine_value to_c(Value value) noexcept;
inline brine_entry to_c(Entry entry) noexcept { return {to_c(entry.key), to_c(entry.value)}; }

/// These two are empty for a callback that is NULL.
std::function<void(std::string_view)> notes_to(brine_note_fn note, void* user);
std::function<void(std::uint64_t, std::uint64_t)> progress_to(brine_progress_fn progress, void* user);

void check_struct_size(std::size_t given, std::size_t first_release);

/// The `sizeof` that a struct was first released with. New fields start there, never in the padding before it.
template <class Struct>
inline constexpr std::size_t first_size = sizeof(Struct);
template <>
inline constexpr std::size_t first_size<brine_flatten_options> = offsetof(brine_flatten_options, views);
template <>
inline constexpr std::size_t first_size<brine_dump_options> = offsetof(brine_dump_options, document);
template <>
inline constexpr std::size_t first_size<brine_load_into_options> = offsetof(brine_load_into_options, ignore_unexpected);
template <>
inline constexpr std::size_t first_size<brine_save_options> = offsetof(brine_save_options, note);
template <>
inline constexpr std::size_t first_size<brine_convert_options> = offsetof(brine_convert_options, drop);

/// A caller's options, which may be missing, or from an earlier or later header.
template <class Options>
Options options_from_c(const Options* options) {
  Options known{};
  if (options == nullptr) return known;
  check_struct_size(options->struct_size, first_size<Options>);
  const ByteSpan whole(reinterpret_cast<const std::byte*>(options), options->struct_size);
  const std::size_t shared = std::min(whole.size(), sizeof known);
  if (std::ranges::any_of(whole.subspan(shared), [](std::byte byte) { return byte != std::byte{0}; })) {
    refuse("an option is set that this version of brine does not have", ErrorCode::unsupported);
  }
  std::memcpy(&known, options, shared);
  return known;
}

/// Fills a caller's description, which may be from an earlier or later header.
template <class Info>
void store_info(const Info& info, void* to, std::size_t size) {
  check_struct_size(size, first_size<Info>);
  if (to == nullptr) refuse_null("info");
  std::memset(to, 0, size);
  std::memcpy(to, &info, std::min(size, sizeof(Info)));
}

/// The part of a sequence that a bulk call asks for.
template <class Element>
struct Page {
  std::size_t first;
  Element* elements;
  std::size_t capacity;
  std::size_t* total;

  /// How many elements to store, of a sequence of this size.
  [[nodiscard]] std::size_t open(std::size_t size) const {
    if (elements == nullptr && capacity != 0) refuse("a NULL array cannot have a capacity");
    if (total != nullptr) *total = size;
    return std::min(capacity, size - std::min(first, size));
  }

  template <class Range>
  void fill(const Range& range) const {
    const std::size_t count = open(range.size());
    for (std::size_t i = 0; i < count; ++i) elements[i] = to_c(range.begin()[static_cast<std::ptrdiff_t>(first + i)]);
  }
};

template <class Element>
Page(std::size_t, Element*, std::size_t, std::size_t*) -> Page<Element>;

}  // namespace brine::c
