#include "types.hpp"

#include <array>
#include <bit>
#include <cstddef>

using namespace brine;
using namespace brine::c;

static_assert(BRINE_KIND_PERSISTENT == static_cast<int>(Kind::persistent));

namespace {

/// In the order of BRINE_LIMIT_*.
constexpr std::array limit_members{
    &Limits::memory,      &Limits::decompressed,   &Limits::work, &Limits::dense_size, &Limits::output, &Limits::names,
    &Limits::name_length, &Limits::integer_digits, &Limits::rank, &Limits::nesting,    &Limits::depth};
static_assert(offsetof(Limits, total) == limit_members.size() * sizeof(Allowance),
              "every limit needs a number in brine.h");

Limits preset_limits(std::uint64_t preset) {
  constexpr std::array presets{Limits(), Limits::strict(), Limits::unlimited()};
  if (preset >= presets.size()) refuse(std::to_string(preset) + " is no preset of limits");
  return presets[preset];
}

bool is_dtype(brine_dtype dtype) noexcept {
  return std::ranges::find(all_dtypes(), static_cast<DType>(dtype)) != all_dtypes().end();
}

/// A handle is one pointer, which is also its identity.
template <class Handle>
Value handle_from_c(brine_value value) {
  if (value.as.handle == 0) refuse("this value has no handle: it is not one that brine made");
  return std::bit_cast<Handle>(static_cast<std::uintptr_t>(value.as.handle));
}

}  // namespace

Value c::from_c(brine_value value) {
  switch (enum_from_c(value.kind, Kind::persistent, "kind of value")) {
    case Kind::none: break;
    case Kind::boolean: return value.as.integer != 0;
    case Kind::integer: return value.as.integer;
    case Kind::floating: return value.as.floating;
    case Kind::big_integer: return handle_from_c<BigInt>(value);
    case Kind::complex: return handle_from_c<Complex>(value);
    case Kind::str: return handle_from_c<Str>(value);
    case Kind::bytes: return handle_from_c<Bytes>(value);
    case Kind::bytearray: return handle_from_c<ByteArray>(value);
    case Kind::tuple: return handle_from_c<Tuple>(value);
    case Kind::list: return handle_from_c<List>(value);
    case Kind::dict: return handle_from_c<Dict>(value);
    case Kind::set: return handle_from_c<Set>(value);
    case Kind::frozenset: return handle_from_c<FrozenSet>(value);
    case Kind::global: return handle_from_c<Global>(value);
    case Kind::object: return handle_from_c<Object>(value);
    case Kind::persistent: return handle_from_c<Persistent>(value);
  }
  return {};
}

brine_value c::to_c(Value value) noexcept {
  const auto bits_of = []<class Held>(Held held) -> std::uint64_t {
    if constexpr (std::is_same_v<Held, None>) {
      return 0;
    } else if constexpr (std::is_same_v<Held, double>) {
      return std::bit_cast<std::uint64_t>(held);
    } else if constexpr (std::is_integral_v<Held>) {
      return static_cast<std::uint64_t>(held);
    } else {
      return std::bit_cast<std::uintptr_t>(held);
    }
  };
  return {static_cast<brine_kind>(value.kind()), {.handle = value.visit(bits_of)}};
}

Allowance Limits::* c::limit_from_c(std::int32_t which) {
  if (which < 1 || which > std::ssize(limit_members)) refuse(std::to_string(which) + " is no limit");
  return limit_members[which - 1];
}

Limits c::from_c(const brine_limits& limits) {
  const std::span given = span_of(limits.items, limits.count, "limits.items");
  Limits made;
  for (const brine_limit& limit : given) {
    if (limit.which == BRINE_LIMIT_PRESET) made = preset_limits(limit.floor);
  }
  for (const brine_limit& limit : given) {
    if (limit.which != BRINE_LIMIT_PRESET) made.*limit_from_c(limit.which) = {limit.floor, limit.per_input_byte};
  }
  return made;
}

