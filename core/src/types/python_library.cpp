// The built-in types and those of the standard library that have a view in <brine/python.hpp>.

#include "graph/access.hpp"
#include "types/types.hpp"

#include <brine/internal/number_text.hpp>
#include <brine/internal/reading_shorthands.hpp>
#include <brine/python.hpp>

namespace brine::types {
namespace {

using python::Type;

/// A row whose objects read as the text that `write` gives for their view.
template <class View, class Write>
KnownType text_row(Type type, const std::vector<Spelling>& spellings, Write write) {
  const auto build = [write](Object object, Builder& builder) {
    Conversion conversion(builder);
    return Reading{Role::text, builder.str(write(conversion.read<View>(object), conversion))};
  };
  return {.spellings = spellings, .role = Role::text, .build = build, .tag = type};
}

const auto as_text = [](const auto& view, Conversion& /*conversion*/) { return python::to_string(view); };

std::string fraction_text(const python::Fraction& fraction, Conversion& conversion) {
  const auto digits = [&](Value part) { return detail::integer_literal(part, conversion.limits(), conversion.work()); };
  return digits(fraction.numerator()) + '/' + digits(fraction.denominator());
}

template <class View>
Reading build_bounds(Object object, Builder& builder) {
  const auto [start, stop, step] = Conversion(builder).read<View>(object);
  const Dict bounds = builder.dict();
  builder.set_item(bounds, "start", start);
  builder.set_item(bounds, "stop", stop);
  builder.set_item(bounds, "step", step);
  return {Role::record, bounds};
}

Reading build_array(Object object, Builder& builder) {
  const auto array = Conversion(builder).read<python::Array>(object);
  const List elements = builder.list();
  for (std::size_t i = 0; i < array.size(); ++i) builder.append(elements, array.at(i, builder));
  return {Role::sequence, elements};
}

Reading read_deque(Object deque) {
  const Items items = Value(deque).as<python::Deque>().items;
  return {Role::sequence, detail::Access::handle<List>(detail::Access::node(items))};
}

/// A row whose objects read as the entries of their view.
template <class View>
KnownType mapping_row(Type type, Spelling spelling) {
  const auto read = [](Object object) {
    const Entries entries = Value(object).as<View>().entries;
    return Reading{Role::mapping, detail::Access::handle<Dict>(detail::Access::node(entries))};
  };
  return {.spellings = {std::move(spelling)}, .role = Role::mapping, .read = read, .tag = type};
}

}  // namespace

void add_python_library(Registry& types) {
  types.add_type({.spellings = {
                      {"builtins", "bool bytearray bytes complex dict float frozenset int list object set str tuple"},
                      {"builtins", "Ellipsis NotImplemented getattr"},
                      {"_codecs", "encode"},
                      {"argparse", "Namespace"},
                      {"collections", "OrderedDict"},
                      {"copyreg", "_reconstructor __newobj__ __newobj_ex__"},
                      {"functools", "partial"},
                      {"types", "SimpleNamespace"},
                  }});

  for (const auto& [name, type] : {std::pair("date", Type::date), std::pair("time", Type::time),
                                   std::pair("datetime", Type::datetime), std::pair("timedelta", Type::timedelta)}) {
    types.add_type({.spellings = {{"datetime", name}}, .role = Role::time, .tag = type});
  }
  types.add_type(text_row<python::TimeZone>(Type::timezone,
                                            {{"datetime", "timezone"},
                                             {"zoneinfo backports.zoneinfo", "ZoneInfo ZoneInfo._unpickle"},
                                             {"pytz", "_p _UTC FixedOffset"},
                                             {"dateutil.tz.tz", "tzutc tzoffset"}},
                                            as_text));

  types.add_type(text_row<python::Decimal>(Type::decimal, {{"decimal", "Decimal"}}, as_text));
  types.add_type(text_row<python::Fraction>(Type::fraction, {{"fractions", "Fraction"}}, fraction_text));
  types.add_type(text_row<python::Uuid>(Type::uuid, {{"uuid", "UUID"}}, as_text));
  types.add_type(text_row<python::Path>(
      Type::path, {{"pathlib pathlib._local", "Path PosixPath PurePath PurePosixPath PureWindowsPath WindowsPath"}},
      [](const python::Path& path, Conversion& /*conversion*/) { return path.text; }));

  types.add_type({.spellings = {{"builtins", "range"}},
                  .role = Role::record,
                  .build = build_bounds<python::Range>,
                  .tag = Type::range});
  types.add_type({.spellings = {{"builtins", "slice"}},
                  .role = Role::record,
                  .build = build_bounds<python::Slice>,
                  .tag = Type::slice});
  types.add_type({.spellings = {{"array", "array _array_reconstructor"}},
                  .role = Role::sequence,
                  .build = build_array,
                  .tag = Type::array});
  types.add_type(
      {.spellings = {{"collections", "deque"}}, .role = Role::sequence, .read = read_deque, .tag = Type::deque});
  types.add_type(mapping_row<python::DefaultDict>(Type::defaultdict, {"collections", "defaultdict"}));
  types.add_type(mapping_row<python::Counter>(Type::counter, {"collections", "Counter"}));
  types.add_type(mapping_row<python::FrozenDict>(Type::frozendict, {"builtins", "frozendict"}));
}

}  // namespace brine::types
