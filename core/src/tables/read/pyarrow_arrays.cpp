// pyarrow saves an array as Arrow holds it: (type, length, null count, offset, buffers, children, dictionary).

#include "tables/read/pyarrow_arrays.hpp"

#include <brine/detail/sizes.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>

#include "tables/arrow/decimal.hpp"
#include "tables/arrow/extension_types.hpp"
#include "tables/arrow/gather.hpp"
#include "tables/arrow/zones.hpp"
#include "tables/read/pyarrow_types.hpp"

// NOLINTBEGIN(misc-no-recursion): bounded by max_depth
namespace brine::tables::detail {
namespace {

using brine::detail::add_saturating;

Items parts_of_array(Value data) {
  const Items parts = items_of(data, "an array's parts");
  if (parts.size() < 6) fail(ErrorCode::malformed, "an Arrow array has only {} parts", parts.size());
  return parts;
}

template <class Check>
void check_each_cell(const Array& array, const Context& context, std::uint64_t cost, std::string_view fault,
                     Check is_sound) {
  context.work().spend(array.length, cost);
  for (std::size_t row = 0; row < array.length; ++row) {
    if (!array.is_null(row) && !is_sound(row)) fail(ErrorCode::malformed, "row {} {}", row, fault);
  }
}

void check_utf8(const Array& array, const Context& context) {
  using namespace brine::detail;
  context.work().spend(array.values.size(), price::table_scan);
  if (is_ascii(chars_of(array.values.bytes()))) return;
  check_each_cell(array, context, price::table_run, "is not UTF-8",
                  [&](std::size_t row) { return is_utf8(array.chars(row), Surrogates::refuse); });
}

/// What Arrow demands of values beyond their layout. Consumers rely on it.
void check_values(const Array& array, const Context& context) {
  const Type& type = *array.type;
  if (type.id == TypeId::string) check_utf8(array, context);
  if (type.id == TypeId::dictionary) check_codes(array, array.children[0]->length, context);
  if (type.id == TypeId::time) {
    const auto day = static_cast<std::uint64_t>(seconds_per_day * units_per_second(type.unit));
    check_each_cell(array, context, price::table_scan, "is no time of day",
                    [&](std::size_t row) { return static_cast<std::uint64_t>(array.integer(row)) < day; });
  }
  if (type.id == TypeId::date && type.stored == DType::int64) {
    check_each_cell(array, context, price::table_scan, "is no whole day",
                    [&](std::size_t row) { return array.integer(row) % (seconds_per_day * 1000) == 0; });
  }
  if (type.id == TypeId::decimal) {
    check_each_cell(array, context, price::table_object, "has more digits than its type", [&](std::size_t row) {
      return std::ssize(digits_of(bytes_of(array.chars(row))).digits) <= type.precision;
    });
  }
  if (type.id == TypeId::map && array.children[0]->null_count + array.children[0]->children[0]->null_count > 0) {
    fail(ErrorCode::malformed, "a map has a null for a key");
  }
}

class SavedArray {
 public:
  SavedArray(Value data, Context& context)
      : level_(context),
        context_(context),
        parts_(parts_of_array(data)),
        declared_(read_pyarrow_type(parts_[0], context)),
        length_(count_of(parts_[1], "length", context)),
        offset_(count_of(parts_[3], "offset", context)),
        buffers_(items_of(parts_[4], "buffers")),
        children_(items_of(parts_[5], "children")) {
    if (add_saturating(offset_, length_) >= INT64_MAX) fail(ErrorCode::malformed, "its length and offset overflow");
  }

