#pragma once

#include <brine/error.hpp>
#include <brine/pytorch/storage.hpp>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace brine {
struct KnownType;
}

namespace brine::detail {

struct TensorData;

/// Lets one parameter take a braced list as well as a vector, array or span.
class DimList : public std::span<const std::int64_t> {
 public:
  using span::span;
  DimList(std::span<const std::int64_t> dims) noexcept : span(dims) {}
  DimList(std::initializer_list<std::int64_t> dims) noexcept : span(dims.begin(), dims.size()) {}
};

}  // namespace brine::detail

namespace brine::pytorch {

/// How a tensor's elements are arranged. The numbers are stable.
enum class Layout {
  strided,
  sparse_coo,
  sparse_csr,
  sparse_csc,
  sparse_bsr,
  sparse_bsc,
  nested,  ///< A list of tensors of differing shapes, strided or jagged: see `Tensor::components`.
  other,   ///< Stands for those that a later release adds, in a binding that is older than its library.
};

/// The enumerator's name, such as "sparse_coo".
[[nodiscard]] std::string_view name_of(Layout layout) noexcept;

struct ReadOptions {
  unsigned threads = 1;  ///< How many threads a large read may use, or `all_cores`.
};

struct SparseParts;
struct Quantization;

/// A tensor's dtype, shape and strides, and a handle through which its elements are read. It is immutable, cheap to
/// copy, and safe to read from many threads. It keeps its storage alive, so it may outlive the checkpoint that it came
/// from.
class Tensor {
 public:
  /// A contiguous tensor over a caller's little-endian bytes, which must be exactly as many as the shape needs.
  Tensor(Buffer bytes, DType dtype, detail::DimList shape);
  /// A view of a storage. The strides and the offset count elements.
  Tensor(Storage storage, DType dtype, detail::DimList shape, detail::DimList strides, std::int64_t offset = 0);
  /// A whole storage, in one dimension.
  explicit Tensor(const Storage& storage);
  /// A contiguous tensor that takes over `elements`.
  template <Element T>
  Tensor(std::vector<T> elements, detail::DimList shape) : Tensor(buffer_of(std::move(elements)), dtype_of<T>, shape) {}

  // The description. None of it reads any data.

  /// A tensor of a dtype that brine does not know gives `DType::unknown`; it is unreadable and has no size.
  [[nodiscard]] DType dtype() const noexcept;
  /// `name_of(dtype())`, or the file's own name for a dtype that brine does not know. This is the one to show.
  [[nodiscard]] std::string_view dtype_name() const noexcept;
  /// For a nested tensor, only the number of components; it has no elements of its own.
  [[nodiscard]] std::span<const std::int64_t> shape() const noexcept;
  /// In elements. A tensor that is no view of one storage, such as a sparse one, has those of its dense form.
  [[nodiscard]] std::span<const std::int64_t> strides() const noexcept;
  /// In elements.
  [[nodiscard]] std::int64_t storage_offset() const noexcept;
  [[nodiscard]] std::uint64_t element_count() const noexcept;
  /// The size of the dense form, in the tensor's own dtype or in another.
  [[nodiscard]] std::uint64_t size_bytes() const noexcept;
  [[nodiscard]] std::uint64_t size_bytes(DType dtype) const;
  [[nodiscard]] Layout layout() const noexcept;
  /// Where it was when it was saved, such as "cpu", "cuda:1" or "meta".
  [[nodiscard]] std::string_view device() const noexcept;
  [[nodiscard]] bool requires_grad() const noexcept;
  /// Whether it was saved as an `nn.Parameter`.
  [[nodiscard]] bool is_parameter() const noexcept;
  /// Whether the strides are those of row-major order.
  [[nodiscard]] bool is_contiguous() const noexcept;
  /// Whether the stored values are still to be conjugated or negated. Reads do that.
  [[nodiscard]] bool is_conj() const noexcept;
  [[nodiscard]] bool is_neg() const noexcept;
  /// Whether it was saved from the meta device, and so has no elements.
  [[nodiscard]] bool is_meta() const noexcept;
  /// The error that every read will throw, if the description alone rules reading out.
  [[nodiscard]] std::optional<Error> why_unreadable() const;
  /// A key for maps: equal exactly for copies of one tensor. Tied weights may be two tensors with one storage.
  [[nodiscard]] const void* identity() const noexcept { return data_.get(); }

  /// The storage that this is a view of. Sparse, nested and meta tensors and those joined from chunks have none.
  [[nodiscard]] std::optional<Storage> storage() const noexcept;
  /// Where the first element lies. Empty unless the file holds the elements as they are: not compressed, big-endian,
  /// or still to be conjugated or negated.
  [[nodiscard]] std::optional<Position> position() const;

  // The elements, always in row-major order and little-endian, with conj and neg applied. A sparse tensor reads as its
  // dense form. A quantized one reads as its integers in its own or an integer dtype, and dequantized in a floating
  // one. Other conversions round as PyTorch's `.to()` does.