std::vector<Value> c::values_from_c(const brine_value* values, std::size_t count) {
  const std::span given = span_of(values, count, "items");
  std::vector<Value> made(count);
  std::ranges::transform(given, made.begin(), [](brine_value value) { return from_c(value); });
  return made;
}

std::vector<std::string> c::strings_from_c(brine_strings strings) {
  std::vector<std::string> made;
  for (const brine_string text : span_of(strings.items, strings.count, "items")) made.emplace_back(from_c(text));
  return made;
}

std::vector<std::pair<std::string, std::string>> c::pairs_from_c(const brine_string_pair* pairs, std::size_t count) {
  std::vector<std::pair<std::string, std::string>> made;
  for (const auto& [first, second] : span_of(pairs, count, "pairs")) made.emplace_back(from_c(first), from_c(second));
  return made;
}

std::function<void(std::string_view)> c::notes_to(brine_note_fn note, void* user) {
  if (note == nullptr) return {};
  return [note, user](std::string_view sentence) { call_back("note", note, user, string_to_c(sentence)); };
}

std::function<void(std::uint64_t, std::uint64_t)> c::progress_to(brine_progress_fn progress, void* user) {
  if (progress == nullptr) return {};
  return
      [progress, user](std::uint64_t done, std::uint64_t total) { call_back("progress", progress, user, done, total); };
}

std::vector<std::int64_t> c::dims_from_c(const std::int64_t* dims, std::size_t rank) {
  const std::span given = span_of(dims, rank, "shape or strides");
  return {given.begin(), given.end()};
}

std::filesystem::path c::path_from_c(const char* path, const char* name) {
  const std::string_view text = &need(path, name);
  return std::u8string(text.begin(), text.end());
}

DType c::dtype_from_c(brine_dtype dtype) {
  if (!is_dtype(dtype)) refuse(std::to_string(dtype) + " is no dtype");
  return static_cast<DType>(dtype);
}

unsigned c::threads_from_c(std::int32_t threads) {
  if (threads < BRINE_ALL_CORES) refuse(std::to_string(threads) + " is no number of threads");
  return threads == BRINE_ALL_CORES ? all_cores : static_cast<unsigned>(threads);
}

void c::check_struct_size(std::size_t given, std::size_t first_release) {
  constexpr std::size_t most = 4096;  // so that a size that was never set is not followed
  if (given >= first_release && given <= most) return;
  refuse(std::to_string(given) + " cannot be the size of this struct; give its sizeof, in struct_size if it has one");
}

brine_status brine_default_limit(int32_t which, brine_limit* limit, brine_error** error) {
  return brine_preset_limit(BRINE_PRESET_DEFAULT, which, limit, error);
}

brine_status brine_preset_limit(brine_preset preset, int32_t which, brine_limit* limit, brine_error** error) {
  return guard(error, [&] {
    const Allowance allowance = preset_limits(static_cast<std::uint32_t>(preset)).*limit_from_c(which);
    need(limit, "limit") = {which, allowance.floor, allowance.per_input_byte};
  });
}

const char* brine_kind_name(brine_kind kind) {
  return kind >= BRINE_KIND_NONE && kind <= BRINE_KIND_PERSISTENT ? name_of(static_cast<Kind>(kind)).data() : "unknown";
}

const char* brine_dtype_name(brine_dtype dtype) {
  return is_dtype(dtype) ? name_of(static_cast<DType>(dtype)).data() : "unknown";
}

brine_dtype brine_find_dtype(brine_string name) {
  const std::optional<DType> dtype = name.data != nullptr ? find_dtype({name.data, name.size}) : std::nullopt;
  return dtype ? static_cast<brine_dtype>(*dtype) : BRINE_DTYPE_UNKNOWN;
}

size_t brine_item_size(brine_dtype dtype) { return is_dtype(dtype) ? item_size(static_cast<DType>(dtype)) : 0; }
