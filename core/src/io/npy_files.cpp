#include <brine/internal/fail.hpp>
#include <brine/internal/output_file.hpp>
#include <brine/internal/utf8.hpp>
#include <brine/internal/zip_writer.hpp>
#include <brine/npy.hpp>

#include <set>

namespace brine::numpy {
namespace {

void check_array_names(std::span<const NamedArray> arrays) {
  using namespace detail;
  constexpr std::size_t longest = UINT16_MAX - std::string_view(".npy").size();
  std::set<std::string_view> seen;
  for (const auto& [name, array] : arrays) {
    if (name.size() > longest || name.find('\0') != std::string::npos || !is_utf8(name, Surrogates::refuse)) {
      fail(ErrorCode::invalid_argument, "an .npz cannot hold the name '{}'", name.substr(0, 200));
    }
    if (!seen.insert(name).second) fail(ErrorCode::invalid_argument, "two arrays have the name '{}'", name);
  }
}

}  // namespace

void write_npy(const Array& array, const std::filesystem::path& path) {
  detail::OutputFile file(path);
  write_npy(array, file.writer());
  file.commit();
}

void write_npz(std::span<const NamedArray> arrays, const Writer& output) {
  check_array_names(arrays);
  detail::ZipWriter zip(output);
  for (const NamedArray& named : arrays) {
    const Array& array = named.array;
    const std::uint64_t size =
        npy_header(array.dtype(), array.shape()).size() + array.element_count() * array.dtype().item_size();
    zip.add(named.name + ".npy", size, [&](const Writer& member) { write_npy(array, member); });
  }
  zip.finish();
}

void write_npz(std::span<const NamedArray> arrays, const std::filesystem::path& path) {
  detail::OutputFile file(path);
  write_npz(arrays, file.writer());
  file.commit();
}

}  // namespace brine::numpy
