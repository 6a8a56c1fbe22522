#pragma once

// Writes NumPy's own files. `load_file` reads them.

#include <brine/numpy.hpp>

#include <filesystem>
#include <span>
#include <string>

namespace brine::numpy {

/// The start of a `.npy` file, after which come the bytes of the elements in this order. A dtype that `numpy.load`
/// would need a pickle for, or would read as plain bytes, such as bfloat16, is `ErrorCode::unsupported`.
[[nodiscard]] std::string npy_header(const Dtype& dtype, std::span<const std::int64_t> shape, Order order = Order::c);

/// As `numpy.save`, in bounded memory. A mask that hides any element is `ErrorCode::no_data`.
void write_npy(const Array& array, const Writer& output);

struct NamedArray {
  std::string name;
  Array array;
};

// These are in the library brine::io. A path is replaced only once all of the file is written.

void write_npy(const Array& array, const std::filesystem::path& path);
/// As `numpy.savez`.
void write_npz(std::span<const NamedArray> arrays, const Writer& output);
void write_npz(std::span<const NamedArray> arrays, const std::filesystem::path& path);

}  // namespace brine::numpy
