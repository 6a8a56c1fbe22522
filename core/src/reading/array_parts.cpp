#include "reading/array_parts.hpp"

#include "reading/annex.hpp"

#include <brine/convert.hpp>
#include <brine/detail/sizes.hpp>
#include <brine/internal/numpy.hpp>
#include <brine/internal/utf8.hpp>

#include <algorithm>

namespace brine::detail {
namespace {

/// A number narrower than a Python float prints differently once it is one.
enum class Floats { widened, as_they_are };

// NOLINTBEGIN(misc-no-recursion): a dtype is of bounded depth
Value block_value(const numpy::Array& array, std::size_t first, const numpy::Shape& shape, Floats floats,
                  Builder& builder);

/// A masked element is None, and a record is a dict of its fields.
Value element_value(const numpy::Scalar& element, Floats floats, Builder& builder) {
  const numpy::Dtype& dtype = element.dtype();
  builder.spend(price::array_read + dtype.item_size());
  if (element.is_masked()) return {};
  switch (dtype.kind()) {
    case numpy::Kind::boolean: return element.as<bool>();
    case numpy::Kind::signed_integer: return element.as<std::int64_t>();
    case numpy::Kind::unsigned_integer: return builder.make(element.as<std::uint64_t>());
    case numpy::Kind::unicode: return builder.str(element.as<std::string>());
    case numpy::Kind::bytes: return builder.bytes(element.bytes());
    case numpy::Kind::subarray: return block_value(element.subarray(), 0, element.subarray().shape(), floats, builder);
    case numpy::Kind::record: {
      const Dict record = builder.dict();
      for (std::size_t index = 0; const numpy::Field& field : dtype.fields()) {
        const Value key = is_utf8(field.name, Surrogates::allow) ? Value(builder.str(field.name))
                                                                 : builder.bytes(bytes_of(field.name));
        builder.set_item(record, key, element_value(element.field(index++), floats, builder));
      }
      return record;
    }
    default: break;
  }
  if (const std::optional<Value> object = element.object()) return *object;
  const bool is_float = dtype.kind() == numpy::Kind::floating && dtype.item_size() <= sizeof(double);
  if (is_float && (floats == Floats::widened || dtype.item_size() == sizeof(double))) return element.as<double>();
  return builder.make(element);
}

/// The block of an array's elements that starts at number `first` and has this shape.
Value block_value(const numpy::Array& array, std::size_t first, const numpy::Shape& shape, Floats floats,
                  Builder& builder) {
  if (shape.empty()) return element_value(array[first], floats, builder);
  const std::size_t count = element_count(shape);
  const std::optional<DType> numbers = array.mask() ? std::nullopt : array.dtype().numeric();
  if (numbers) {
    Conversion(builder).spend(count, array.dtype().item_size());
    builder.spend(price::array_read + price::printed_object);
    std::vector<std::byte> data(count * array.dtype().item_size());
    array.read_range(first, data, *numbers);
    // A dtype of ml_dtypes is made by its name.
    const bool is_numpys = !is_extension_dtype(array.dtype());
    return numpy::make_array(builder, is_numpys ? numpy::Dtype(*numbers) : numpy::Dtype::parse(name_of(*numbers)),
                             shape, std::move(data));
  }
  Conversion(builder).spend(count, sizeof(Value));
  std::vector<Value> elements;
  elements.reserve(count);
  for (std::size_t i = 0; i < count; ++i) elements.push_back(element_value(array[first + i], floats, builder));
  return numpy::make_object_array(builder, shape, elements);
}
// NOLINTEND(misc-no-recursion)

template <class Make>
Value kept(Value array, Annex::Purpose purpose, std::size_t index, Make make) {
  const auto build = [&](Builder& builder) { return Reading{.content = make(builder)}; };
  return Annex::keep(array, purpose, build, index)->content;
}

}  // namespace

std::optional<Value> array_item(Value array, std::int64_t index, Budget& budget) {
  const numpy::Array view = read_numpy_array(array, budget.limits(), budget.work());
  const std::int64_t length = view.shape().empty() ? 0 : view.shape().front();
  if (index < -length || index >= length) return std::nullopt;
  const std::size_t position = to_size(index < 0 ? index + length : index);
  const numpy::Shape rest(view.shape().begin() + 1, view.shape().end());
  if (rest.empty() && view.dtype().kind() == numpy::Kind::object && !view.mask()) return view[position].object();
  return kept(array, Annex::Purpose::array_item, position, [&](Builder& builder) {
    return block_value(view, position * element_count(rest), rest, Floats::as_they_are, builder);
  });
}

std::optional<Value> array_field(Value array, std::string_view name, Budget& budget) {
  const bool is_one = numpy::is_scalar(array);
  const numpy::Dtype dtype = is_one ? read_numpy_scalar(array, budget.limits(), budget.work()).dtype()
                                    : read_numpy_array(array, budget.limits(), budget.work()).dtype();
  const auto field = std::ranges::find(dtype.fields(), name, &numpy::Field::name);
  if (field == dtype.fields().end()) return std::nullopt;
  return kept(array, Annex::Purpose::array_field, field - dtype.fields().begin(), [&](Builder& builder) {
    Conversion conversion(builder);
    if (is_one) return element_value(conversion.read<numpy::Scalar>(array).field(name), Floats::as_they_are, builder);
    const numpy::Array column = conversion.read<numpy::Array>(array).field(name);
    return block_value(column, 0, column.shape(), Floats::as_they_are, builder);
  });
}

std::optional<Value> array_list(Value array) {
  const auto build = [&](Builder& builder) -> std::optional<Reading> {
    const auto view = Conversion(builder).read<numpy::Array>(array);
    if (view.shape().empty()) return std::nullopt;
    const numpy::Shape rest(view.shape().begin() + 1, view.shape().end());
    const List rows = builder.list();
    for (std::size_t row = 0; std::cmp_less(row, view.shape().front()); ++row) {
      builder.append(rows, block_value(view, row * element_count(rest), rest, Floats::widened, builder));
    }
    return Reading{Role::sequence, rows};
  };
  const std::optional<Reading> list = Annex::keep(array, Annex::Purpose::array_list, build);
  if (!list) return std::nullopt;
  return list->content;
}

Value only_element(Value array) {
  return kept(array, Annex::Purpose::array_item, SIZE_MAX, [&](Builder& builder) {
    return element_value(Conversion(builder).read<numpy::Array>(array)[0], Floats::widened, builder);
  });
}

}  // namespace brine::detail
