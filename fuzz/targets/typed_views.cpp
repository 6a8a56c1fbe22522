#include <brine/file.hpp>
#include <brine/npy.hpp>
#include <brine/numpy.hpp>
#include <brine/python.hpp>

#include "targets/checks.hpp"
#include "targets/typed.hpp"

namespace brine::fuzz {
namespace {

constexpr std::size_t most_elements = 4;

/// A view with no handles in it can be made in another builder, and must then read the same.
template <class View>
View remade(Value value, const Limits& limits) {
  View view = convert<View>(value, limits);
  Builder builder;
  Value made;
  try {
    made = builder.make(view);
  } catch (const Error&) {  // such as a time zone of which nothing is known
    return view;
  }
  const View again = convert<View>(made, limits);
  if constexpr (
      std::equality_comparable<View> && !requires { view.zone; } && !requires { view.time; } &&
      !requires { view.offset; }) {
    require(again == view, "a view that is made reads the same");
  }
  return view;
}

void read_array_array(const python::Array& array) {
  Builder builder;
  for (std::size_t i = 0; i < std::min(array.size(), most_elements); ++i) static_cast<void>(array.at(i, builder));
}

void read_python(python::Type type, Value value, const Limits& limits) {
  using namespace python;
  switch (type) {
    case Type::date: return static_cast<void>(to_string(remade<Date>(value, limits)));
    case Type::time: return static_cast<void>(to_string(remade<Time>(value, limits)));
    case Type::datetime: return static_cast<void>(remade<DateTime>(value, limits).utc());
    case Type::timedelta: return static_cast<void>(remade<TimeDelta>(value, limits));
    case Type::timezone: return static_cast<void>(to_string(remade<TimeZone>(value, limits)));
    case Type::decimal: return static_cast<void>(to_string(remade<Decimal>(value, limits)));
    case Type::fraction: return static_cast<void>(remade<Fraction>(value, limits));
    case Type::uuid: return static_cast<void>(to_string(remade<Uuid>(value, limits)));
    case Type::path: return static_cast<void>(remade<Path>(value, limits));
    case Type::range: return static_cast<void>(remade<Range>(value, limits).size());
    case Type::slice: return static_cast<void>(convert<Slice>(value, limits));
    case Type::deque: return static_cast<void>(convert<Deque>(value, limits));
    case Type::defaultdict: return static_cast<void>(convert<DefaultDict>(value, limits));
    case Type::counter: return static_cast<void>(convert<Counter>(value, limits));
    case Type::frozendict: return static_cast<void>(convert<FrozenDict>(value, limits));
    case Type::array: return read_array_array(convert<Array>(value, limits));
  }
}

void read_scalar(const numpy::Scalar& scalar) {
  static_cast<void>(scalar.bytes());
  switch (scalar.dtype().kind()) {
    case numpy::Kind::record:
      for (std::size_t i = 0; i < std::min(scalar.dtype().fields().size(), most_elements); ++i) {
        const numpy::Scalar field = scalar.field(i);
        if (field.dtype().kind() == numpy::Kind::subarray) static_cast<void>(field.subarray().element_count());
      }
      break;
    case numpy::Kind::bytes:
    case numpy::Kind::unicode:
    case numpy::Kind::string: static_cast<void>(scalar.as<std::string>()); break;
    default: static_cast<void>(scalar.text()), static_cast<void>(scalar.as<double>());
  }
}

void read_elements(const numpy::Array& array) {
  if (array.element_count() > 0) {
    attempt([&] { read_scalar(array[array.element_count() - 1]); });
    attempt([&] { read_scalar(array.at(numpy::Shape(array.shape().size()))); });
  }
  if (array.dtype().has_objects()) return static_cast<void>(array.objects());
  if (array.dtype().numeric()) return static_cast<void>(array.to_vector<std::complex<double>>());
  if (array.dtype().kind() == numpy::Kind::unicode) static_cast<void>(array.to_vector<std::string>());
}

void write_numpy_file(const numpy::Array& array) {
  if (array.element_count() > 64 || array.dtype().item_size() > 256) return;
  std::string file;
  numpy::write_npz(std::array{numpy::NamedArray{"a", array}}, [&](ByteSpan bytes) { file += chars_of(bytes); });
  const std::optional<Error> error = attempt([&] {
    const Document again = load_file(Buffer(file));
    require(numpy::Array(again.root()["a"]).shape() == array.shape(), "a written array has its shape");
  });
  require(!error, "a written .npz loads", error ? error->what() : "");
}

void read_numpy_array(const numpy::Array& array) {
  attempt([&] { read_elements(array.unmasked()); });
  if (const std::optional<numpy::Array> mask = array.mask()) read_elements(*mask);
  const std::span<const numpy::Field> fields = array.dtype().fields();
  for (const numpy::Field& field : fields.first(std::min(fields.size(), most_elements))) {
    attempt([&] { read_elements(array.field(field.name)); });
  }
  if (array.dtype().has_objects() || array.subclass() || array.mask()) return;
  attempt([&] { write_numpy_file(array); });
  Builder builder;
  require(numpy::Array(builder.make(array)).shape() == array.shape(), "an array that is made has its shape");
}

void read_dtype(const numpy::Dtype& dtype) {
  Builder builder;
  require_equal(numpy::Dtype(builder.make(dtype)).name(), dtype.name(), "a dtype that is made reads the same");
}

}  // namespace

void read_through_view(Value value, const Limits& limits) {
  if (const std::optional<python::Type> type = python::type_of(value)) return read_python(*type, value, limits);
  if (numpy::is_array(value)) return read_numpy_array(convert<numpy::Array>(value, limits));
  if (numpy::is_scalar(value)) return read_scalar(convert<numpy::Scalar>(value, limits));
  if (numpy::is_dtype(value)) read_dtype(convert<numpy::Dtype>(value, limits));
}

}  // namespace brine::fuzz
