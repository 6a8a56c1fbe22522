#include "decode/data_types.hpp"

#include <algorithm>

namespace brine::detail {
namespace {

struct DataTypes {
  std::string_view modules;
  std::string_view names;
};

// docs/security.md lists these.
constexpr DataTypes data_types[] = {
    {"builtins",
     "bool bytearray bytes complex dict float frozendict frozenset int list object range set slice str tuple Ellipsis "
     "NotImplemented getattr"},
    {"_codecs", "encode"},
    {"array", "array _array_reconstructor"},
    {"collections", "Counter OrderedDict defaultdict deque"},
    {"copyreg", "_reconstructor __newobj__ __newobj_ex__"},
    {"datetime", "date datetime time timedelta timezone"},
    {"decimal", "Decimal"},
    {"fractions", "Fraction"},
    {"functools", "partial"},
    {"pathlib pathlib._local", "Path PosixPath PurePath PurePosixPath PureWindowsPath WindowsPath"},
    {"pytz", "_UTC _p FixedOffset"},
    {"types", "SimpleNamespace"},
    {"argparse", "Namespace"},
    {"uuid", "UUID"},
    {"zoneinfo", "ZoneInfo ZoneInfo._unpickle"},
    {"numpy", "dtype matrix ndarray recarray record"},
    {"numpy.rec", "recarray"},
    {"numpy.core.multiarray numpy._core.multiarray", "_reconstruct scalar"},
    {"numpy.core.numeric numpy._core.numeric", "_frombuffer"},
    {"numpy._core._internal", "_convert_to_stringdtype_kwargs"},
    {"numpy.ma numpy.ma.core", "MaskedArray MaskedConstant _mareconstruct"},
    {"numpy.ma.mrecords", "MaskedRecords _mrreconstruct"},
};

}  // namespace

bool is_one_of(std::string_view word, std::string_view words) noexcept {
  while (!words.empty()) {
    const std::string_view next = words.substr(0, words.find(' '));
    if (next == word) return true;
    words.remove_prefix(std::min(next.size() + 1, words.size()));
  }
  return false;
}

bool is_data_type(std::string_view module, std::string_view name) noexcept {
  return std::ranges::any_of(data_types, [&](const DataTypes& types) {
    return is_one_of(module, types.modules) && is_one_of(name, types.names);
  });
}

}  // namespace brine::detail