  ArrayPtr read() {
    context_.work().spend(length_);  // nulls take no room in a file, but whoever gets the table must go through them
    if (declared_.encoding == Encoding::run_ends) return expand_runs();
    if (length_ == 0) offset_ = 0;  // an empty array need have no buffers
    if (declared_.encoding == Encoding::sparse_union || declared_.encoding == Encoding::dense_union)
      return spread_union();
    Array array = declared_.encoding == Encoding::plain ? *plain()
                  : type().id == TypeId::list           ? list_views()
                                                        : byte_views();
    const std::int64_t claimed = integer_of(parts_[2], context_);
    if (claimed != -1 && static_cast<std::uint64_t>(claimed) != array.null_count && type().id != TypeId::null) {
      fail(ErrorCode::malformed, "it claims {} nulls, but has {}", claimed, array.null_count);
    }
    if (!array.children.empty()) adopt(array, array.children);
    if (!type().zone.empty()) array.zone_rules = find_zone(type().zone, context_);
    check_values(array, context_);
    return make_array(std::move(array));
  }

 private:
  [[nodiscard]] const Type& type() const noexcept { return *declared_.type; }
  [[nodiscard]] std::size_t end() const noexcept { return offset_ + length_; }

  /// A buffer that must have at least this many bytes.
  [[nodiscard]] Buffer buffer(std::size_t index, std::uint64_t needed, std::string_view what) const {
    ByteSpan bytes;
    if (index < buffers_.size() && !buffers_[index].is_none()) {
      const auto call = Instance::of(buffers_[index]);
      bytes = raw_bytes_of(call && call->name() == "py_buffer" ? call->argument(0) : buffers_[index]);
    }
    if (bytes.size() < needed)
      fail(ErrorCode::malformed, "its {} need {} bytes, but have {}", what, needed, bytes.size());
    return Buffer::borrow(bytes);
  }

  [[nodiscard]] Buffer validity() const {
    if (buffers_.empty() || buffers_[0].is_none() || length_ == 0) return {};
    Buffer bits = buffer(0, bytes_for_bits(end()), "validity bits");
    context_.hold(bytes_for_bits(length_));
    return bits;
  }

  ArrayPtr part(Value data, const Type& expected, std::uint64_t needed) {
    ArrayPtr array = SavedArray(data, context_).read();
    if (!are_alike(*array->type, expected)) {
      fail(ErrorCode::malformed, "a child is {}, but should be {}", to_string(*array->type), to_string(expected));
    }
    if (array->length < needed) fail(ErrorCode::malformed, "a child has {} rows, but needs {}", array->length, needed);
    return array;
  }

  std::vector<ArrayPtr> children(std::uint64_t needed) {
    if (children_.size() != type().fields.size()) {
      fail(ErrorCode::malformed, "it has {} children, but its type {}", children_.size(), type().fields.size());
    }
    std::vector<ArrayPtr> arrays;
    arrays.reserve(children_.size());
    for (std::size_t i = 0; i < children_.size(); ++i)
      arrays.push_back(part(children_[i], *type().fields[i].type, needed));
    return arrays;
  }

  /// Sets the offsets, and returns the last.
  std::size_t read_offsets(Array& array) const {
    static constexpr std::byte zero[8]{};
    const std::size_t size = type().is_large ? 8 : 4;
    array.offsets = length_ == 0 ? Buffer::borrow(zero) : buffer(1, add_saturating(0, end() + 1, size), "offsets");
    context_.hold(length_, size);
    for (std::size_t row = offset_; row < end(); ++row) {
      if (array.start(row) > array.start(row + 1))
        fail(ErrorCode::malformed, "its offsets run backwards at row {}", row - offset_);
    }
    const auto highest_byte = load_at<std::int8_t>(array.offsets, (end() + 1) * size - 1);
    if (highest_byte < 0) fail(ErrorCode::malformed, "an offset is negative");
    return array.start(end());
  }

