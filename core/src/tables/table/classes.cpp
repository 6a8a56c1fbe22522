// The rows of pandas and pyarrow in the table of known types.

#include <brine/convert.hpp>
#include <brine/internal/load.hpp>
#include <brine/known_type.hpp>
#include <brine/tables.hpp>

#include "tables/read/plan.hpp"
#include "tables/table/rows.hpp"
#include "tables/write/show.hpp"

namespace brine::tables {
namespace {

// Where pandas has kept its classes from 0.17 on. Since 3.0 the public ones are saved under their public names.
constexpr const char* frame_modules =
    "pandas pandas.core.frame pandas.core.series pandas.sparse.frame pandas.sparse.series "
    "pandas.core.sparse.frame pandas.core.sparse.series";
constexpr const char* index_modules =
    "pandas pandas.core.index pandas.tseries.index pandas.tseries.period pandas.tseries.tdi pandas.indexes.base "
    "pandas.indexes.category pandas.indexes.multi pandas.indexes.numeric pandas.indexes.range pandas.core.indexes.base "
    "pandas.core.indexes.category pandas.core.indexes.datetimes pandas.core.indexes.interval pandas.core.indexes.multi "
    "pandas.core.indexes.numeric pandas.core.indexes.period pandas.core.indexes.range pandas.core.indexes.timedeltas";

std::vector<Spelling> array_spellings() {
  return {
      {"pandas pandas.core.categorical pandas.core.arrays.categorical", "Categorical"},
      {"pandas.arrays pandas.core.arrays.datetimes", "DatetimeArray"},
      {"pandas.arrays pandas.core.arrays.timedeltas", "TimedeltaArray"},
      {"pandas.arrays pandas.core.arrays.period", "PeriodArray"},
      {"pandas.arrays pandas.core.arrays.interval", "IntervalArray"},
      {"pandas.arrays pandas.core.arrays.numpy_", "PandasArray NumpyExtensionArray"},
      {"pandas.arrays pandas.core.arrays.integer", "IntegerArray"},
      {"pandas.arrays pandas.core.arrays.floating", "FloatingArray"},
      {"pandas.arrays pandas.core.arrays.boolean", "BooleanArray"},
      {"pandas.arrays pandas.core.arrays.string_", "StringArray StringArrayNumpySemantics"},
      {"pandas.arrays pandas.core.arrays.string_arrow", "ArrowStringArray ArrowStringArrayNumpySemantics"},
      {"pandas.arrays pandas.core.arrays.arrow.array", "ArrowExtensionArray"},
      {"pandas.arrays pandas.sparse.array pandas.core.sparse.array pandas.core.arrays.sparse "
       "pandas.core.arrays.sparse.array",
       "SparseArray"},
      {"pandas._libs.arrays", "__pyx_unpickle_NDArrayBacked"},
      {"pandas._libs.interval", "__pyx_unpickle_IntervalMixin"},
      {"pandas._libs.tslibs.period", "__pyx_unpickle_PeriodMixin"},
      {"pyarrow.lib", "_restore_array chunked_array"},
  };
}

/// What tables are made of. None of these runs what a file tells it to.
std::vector<Spelling> part_spellings() {
  return {
      {index_modules,
       "Index RangeIndex Int64Index UInt64Index Float64Index NumericIndex MultiIndex CategoricalIndex DatetimeIndex "
       "TimedeltaIndex PeriodIndex IntervalIndex"},
      {"pandas.core.base pandas.indexes.frozen pandas.core.indexes.frozen", "FrozenNDArray FrozenList"},
      {"pandas.core.internals pandas.core.internals.managers", "BlockManager SingleBlockManager"},
      {"pandas.core.internals.array_manager", "ArrayManager SingleArrayManager"},
      {"pandas.core.internals.blocks", "new_block"},
      {"pandas._libs.internals", "_unpickle_block"},
      {"pandas._sparse pandas._libs.sparse", "IntIndex BlockIndex"},
      {"pandas pandas.core.dtypes pandas.types.dtypes pandas.core.dtypes.dtypes",
       "CategoricalDtype DatetimeTZDtype PeriodDtype IntervalDtype SparseDtype ArrowDtype PandasDtype NumpyEADtype"},
      {"pandas.core.arrays.sparse pandas.core.arrays.sparse.dtype", "SparseDtype"},
      {"pandas.core.arrays.numpy_", "PandasDtype"},
      {"pandas.core.arrays.arrow.dtype", "ArrowDtype"},
      {"pandas pandas.core.arrays.integer",
       "Int8Dtype Int16Dtype Int32Dtype Int64Dtype UInt8Dtype UInt16Dtype UInt32Dtype UInt64Dtype"},
      {"pandas pandas.core.arrays.floating", "Float32Dtype Float64Dtype"},
      {"pandas pandas.core.arrays.boolean", "BooleanDtype"},
      {"pandas pandas.core.arrays.string_", "StringDtype"},
      {"pandas.core.arrays.arrow.extension_types",
       "ArrowPeriodType ArrowPeriodType.__arrow_ext_deserialize__ ArrowIntervalType "
       "ArrowIntervalType.__arrow_ext_deserialize__"},
      {"pandas pandas.tseries.offsets pandas._libs.tslibs.offsets",
       "DateOffset RelativeDeltaOffset Nano Micro Milli Second Minute Hour Day Week WeekOfMonth LastWeekOfMonth "
       "MonthBegin "
       "MonthEnd SemiMonthBegin SemiMonthEnd QuarterBegin QuarterEnd HalfYearBegin HalfYearEnd YearBegin YearEnd "
       "BusinessHour "
       "BusinessDay BusinessMonthBegin BusinessMonthEnd BQuarterBegin BQuarterEnd BHalfYearBegin BHalfYearEnd "
       "BYearBegin "
       "BYearEnd CustomBusinessHour CustomBusinessDay CustomBusinessMonthBegin CustomBusinessMonthEnd FY5253 "
       "FY5253Quarter Easter"},
      {"dateutil.relativedelta", "relativedelta"},
      {"pyarrow.lib",
       "py_buffer schema field type_for_alias timestamp duration binary decimal32 decimal64 decimal128 decimal256 "
       "list_ "
       "large_list list_view large_list_view map_ struct union dictionary run_end_encoded fixed_shape_tensor json_ "
       "uuid bool8 opaque"},
  };
}

bool is_subclass_of_frame(Object object) noexcept {
  const std::optional<Value> state = object.state();
  if (!state || state->kind() != Kind::dict) return false;
  try {
    const auto instance = detail::Instance::of(object);
    return instance && detail::kind_by_state(*instance);
  } catch (const std::exception&) {
    return false;
  }
}

/// `partial(new_block, ndim=N)`, through which pandas 1.3.0 and 1.3.1 make blocks.
bool is_block_maker(Object partial) {
  const auto is_new_block = [](Value function) {
    const auto global = function.get_if<Global>();
    return global && global->module() == "pandas.core.internals.blocks" && global->name() == "new_block";
  };
  const auto state = partial.state().value_or(Value()).get_if<Tuple>();  // function, args, keywords, attributes
  if (!state || state->size() != 4 || partial.args().size() != 1 || !Value(partial).earlier_states().empty())
    return false;
  const auto args = (*state)[1].get_if<Tuple>();
  const auto keywords = (*state)[2].get_if<Dict>();
  return is_new_block(partial.args()[0]) && is_new_block((*state)[0]) && args && args->empty() && keywords &&
         keywords->size() == 1 && keywords->find("ndim").value_or(Value()).get_if<std::int64_t>() &&
         (*state)[3].is_none() && partial.calls().empty();
}

/// The row for what a `partial` returns. Strict mode also asks as soon as one is made, before it has its state, and
/// wants some row then; this one does not let it be called.
const KnownType* result_of_partial(Object partial) {
  static const KnownType block;
  static const KnownType unknown{.is_data = false};
  if (!partial.state()) return &unknown;
  return is_block_maker(partial) ? &block : nullptr;
}

Reading read_table(Object table, Builder& builder) {
  const detail::Context context(brine::detail::budget_of(builder));
  bool is_partial = false;
  // A broken table is still one; its rows say what is wrong.
  detail::attempt(context, [&] { is_partial = !detail::beyond_rows(table, context).empty(); });
  return {.role = Role::table, .content = table, .is_partial = is_partial};
}

std::string print_table(Value table, Conversion& conversion, bool abridged) {
  return detail::table_text(table, ShowOptions().width, !abridged, conversion.budget());
}

}  // namespace

void add_classes(Registry& registry) {
  registry.add_type({.spellings = part_spellings()});
  registry.add_type({.spellings = {{"functools", "partial"}}, .instances = result_of_partial});
  registry.add_type(
      {.spellings = array_spellings(), .role = Role::sequence, .build = [](Object array, Builder& builder) {
         return Reading{Role::sequence, detail::build_cells(array, builder)};
       }});
  registry.add_type({.spellings = {{frame_modules, "DataFrame Series TimeSeries SparseDataFrame SparseSeries"},
                                   {index_modules, "_new_Index _new_DatetimeIndex _new_IntervalIndex"},
                                   {"pyarrow.lib", "_reconstruct_table _reconstruct_record_batch"}},
                     .recognizes = is_subclass_of_frame,
                     .role = Role::table,
                     .build = read_table,
                     .elements = detail::build_rows,
                     .repr = print_table});
}

}  // namespace brine::tables