  /// The elements where they lie, valid while this tensor or its storage lives. `T` must match the dtype exactly.
  /// If they are not contiguous, aligned and in memory as they are, it throws and says why.
  template <Element T>
  [[nodiscard]] std::span<const T> view() const& {
    const ByteSpan bytes = view_bytes(dtype_of<T>);
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  template <Element T>
  std::span<const T> view() const&& = delete;  // the elements might outlive their storage: name the tensor first
  /// Whether `view<T>()` would succeed.
  template <Element T>
  [[nodiscard]] bool can_view() const {
    return has_view(dtype_of<T>);
  }

  /// The elements in their own dtype, at any alignment. They are copied only if the input does not hold them in this
  /// form.
  [[nodiscard]] Buffer bytes(const ReadOptions& options = {}) const;

  /// A copy of the elements, converted to `T`.
  template <Element T>
  [[nodiscard]] std::vector<T> to_vector(const ReadOptions& options = {}) const {
    if constexpr (std::same_as<T, bool>) {
      std::vector<std::uint8_t> flags(readable_count(DType::boolean));
      read(std::as_writable_bytes(std::span(flags)), DType::boolean, options);
      return {flags.begin(), flags.end()};
    } else {
      std::vector<T> elements(readable_count(dtype_of<T>));
      read(std::span(elements), options);
      return elements;
    }
  }

  /// The one element, such as a saved loss, converted to `T`. Any other count is `ErrorCode::mismatch`.
  template <Element T>
  [[nodiscard]] T item() const {
    require_one_element();
    return to_vector<T>()[0];
  }

  /// Fills `out`, which may have any alignment and must hold exactly `size_bytes(dtype)`.
  void read(std::span<std::byte> out, DType dtype, const ReadOptions& options = {}) const;
  template <Element T, std::size_t Extent>
  void read(std::span<T, Extent> out, const ReadOptions& options = {}) const {
    read(std::as_writable_bytes(out), dtype_of<T>, options);
  }
  /// Fills `out` with the elements from number `first` on, and fetches only what those need.
  void read_range(std::uint64_t first, std::span<std::byte> out, DType dtype, const ReadOptions& options = {}) const;
  /// Hands all the elements to `write` in pieces, so that memory use does not grow with the tensor. Pieces that need
  /// no conversion are not copied.
  void stream(const Writer& write, DType dtype, const ReadOptions& options = {}) const;

  /// The CRC-32 of `bytes()`, which depends on the values alone and not on how they were saved.
  [[nodiscard]] std::uint32_t crc32(const ReadOptions& options = {}) const;

  // The parts of special tensors.

  [[nodiscard]] std::optional<SparseParts> sparse_parts() const;
  [[nodiscard]] std::optional<Quantization> quantization() const;
  /// The tensors in a nested one. It reads their sizes. Any other layout is `ErrorCode::wrong_type`.
  [[nodiscard]] std::vector<Tensor> components() const;

  /// For brine's own use. It has a value whose native is a tensor read as an array.
  [[nodiscard]] static const KnownType& known_type();

  using IsSmallHandle = Tensor;  // For brine's own use: `Native` holds it in place.

 private:
  explicit Tensor(std::shared_ptr<const detail::TensorData> data) noexcept : data_(std::move(data)) {}
  friend detail::TensorAccess;

  template <class T>
  static Buffer buffer_of(std::vector<T> elements) {
    auto owner = std::make_shared<const std::vector<T>>(std::move(elements));
    return {std::as_bytes(std::span(*owner)), owner};
  }
  void require_one_element() const;
  [[nodiscard]] bool has_view(DType dtype) const;
  [[nodiscard]] ByteSpan view_bytes(DType dtype) const;
  [[nodiscard]] std::size_t readable_count(DType dtype) const;

  std::shared_ptr<const detail::TensorData> data_;
};

/// The tensors that a sparse one is made of, as PyTorch lays them out. Reading the dense form checks the indices.
struct SparseParts {
  /// COO: the coordinates, as [sparse dimensions, entries]. CSR and BSR: the columns. CSC and BSC: the rows.
  Tensor indices;
  /// Where each row (CSR, BSR) or column (CSC, BSC) starts in `indices`. Empty for COO.
  std::optional<Tensor> compressed_indices;
  Tensor values;
  /// For COO: the file says that the coordinates are sorted and distinct. brine does not rely on that.
  bool is_coalesced = false;
};

/// The meaning of a quantized tensor's integers: value = (integer - zero point) * scale.
struct Quantization {
  /// The integers as an ordinary tensor; for quint4x2 and quint2x4, the packed bytes, low bits first.
  Tensor integers;
  /// No dimensions for a whole tensor, else one element for each index along `axis`.
  Tensor scales;
  Tensor zero_points;
  std::optional<std::size_t> axis;
};

}  // namespace brine::pytorch

namespace brine {

class Builder;
class Value;
template <class T>
struct Converter;

/// With <brine/convert.hpp>, `value.as<Tensor>()` gives a tensor, or a bare storage as one, and
/// `builder.make(tensor)` a value for `save`.
template <>
struct Converter<pytorch::Tensor> {
  static pytorch::Tensor from(Value value);
  static Value make(Builder& builder, const pytorch::Tensor& tensor);
};

}  // namespace brine