  ArrayPtr plain() {
    Array whole{.type = declared_.type, .length = end()};
    if (type().id != TypeId::null) whole.validity = validity();
    switch (storage_of(type())) {
      case Storage::nothing: break;
      case Storage::bits:
        whole.values = buffer(1, bytes_for_bits(end()), "values");
        context_.hold(bytes_for_bits(length_));
        break;
      case Storage::fixed:
        whole.values = buffer(1, add_saturating(0, end(), value_size(type())), "values");
        context_.work().spend(length_, value_size(type()));
        break;
      case Storage::bytes:
        whole.values = buffer(2, read_offsets(whole), "values");
        context_.work().spend(whole.start(end()) - whole.start(offset_));
        break;
      case Storage::items: whole.children = children(read_offsets(whole)); break;
      case Storage::fixed_items: whole.children = children(add_saturating(0, end(), type().width)); break;
      case Storage::fields: whole.children = children(end());
    }
    if (type().id == TypeId::dictionary) {
      if (parts_.size() < 7) fail(ErrorCode::unsupported, "this pyarrow did not save a dictionary's categories");
      whole.children = {part(parts_[6], *type().fields[0].type, 0)};
    }
    return slice(whole, offset_, length_);
  }

  [[nodiscard]] static bool is_valid(const Buffer& bits, std::size_t row) noexcept {
    return bits.empty() || bit_at(bits.data(), row);
  }

  /// A view is a length, and then up to 12 bytes, or else a prefix, the number of a buffer and an offset.
  Array byte_views() {
    const Buffer views = buffer(1, add_saturating(0, end(), 16), "views");
    const Buffer bits = validity();
    context_.work().spend(length_, price::table_object);
    Array array = make_strings(type().id, length_, context_, [&](std::size_t row) -> std::optional<std::string_view> {
      const std::size_t at = offset_ + row;
      if (!is_valid(bits, at)) return std::nullopt;
      const std::size_t size = load_at<std::uint32_t>(views, 4 * at);
      if (size <= 12) return chars_of(views.bytes().subspan(16 * at + 4, size));
      const std::size_t number = load_at<std::uint32_t>(views, 4 * at + 2);
      const std::size_t start = load_at<std::uint32_t>(views, 4 * at + 3);
      return chars_of(buffer(2 + number, start + size, "values").bytes().subspan(start, size));
    });
    return *with_extension(std::move(array), type().extension, type().extension_metadata);
  }

  Array list_views() {
    const DType dtype = type().is_large ? DType::int64 : DType::int32;
    const Buffer starts = buffer(1, add_saturating(0, end(), item_size(dtype)), "offsets");
    const Buffer sizes = buffer(2, add_saturating(0, end(), item_size(dtype)), "sizes");
    const Buffer bits = validity();
    const ArrayPtr items = children(0)[0];
    const auto size_at = [&](std::size_t at) {
      return is_valid(bits, at) ? static_cast<std::uint64_t>(integer_at(sizes, dtype, at)) : 0;
    };
    Runs runs(context_);
    for (std::size_t at = offset_; at < end(); ++at) {
      const auto start = size_at(at) == 0 ? 0 : static_cast<std::uint64_t>(integer_at(starts, dtype, at));
      if (add_saturating(start, size_at(at)) > items->length)
        fail(ErrorCode::malformed, "row {} lies outside its items", at - offset_);
      runs.add(items.get(), static_cast<std::size_t>(start), size_at(at));
    }
    Offsets offsets(length_, runs.length(), context_, type().is_large);
    for (std::size_t at = offset_; at < end(); ++at) offsets.add(static_cast<std::size_t>(size_at(at)));
    Array array = std::move(offsets).finish(type());
    array.children = {gather(items->type, runs, context_)};
    mark_nulls(array, context_, [&](std::size_t row) { return !is_valid(bits, offset_ + row); });
    return array;
  }

  ArrayPtr expand_runs() {
    if (children_.size() != 2) fail(ErrorCode::malformed, "its runs have {} children", children_.size());
    const ArrayPtr ends = SavedArray(children_[0], context_).read();
    if (!is_integer(*ends->type) || ends->null_count > 0)
      fail(ErrorCode::malformed, "the ends of its runs are not integers");
    const ArrayPtr values = part(children_[1], type(), ends->length);
    context_.work().spend(ends->length, price::table_scan);
    Runs runs(context_);
    std::size_t start = 0;
    for (std::size_t run = 0; run < ends->length; ++run) {
      if (ends->integer(run) <= static_cast<std::int64_t>(start))
        fail(ErrorCode::malformed, "the ends of its runs do not rise");
      const auto stop = brine::detail::to_size(ends->integer(run));
      runs.repeat(*values, run, std::clamp(stop, offset_, end()) - std::clamp(start, offset_, end()));
      start = stop;
    }
    if (runs.length() != length_)
      fail(ErrorCode::malformed, "its runs cover {} of its {} rows", runs.length(), length_);
    return gather(values->type, runs, context_);
  }

