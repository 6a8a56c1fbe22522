// Sparse columns, made dense.

#include <brine/internal/numpy.hpp>

#include <algorithm>
#include <array>

#include "tables/arrow/extension_types.hpp"
#include "tables/arrow/gather.hpp"
#include "tables/read/block.hpp"
#include "tables/read/cell.hpp"
#include "tables/read/numpy_columns.hpp"
#include "tables/read/object_columns.hpp"

// NOLINTBEGIN(misc-no-recursion): bounded by max_depth
namespace brine::tables::detail {
namespace {

struct SparseParts {
  Block values;
  Value fill;
  Value index;
};

/// The state is (that of an ndarray, (fill value, index)), and the former (version, shape, dtype, order, data).
SparseParts parts_of_sparse_ndarray(const Instance& array, Context& context) {
  const Items state = items_of(array.state().value_or(Value()), "a sparse array's parts");
  const Items own = items_of(state[1], "a sparse array's parts");
  const Items base = items_of(state[0], "an array's parts");
  const numpy::Dtype dtype = brine::detail::read_numpy_dtype(base[2], context.budget().limits(), context.work());
  if (dtype.kind() == numpy::Kind::object) {
    const Items objects = items_of(base[4], "objects");
    const auto read = [objects, &context](std::size_t) {
      return Series{read_objects(Cells(objects), context), "object"};
    };
    return {{.length = objects.size(), .read = read, .objects = objects}, own[0], own[1]};
  }
  if (dtype.kind() == numpy::Kind::record || dtype.has_objects())
    fail(ErrorCode::unsupported, "it is a sparse array of records");
  const std::size_t length = count_of(items_of(base[1], "sizes")[0], "length", context);
  const auto read = [dtype, length, bytes = raw_bytes_of(base[4]), &context](std::size_t) {
    context.work().spend(4, price::table_part);
    Builder scratch;
    const Value plain = numpy::make_array(scratch, dtype, {static_cast<std::int64_t>(length)}, Buffer::borrow(bytes));
    return Series{read_numpy(open_numpy(plain, context), 0, length, context), dtype.name()};
  };
  return {{.length = length, .read = read}, own[0], own[1]};
}

SparseParts parts_of_sparse(const Instance& array, Context& context) {
  if (is_sparse_ndarray(array)) return parts_of_sparse_ndarray(array, context);
  const Instance dtype = Instance::expect(array.get({"_dtype"}), "a dtype");
  return {open_column(array.get({"_sparse_values"}), context), dtype.find({"_fill_value"}).value_or(Value()),
          array.get({"_sparse_index"})};
}

/// The fill value in the type of the others, if that holds it exactly.
ArrayPtr fill_like(const Array& values, Value fill, Context& context) {
  ArrayPtr own = read_objects(Cells(std::span(&fill, 1)), context).all();
  const Type& type = *values.type;
  if (own->is_null(0) || are_alike(type, *own->type)) return own;
  Array converted{.type = values.type, .length = 1};
  if (own->type->id == type.id && (type.id == TypeId::timestamp || type.id == TypeId::duration)) {
    if (const auto count = in_unit(own->integer(0), own->type->unit, type.unit)) {
      converted.values = Buffer::copy(std::as_bytes(std::span(&*count, 1)));
      return make_array(std::move(converted));
    }
  }
  const auto dtype_in = [](const Type& of) {
    return of.id == TypeId::boolean ? DType::boolean : of.id == TypeId::number ? of.stored : DType::unknown;
  };
  if (dtype_in(type) != DType::unknown && dtype_in(*own->type) != DType::unknown) {
    std::vector<std::byte> there(item_size(dtype_in(type)));
    std::vector<std::byte> back(own->values.size());
    brine::detail::convert_elements(own->values.bytes(), dtype_in(*own->type), there, dtype_in(type));
    brine::detail::convert_elements(there, dtype_in(type), back, dtype_in(*own->type));
    converted.values = std::move(there);
    // pandas itself rounds a fill value to a narrower float.
    if (is_float(type) || chars_of(back) == chars_of(own->values.bytes())) return make_array(std::move(converted));
  }
  fail(ErrorCode::unsupported, "its fill value is {}, but its other values are {}", to_string(*own->type),
       to_string(type));
}

/// Rows that have values of their own.
struct Stretch {
  std::size_t start;
  std::size_t end;
  std::size_t first_value;
};

struct SparseColumn {
  ArrayPtr values;
  ArrayPtr fill;  ///< Its last row.
  std::string dtype;
  std::vector<Stretch> stretches{};

