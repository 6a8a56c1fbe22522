#include "diff/forms.hpp"

#include <brine/internal/numpy.hpp>
#include <brine/pytorch/classes.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tensor/factories.hpp"

namespace brine::detail {
namespace {

using Sort = Form::Sort;

/// As in Python, a set may equal a frozenset, and a dict an OrderedDict.
std::string plain_label(Value value) {
  if (value.kind() < Kind::tuple) return {};
  return std::string(name_of(value.kind() == Kind::frozenset ? Kind::set : value.kind()));
}

std::string class_label(Value object, bool with_module, Account& work) {
  const std::optional<Global> type = object.as<Object>().type();
  if (!type) return "object";
  work.spend(type->module().size() + type->name().size());
  return fmt::format("{}.{}", with_module ? type->module() : "", type->name());
}

Form plain_form(Value value, std::string label) {
  const bool has_parts = value.kind() >= Kind::tuple && value.kind() != Kind::global;
  const bool is_unordered = value.kind() == Kind::set || value.kind() == Kind::frozenset;
  return {has_parts ? Sort::node : Sort::scalar, value, std::move(label), is_unordered};
}

/// An object by all that its pickle says. One that is only a call, such as an enum member, is no more than a value.
Form saved_form(Value value, Account& work) {
  const auto object = value.as<Object>();
  const bool is_mere_call = !object.state() && object.items().empty() && object.entries().empty();
  return {Sort::node, value, class_label(value, true, work), is_mere_call};
}

Form array_form(Value value, bool is_partial, Budget& budget) {
  Form saved = saved_form(value, budget.work());
  saved.is_atom = saved.is_array = true;
  budget.work().spend(price::viewed_array);
  try {
    const numpy::Array array = read_numpy_array(value, budget.limits(), budget.work());
    if (is_partial || array.mask()) return saved;
    if (array.dtype().numeric()) return {Sort::tensor, value};
    std::string label = fmt::format("array {} {}", array.dtype().name(), dims_text(array.shape()));
    for (const numpy::Field& field : array.dtype().fields()) label += ' ' + field.name + ':' + field.dtype.name();
    if (!find_array_objects(value)) return {Sort::array, value, std::move(label), true, true};
    saved.label = std::move(label);
    return saved;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::over_limit) throw;
    budget.work().spend(price::exception);
    return saved;
  }
}

bool is_number(Value value) { return value.kind() >= Kind::boolean && value.kind() <= Kind::complex; }

std::optional<WideInteger> small_integer(Value number) {
  if (const auto flag = number.get_if<bool>()) return WideInteger::of(*flag ? 1 : 0);
  const auto integer = number.get_if<std::int64_t>();
  return integer ? std::optional(WideInteger::of(*integer)) : std::nullopt;
}

/// To about the precision of a double.
std::complex<double> point_of(Value number) {
  if (const auto complex = number.get_if<Complex>()) return {complex->real(), complex->imag()};
  if (const auto real = number.get_if<double>()) return *real;
  if (const auto flag = number.get_if<bool>()) return *flag ? 1 : 0;
  if (const auto integer = number.get_if<std::int64_t>()) return static_cast<double>(*integer);
  const auto big = number.as<BigInt>();
  double sum = big.is_negative() ? -1 : 0;
  for (std::size_t i = big.bytes().size(); i-- > 0;) sum = sum * 256 + std::to_integer<int>(big.bytes()[i]);
  return sum;
}

bool are_equal_numbers(Value a, Value b, bool has_tolerance, Gaps& gaps, Account& work) {
  const auto big_a = a.get_if<BigInt>();
  const auto big_b = b.get_if<BigInt>();
  work.spend((big_a ? big_a->bytes().size() : 0) + (big_b ? big_b->bytes().size() : 0), sizeof(double));
  if (big_a && big_b && std::ranges::equal(big_a->bytes(), big_b->bytes())) return true;
  const std::optional<WideInteger> small_a = small_integer(a);
  const std::optional<WideInteger> small_b = small_integer(b);
  if (small_a && small_b) {
    gaps.add(*small_a, *small_b);
  } else if ((big_a || big_b) && a.kind() != Kind::floating && b.kind() != Kind::floating &&
             point_of(a) == point_of(b)) {
    return false;  // by less than a double can tell
  } else {
    gaps.add(point_of(a), point_of(b));
  }
  return !gaps.has_differences() && (has_tolerance || a.kind() == b.kind());
}

std::optional<std::string_view> chars_in(Value value) {
  if (const auto text = value.get_if<Str>()) return text->view();
  const bool is_bytes = value.kind() == Kind::bytes || value.kind() == Kind::bytearray;
  return is_bytes ? std::optional(chars_of(value.as<ByteSpan>())) : std::nullopt;
}

}  // namespace

