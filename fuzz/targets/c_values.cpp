// The C interface to values: scalars, containers, readings, views, tables and text.

#include <brine/tables/arrow_abi.h>

#include "targets/c_calls.hpp"

namespace brine::fuzz {
namespace {

void read_c_array(brine_value value) {
  Owned<brine_array, brine_array_free> array;
  brine_array_info info{};
  if (!call(brine_as_array, value, &c_limits, &array.pointer)) return;
  if (!call(brine_array_describe, array.pointer, &info, sizeof info)) return;
  copy_of(info.dtype_name), copy_of(info.stored_bytes.data, info.stored_bytes.size), copy_of(info.shape, info.rank * 8);
  std::vector<double> numbers(std::min<std::uint64_t>(info.element_count, 8));
  call(brine_array_read_range, array.pointer, 0U, BRINE_DTYPE_FLOAT64, numbers.data(), numbers.size() * sizeof(double),
       1);
  output_of(brine_array_text, array.pointer, 0U);
  if (info.has_objects) first_few<brine_value>(brine_array_objects, array.pointer);
  first_few<brine_value>(brine_array_own_state, value);

  Owned<brine_array, brine_array_free> part;
  Owned<brine_array, brine_array_free> mask;
  brine_string name{};
  if (info.has_mask) {
    call(brine_array_unmask, array.pointer, &part.pointer, &mask.pointer);
  } else if (info.field_count > 0 &&
             call(brine_array_field, array.pointer, info.field_count - 1, &name, &part.pointer)) {
    copy_of(name);
  }
}

void read_c_scalar(brine_value value) {
  bool truth = false;
  std::int64_t integer = 0;
  std::uint64_t natural = 0;
  std::array<double, 2> number{};
  std::array<brine_string, 2> text{};
  brine_bytes bytes{};
  std::array<brine_value, 2> member{};
  switch (value.kind) {
    case BRINE_KIND_BOOLEAN: require(call(brine_as_bool, value, &truth), "a bool reads as one"); break;
    case BRINE_KIND_INTEGER:
      require(call(brine_as_int64, value, &integer) && integer == value.as.integer, "an int reads as one");
      require(call(brine_as_uint64, value, &natural) == (integer >= 0), "only a negative int is no uint64");
      break;
    case BRINE_KIND_BIG_INTEGER: call(brine_as_big_integer, value, &bytes); break;
    case BRINE_KIND_FLOATING: call(brine_as_double, value, number.data()); break;
    case BRINE_KIND_COMPLEX: call(brine_as_complex, value, number.data(), &number[1]); break;
    case BRINE_KIND_STR: call(brine_as_str, value, text.data()), output_of(brine_printable, text[0]); break;
    case BRINE_KIND_BYTES: call(brine_as_bytes, value, &bytes); break;
    case BRINE_KIND_GLOBAL: call(brine_as_global, value, text.data(), &text[1]); break;
    case BRINE_KIND_OBJECT: call(brine_as_enum_member, value, member.data(), &member[1], &truth); break;
    default: break;
  }
  copy_of(text[0]), copy_of(text[1]), copy_of(bytes.data, bytes.size), copy_of(brine_str(brine_kind_name(value.kind)));
}

void read_c_table(brine_value value) {
  const auto options = limited<brine_table_options>();
  Owned<brine_table, brine_table_free> table;
  brine_table_info info{};
  if (!call(brine_table_read, value, &options, &table.pointer)) return;
  call(brine_table_describe, table.pointer, &info, sizeof info);
  for (const brine_string name : std::span(info.names, info.column_count)) copy_of(name);
  for (const brine_string note : std::span(info.notes, info.note_count)) copy_of(note);
  if (ArrowArrayStream stream; call(brine_table_export_stream, table.pointer, &stream)) stream.release(&stream);
  ArrowSchema schema;
  ArrowArray rows;
  if (!call(brine_table_export_array, table.pointer, &schema, &rows)) return;
  require(static_cast<std::uint64_t>(rows.length) == info.row_count, "an exported table has every row");
  rows.release(&rows);
  schema.release(&schema);

  auto one_column = options;
  one_column.columns = info.names;
  one_column.column_count = std::min<std::size_t>(info.column_count, 1);
  Owned<brine_table, brine_table_free> narrow;
  call(brine_table_read, value, &one_column, &narrow.pointer);
}

void read_c_reading(brine_value value, brine_role wanted, std::vector<brine_value>& found) {
  brine_reading reading{};
  if (!call(brine_reading_of, value, &reading, sizeof reading)) return;
  copy_of(reading.zone);
  if (reading.role == BRINE_ROLE_TABLE) read_c_table(value);
  brine_value elements{};
  if (reading.role >= BRINE_ROLE_ARRAY && call(brine_elements_of, value, &elements)) found.push_back(elements);
  if (!call(brine_reading_as, value, wanted, &reading, sizeof reading)) return;
  require(reading.role == wanted || reading.role == BRINE_ROLE_OPAQUE, "a reading has the role asked for, or none");
}

void read_c_view(brine_value value) {
  Owned<brine_python, brine_python_free> view;
  if (!call(brine_as_python, value, &c_limits, &view.pointer)) return;
  const brine_python& held = *view.pointer;
  copy_of(held.text);
  if (held.type <= BRINE_PYTHON_DATETIME) output_of(brine_time_text, held.type, &held.as.datetime, 7);
  if (held.type != BRINE_PYTHON_TIMEZONE) return;
  brine_datetime zoned{};
  zoned.has_zone = true;
  zoned.zone = held.as.timezone;
  output_of(brine_time_text, held.type, &zoned, 0);
}

void look_up_in_c(brine_value holder, const brine_entry& entry) {
  brine_value again{};
  brine_string name{};
  bool is_there = false;
  const bool has_name = entry.key.kind == BRINE_KIND_STR && call(brine_as_str, entry.key, &name);
  if (has_name) call(brine_at_path_with, holder, name, &c_limits, &again);
  if (holder.kind != BRINE_KIND_DICT) {
    require(!has_name || call(brine_attr, holder, name, &again), "a listed attribute is found");
  } else if (has_name ? call(brine_get_str, holder, name, &again) : call(brine_get, holder, entry.key, &again)) {
    require(brine_is(again, entry.value), "a key leads to its value");
    has_name ? call(brine_contains_str, holder, name, &is_there) : call(brine_contains, holder, entry.key, &is_there);
    require(is_there, "a dict contains its keys");
  }
}

/// Reads a value, and adds its first parts to `found`.
void read_c_value(brine_value value, std::size_t choice, std::vector<brine_value>& found) {
  const auto add = [&](const std::vector<brine_value>& parts) {
    found.insert(found.end(), parts.begin(), parts.end());
  };
  brine_value_info info{};
  require(call(brine_describe, value, &info, sizeof info), "every value can be described");
  copy_of(info.module), copy_of(info.name);
  read_c_scalar(value);
  if (info.has_state) found.push_back(info.state), add(first_few<brine_value>(brine_earlier_states, value));
  if (info.is_array || copy_of(info.name) == "scalar") read_c_array(value);
  if (info.python_type != BRINE_PYTHON_OTHER) read_c_view(value);

  std::vector<brine_entry> entries;
  if (value.kind == BRINE_KIND_OBJECT) {
    found.push_back(info.args);
    read_c_reading(value, static_cast<brine_role>(choice % (BRINE_ROLE_TABLE + 1)), found);
    add(first_few<brine_value>(brine_object_items, value));
    add(first_few<brine_value>(brine_object_calls, value));
    first_few<brine_entry>(choice % 2 == 0 ? brine_object_entries : brine_object_kwargs, value);
    entries = first_few<brine_entry>(brine_attrs, value);
  } else if (value.kind == BRINE_KIND_DICT) {
    entries = first_few<brine_entry>(brine_entries, value);
  } else if (std::size_t size = 0; value.kind >= BRINE_KIND_TUPLE && value.kind <= BRINE_KIND_FROZENSET) {
    const std::vector<brine_value> items = first_few<brine_value>(brine_items, value);
    require(call(brine_size, value, &size) && size >= items.size(), "a container has a size");
    add(items);
  }
  for (const brine_entry& entry : entries) look_up_in_c(value, entry), found.push_back(entry.value);
}

}  // namespace

void read_in_c(brine_value root, std::size_t choice) {
  std::vector<brine_value> values{root};
  for (std::size_t next = 0; next < std::min<std::size_t>(values.size(), 24); ++next) {
    read_c_value(values[next], choice + next, values);
  }

  constexpr std::array printers{brine_repr, brine_pretty, brine_json, brine_data_json};
  auto options = limited<brine_text_options>();
  options.width = choice % 90;
  options.indent = choice % 3;
  output_of(printers[choice % printers.size()], root, &options);
  std::uint64_t size = 0;
  brine_value last{};
  if (choice % 8 == 0) call(brine_measure, root, &size), call(brine_at_path, root, brine_str("[-1]"), &last);
}

}  // namespace brine::fuzz
