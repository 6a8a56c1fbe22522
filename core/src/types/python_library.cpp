// The built-in types and those of the standard library that have a view in <brine/python.hpp>.

#include "reading/guess.hpp"
#include "types/types.hpp"

#include <brine/internal/number_text.hpp>
#include <brine/internal/stand_ins.hpp>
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

/// Python 2 passes a deque's items as an argument; later ones append them.
std::optional<Reading> read_deque(Object deque) {
  const Value given = deque.args().empty() ? Value(deque.args()) : deque.args()[0];
  if (detail::role_of(given.kind()) != Role::sequence) return std::nullopt;
  if (deque.items().empty()) return Reading{Role::sequence, given};
  return Reading{.role = Role::sequence, .content = detail::items_as_list(deque), .is_partial = given.size() != 0};
}

/// A mapping whose entries are its argument at `position`, or are assigned afterwards.
KnownType mapping_row(Type type, Spelling spelling, std::size_t position) {
  const auto read = [position](Object object) -> std::optional<Reading> {
    const Dict assigned = detail::entries_as_dict(object);
    if (object.args().size() <= position) return Reading{Role::mapping, assigned};
    const std::optional<Dict> given = object.args()[position].get_if<Dict>();
    if (!given) return std::nullopt;
    if (assigned.empty()) return Reading{Role::mapping, *given};
    return Reading{.role = Role::mapping, .content = assigned, .is_partial = !given->empty()};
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
  types.add_type(mapping_row(Type::defaultdict, {"collections", "defaultdict"}, 1));
  types.add_type(mapping_row(Type::counter, {"collections", "Counter"}, 0));
  types.add_type(mapping_row(Type::frozendict, {"builtins", "frozendict"}, 0));
}

}  // namespace brine::types