  /// A field for each alternative, which is null in the rows that hold another.
  ArrayPtr spread_union() {
    const bool is_dense = declared_.encoding == Encoding::dense_union;
    const Buffer codes = buffer(1, end(), "type codes");
    const Buffer places = is_dense ? buffer(2, add_saturating(0, end(), 4), "offsets") : Buffer();
    const std::vector<ArrayPtr> alternatives = children(is_dense ? 0 : end());
    std::vector<ArrayPtr> fields;
    std::size_t placed = 0;
    for (const ArrayPtr& values : alternatives) {
      const std::uint8_t code = declared_.type_codes[fields.size()];
      Runs runs(context_);
      for (std::size_t at = offset_; at < end(); ++at) {
        const bool is_own = load_at<std::uint8_t>(codes, at) == code;
        const std::size_t row = is_dense ? load_at<std::uint32_t>(places, at) : at;
        if (is_own && row >= values->length) fail(ErrorCode::malformed, "row {} lies outside its values", at - offset_);
        runs.add(is_own ? values.get() : nullptr, row, 1);
        placed += is_own ? 1 : 0;
      }
      fields.push_back(gather(values->type, runs, context_));
    }
    if (placed != length_) fail(ErrorCode::malformed, "{} of its rows have unknown type codes", length_ - placed);
    Array records{.type = declared_.type, .length = length_};
    mark_nulls(records, context_, [&](std::size_t row) {
      return std::ranges::all_of(fields, [row](const ArrayPtr& field) { return field->is_null(row); });
    });
    adopt(records, std::move(fields));
    return make_array(std::move(records));
  }

  Context::Level level_;
  Context& context_;
  Items parts_;
  DeclaredType declared_;
  std::size_t length_;
  std::size_t offset_;
  Items buffers_;
  Items children_;
};

Value data_of_array(Value array) {
  const Instance call = Instance::expect(array, "an array of pyarrow");
  if (call.name() != "_restore_array")
    fail(ErrorCode::malformed, "expected an array of pyarrow, found {}", call.full_name());
  return call.argument(0);
}

}  // namespace

bool is_pyarrow_array(const Instance& instance) noexcept {
  return instance.is_from("pyarrow") && (instance.name() == "_restore_array" || instance.name() == "chunked_array");
}

std::size_t pyarrow_length(Value array, const Context& context) {
  const auto length_of = [&](Value chunk) {
    return count_of(parts_of_array(data_of_array(chunk))[1], "length", context);
  };
  const Instance call = Instance::expect(array, "an array of pyarrow");
  if (call.name() != "chunked_array") return length_of(array);
  std::uint64_t length = 0;
  for (const Value chunk : items_of(call.argument(0), "chunks")) {
    context.work().spend(price::table_object);
    length = add_saturating(length, length_of(chunk));
  }
  if (length > INT64_MAX) fail(ErrorCode::malformed, "it has more rows than can be counted");
  return brine::detail::to_size(length);
}

LazyArray read_pyarrow_array(Value array, Context& context) {
  const Instance call = Instance::expect(array, "an array of pyarrow");
  if (call.name() != "chunked_array") return SavedArray(data_of_array(array), context).read();
  std::vector<ArrayPtr> chunks;
  for (const Value chunk : items_of(call.argument(0), "chunks"))
    chunks.push_back(SavedArray(data_of_array(chunk), context).read());
  return join_chunks(read_pyarrow_type(call.argument(1), context).type, std::move(chunks), context);
}

}  // namespace brine::tables::detail
// NOLINTEND(misc-no-recursion)
