#include "numpy/access.hpp"
#include "numpy/times.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/fail.hpp>
#include <brine/value.hpp>

#include <unordered_map>

namespace brine::detail {
namespace {

/// The metadata of a datetime or timedelta is (user's metadata, (unit, multiple, 1, 1)).
numpy::TimeUnit read_time_unit(Value metadata) {
  if (metadata.is_none()) return {"generic", 1};
  const auto unit = metadata.as<Tuple>()[1].as<Tuple>();
  if (unit.size() > 3 && unit[2] != 1) fail(ErrorCode::unsupported, "a time unit with a divisor is not supported");
  return time_unit_named(numpy_text(unit[0]), unit[1].as<std::int64_t>());
}

// NOLINTBEGIN(misc-no-recursion): `read` stops at max_dtype_depth
class DtypeReader {
 public:
  DtypeReader(const Limits& limits, Account& work) noexcept : limits_(limits), work_(work) {}

  numpy::Dtype read(Value dtype, std::size_t depth) {
    check_dtype_depth(depth);
    if (const auto known = known_.find(dtype.identity()); known != known_.end()) return known->second;
    const DtypeForm form = dtype_form(dtype);
    numpy::Dtype result = assemble(form, depth);
    if (depth > 1) known_.emplace(dtype.identity(), result);
    return result;
  }

 private:
  numpy::Dtype assemble(const DtypeForm& form, std::size_t depth) {
    if (form.unknown_type) {
      fail(ErrorCode::unsupported, "the dtype {} is not one of NumPy's own", describe(*form.unknown_type));
    }
    const char letter = form.code.letter;
    if (letter == 'M' || letter == 'm') return plain_dtype(form.code, form.big_endian, read_time_unit(form.metadata));
    // Fields on any other type are only a second way to look at the same bytes.
    if (letter == 'V' && !form.subarray.is_none()) return subarray(form, depth);
    if (letter == 'V' && !form.names.is_none()) return record(form, depth);
    return plain_dtype(form.code, form.big_endian);
  }

  numpy::Dtype subarray(const DtypeForm& form, std::size_t depth) {
    const auto parts = form.subarray.as<Tuple>();
    numpy::Shape shape = numpy_shape(parts[1], limits_);
    work_.spend_nodes(shape.size());
    numpy::Dtype dtype = numpy::Dtype::subarray(read(parts[0], depth + 1), std::move(shape));
    if (dtype.item_size() != form.code.item_size) {
      fail(ErrorCode::malformed, "a subarray of {} bytes claims to have {}", dtype.item_size(), form.code.item_size);
    }
    return dtype;
  }

  numpy::Dtype record(const DtypeForm& form, std::size_t depth) {
    const auto by_name = form.fields.as<Dict>();
    std::vector<numpy::Field> fields;
    for (const Value name : form.names.as<Items>()) {
      work_.spend_nodes(sizeof(numpy::Field) / 4);
      std::string text = copy_text(name);
      const auto parts = by_name[name].as<Tuple>();
      numpy::Field field{std::move(text), read(parts[0], depth + 1), parts[1].as<std::size_t>()};
      if (parts.size() > 2 && parts[2].kind() == Kind::str) field.title = copy_text(parts[2]);
      fields.push_back(std::move(field));
    }
    return numpy::Dtype::record(std::move(fields), form.code.item_size);
  }

  std::string copy_text(Value value) {
    const std::string_view text = numpy_text(value);
    work_.spend(text.size(), price::field_name_byte);
    return std::string(text);
  }

  const Limits& limits_;
  Account& work_;
  std::unordered_map<const void*, numpy::Dtype> known_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

numpy::Dtype read_numpy_dtype(Value dtype, const Limits& limits, Account& work) {
  numpy::Dtype result = DtypeReader(limits, work).read(dtype.resolved(), 1);
  work.spend(NumpyAccess::node(result).work);
  return result;
}

}  // namespace brine::detail