Form form_of(Value value, Budget& budget) {
  // Formats with no pickle hang their tensors on persistent ids, and a bare storage is named as a tensor too.
  if (value.kind() == Kind::persistent &&
      (pytorch::find_tensor(value) || value.find_native<pytorch::Storage>() != nullptr)) {
    return {Sort::tensor, value};
  }
  if (value.kind() != Kind::object) return plain_form(value, plain_label(value));
  Account& work = budget.work();
  work.spend(price::compared_object);
  if (pytorch::find_tensor(value)) return {Sort::tensor, value};
  const Reading reading = reading_of(value);
  if (reading.role == Role::array) {
    const Value array = numpy::is_array(reading.content) ? reading.content : value;
    if (numpy::is_array(array)) return array_form(array, reading.is_partial, budget);
    return pytorch::find_tensor(reading.content) ? Form{Sort::tensor, value} : saved_form(value, work);
  }
  if (reading.role == Role::table && !reading.is_partial) return plain_form(elements_of(value), "table");
  if (reading.role == Role::time) {
    Form time = saved_form(reading.content, work);
    time.label += fmt::format(" {} {}", reading.nanoseconds, reading.zone ? reading.zone->view().substr(0, 256) : "");
    time.is_atom = true;
    return time;
  }
  if (reading.is_partial || reading.content.kind() == Kind::object) return saved_form(value, work);
  // A known class has moved between modules over the years, and a known mapping equals a dict.
  const bool is_like_dict = !reading.is_guess && reading.role == Role::mapping;
  return plain_form(reading.content, (is_like_dict ? "" : class_label(value, reading.is_guess, work) + ' ') +
                                         plain_label(reading.content));
}

bool are_plainly_equal(Value a, Value b, Account& work) {
  if (a.kind() != b.kind() || a.kind() >= Kind::tuple) return false;
  const std::optional<std::string_view> chars = chars_in(a);
  if (!chars) return a.is(b);
  work.spend(chars->size() / 4);
  return chars == chars_in(b);
}

bool are_equal_scalars(Value a, Value b, bool has_tolerance, Gaps& gaps, Account& work) {
  if (is_number(a) && is_number(b)) return are_equal_numbers(a, b, has_tolerance, gaps, work);
  const auto global_a = a.get_if<Global>();
  const auto global_b = b.get_if<Global>();
  if (global_a && global_b) {
    work.spend(global_a->module().size() + global_a->name().size());
    return global_a->is(global_b->module(), global_b->name());
  }
  const std::optional<std::string_view> chars = chars_in(a);
  if (!chars) return a.is_none() && b.is_none();
  work.spend(chars->size() / 4);
  return (a.kind() == Kind::str) == (b.kind() == Kind::str) && chars == chars_in(b);
}

bool are_equal_arrays(Value a, Value b, Budget& budget) {
  const numpy::Array left = read_numpy_array(a, budget.limits(), budget.work());
  const numpy::Array right = read_numpy_array(b, budget.limits(), budget.work());
  budget.work().spend(left.stored_bytes().size());
  const bool is_laid_out_alike =
      left.strides() == right.strides() && left.dtype().is_big_endian() == right.dtype().is_big_endian();
  if (is_laid_out_alike && chars_of(left.stored_bytes()) == chars_of(right.stored_bytes())) return true;
  // The order, the byte order, the padding of records or the bits of a NaN may be all that differs.
  for (std::size_t i = 0; i < left.element_count(); ++i) {
    budget.work().spend(left.dtype().item_size() + 1, price::compared_element_byte);
    budget.work().spend(price::viewed_array);
    try {
      if (left[i].text() != right[i].text()) return false;
    } catch (const Error&) {
      return false;  // such as a long double, which has no text
    }
  }
  return true;
}

}  // namespace brine::detail