  void select(Runs& runs, std::size_t first, std::size_t count) const {
    const std::size_t end = first + count;
    const auto fill_until = [&](std::size_t row) { runs.repeat(*fill, fill->length - 1, row - first - runs.length()); };
    for (auto next = std::ranges::upper_bound(stretches, first, {}, &Stretch::end);
         next != stretches.end() && next->start < end; ++next) {
      const std::size_t start = std::max(next->start, first);
      fill_until(start);
      runs.add(values.get(), next->first_value + start - next->start, std::min(next->end, end) - start);
    }
    fill_until(end);
  }
};

SparseColumn read_with_fill(const SparseParts& parts, Context& context) {
  if (!parts.values.objects) {
    const Series saved = parts.values.read(0);
    const ArrayPtr values = saved.cells.all();
    return {values, fill_like(*values, parts.fill, context), saved.dtype};
  }
  context.hold(parts.values.length + 1, sizeof(Value));
  std::vector<Value> cells(parts.values.objects->begin(), parts.values.objects->end());
  cells.push_back(parts.fill);
  const ArrayPtr all = read_objects(Cells(cells), context).all();
  return {all, all, "object"};
}

std::vector<Stretch> read_stretches(const Instance& index, std::size_t length, std::size_t values, Context& context) {
  const Array starts = read_integers(index.argument(1), "positions", context);
  const bool has_blocks = index.name() == "BlockIndex";
  const Array sizes = has_blocks ? read_integers(index.argument(2), "block lengths", context) : Array{};
  if (has_blocks && sizes.length != starts.length)
    fail(ErrorCode::malformed, "it has {} blocks, but {} lengths", starts.length, sizes.length);

  context.hold(starts.length, sizeof(Stretch));
  std::vector<Stretch> stretches;
  stretches.reserve(starts.length);
  std::size_t used = 0;
  for (std::size_t i = 0; i < starts.length; ++i) {
    const auto start = static_cast<std::uint64_t>(starts.integer(i));
    const std::uint64_t size = has_blocks ? static_cast<std::uint64_t>(sizes.integer(i)) : 1;
    if ((i > 0 && start < stretches.back().end) || start > length || size > length - start || size > values - used) {
      fail(ErrorCode::malformed, "its sparse position {} is out of order or out of range", starts.integer(i));
    }
    stretches.push_back({static_cast<std::size_t>(start), static_cast<std::size_t>(start + size), used});
    used += static_cast<std::size_t>(size);
  }
  if (used != values) fail(ErrorCode::malformed, "it has {} values, but positions for {}", values, used);
  return stretches;
}

Series read_dense(const SparseParts& parts, const Instance& index, std::size_t length, Context& context) {
  const auto column = std::make_shared<SparseColumn>(read_with_fill(parts, context));
  column->stretches = read_stretches(index, length, parts.values.length, context);
  const auto select = [column](Runs& runs, std::size_t first, std::size_t count) {
    column->select(runs, first, count);
  };
  return {gather_lazily(std::array{column->values, column->fill}, length, select, context),
          fmt::format("Sparse[{}]", column->dtype)};
}

}  // namespace

bool is_sparse_ndarray(const Instance& instance) {
  const auto type =
      instance.name() == "_reconstruct" ? instance.find_argument(0).value_or(Value()).get_if<Global>() : std::nullopt;
  return type && type->name() == "SparseArray" && type->module().starts_with("pandas.");
}

Block open_sparse(const Instance& array, Context& context) {
  const SparseParts parts = parts_of_sparse(array, context);
  const Instance index = Instance::expect(parts.index, "a sparse index");
  if (index.name() != "IntIndex" && index.name() != "BlockIndex")
    fail(ErrorCode::malformed, "its sparse index is a {}", index.full_name());
  const std::size_t length = count_of(index.argument(0), "length", context);
  return {.length = length,
          .read = [parts, index, length, &context](std::size_t) { return read_dense(parts, index, length, context); }};
}

}  // namespace brine::tables::detail
// NOLINTEND(misc-no-recursion)
