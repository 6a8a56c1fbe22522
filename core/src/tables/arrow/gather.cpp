#include "tables/arrow/gather.hpp"

#include <algorithm>
#include <map>

#include "tables/write/cell_text.hpp"

// NOLINTBEGIN(misc-no-recursion): bounded by max_depth
namespace brine::tables::detail {
namespace {

/// Calls `visit(source, row there, row here)` for each row that has a source.
template <class Visit>
void each_source_row(const Runs& runs, Visit visit) {
  std::size_t here = 0;
  for (const auto& [source, first, count] : runs) {
    for (std::size_t i = 0; source && i < count; ++i) visit(*source, first + i, here + i);
    here += count;
  }
}

template <class Test>
Buffer gather_bits(const Runs& runs, const Context& context, Test test) {
  std::vector<std::byte> bits = context.allocate(bytes_for_bits(runs.length()));
  each_source_row(runs, [&](const Array& source, std::size_t row, std::size_t here) {
    if (test(source, row)) set_bit(bits.data(), here);
  });
  return bits;
}

Buffer gather_fixed(std::size_t size, const Runs& runs, const Context& context) {
  std::vector<std::byte> values = context.allocate(runs.length(), size);
  std::byte* out = values.data();
  for (const auto& [source, first, count] : runs) {
    if (source) std::copy_n(source->values.data() + first * size, count * size, out);
    out += count * size;
  }
  return values;
}

Array gather_offsets(const Type& type, const Runs& runs, const Context& context) {
  std::uint64_t total = 0;
  for (const auto& [source, first, count] : runs) {
    if (source) total = brine::detail::add_saturating(total, source->start(first + count) - source->start(first));
  }
  if (total > INT64_MAX) fail(ErrorCode::malformed, "it has more items than can be counted");
  Offsets offsets(runs.length(), total, context, type.is_large);
  for (const auto& [source, first, count] : runs) {
    for (std::size_t row = first; row < first + count; ++row) {
      offsets.add(source ? source->start(row + 1) - source->start(row) : 0);
    }
  }
  return std::move(offsets).finish(type);
}

Array gather_strings(const Type& type, const Runs& runs, const Context& context) {
  Array array = gather_offsets(type, runs, context);
  std::vector<std::byte> values = context.allocate(array.start(array.length));
  std::byte* out = values.data();
  for (const auto& [source, first, count] : runs) {
    if (!source) continue;
    const std::byte* bytes = source->values.data();
    out = std::copy(bytes + source->start(first), bytes + source->start(first + count), out);
  }
  array.values = std::move(values);
  if (std::ranges::any_of(runs, [](const Runs::Run& run) { return run.source && !run.source->objects.empty(); })) {
    context.hold(array.length, sizeof(Value));
    array.objects.resize(array.length);
    each_source_row(runs, [&](const Array& source, std::size_t row, std::size_t here) {
      if (!source.objects.empty()) array.objects[here] = source.objects[row];
    });
  }
  return array;
}

Array gather_lists(const TypePtr& type, const Runs& runs, const Context& context) {
  const bool is_fixed = type->id == TypeId::fixed_list;
  Array array = is_fixed ? Array{.type = type, .length = runs.length()} : gather_offsets(*type, runs, context);
  Runs items(context);
  for (const auto& [source, first, count] : runs) {
    if (source) {
      items.add(source->children[0].get(), source->start(first), source->start(first + count) - source->start(first));
    } else if (is_fixed) {
      items.add_nulls(brine::detail::add_saturating(0, count, type->width));
    }
  }
  adopt(array, {gather(type->fields[0].type, items, context)});
  return array;
}

Array gather_records(const TypePtr& type, const Runs& runs, const Context& context) {
  std::vector<ArrayPtr> children;
  for (std::size_t i = 0; i < type->fields.size(); ++i) {
    Runs rows(context);
    for (const auto& [source, first, count] : runs)
      rows.add(source ? source->children[i].get() : nullptr, first, count);
    children.push_back(gather(type->fields[i].type, rows, context));
  }
  Array array{.type = type, .length = runs.length()};
  adopt(array, std::move(children));
  return array;
}

/// Chunks each bring their own categories, but an Arrow file and pandas both want one set without repeats.
Array gather_dictionaries(const TypePtr& type, const Runs& runs, const Context& context) {
  std::map<const Array*, std::vector<std::size_t>> new_codes;
  std::map<std::string, std::size_t> code_of_text;
  Runs categories(context);
  for (const Runs::Run& run : runs) {
    if (!run.source) continue;
    const Array& own = *run.source->children[0];
    const auto [codes, is_new] = new_codes.try_emplace(&own);
    for (std::size_t row = 0; is_new && row < own.length; ++row) {
      context.hold(price::table_category);
      const auto [entry, is_first] = code_of_text.try_emplace(json_text(own, row, context), categories.length());
      if (is_first) categories.add(&own, row, 1);
      codes->second.push_back(entry->second);
    }
  }
  Type merged = *type;
  if (categories.length() > std::uint64_t{1} << (8 * value_size(merged) - 1)) merged.stored = DType::int64;
  const std::size_t size = value_size(merged);
  std::vector<std::byte> codes = context.allocate(runs.length(), size);
  context.work().spend_nodes(runs.length());
  each_source_row(runs, [&](const Array& source, std::size_t row, std::size_t here) {
    if (source.is_null(row)) return;
    std::memcpy(&codes[here * size], &new_codes[source.children[0].get()][source.integer(row)], size);
  });
  Array array{.type = make_type(std::move(merged)), .length = runs.length(), .values = std::move(codes)};
  adopt(array, {gather(type->fields[0].type, categories, context)});
  return array;
}

Array gather_values(const TypePtr& type, const Runs& runs, const Context& context) {
  if (type->id == TypeId::dictionary) return gather_dictionaries(type, runs, context);
  Array array{.type = type, .length = runs.length()};
  switch (storage_of(*type)) {
    case Storage::nothing: break;
    case Storage::bits:
      array.values = gather_bits(
          runs, context, [](const Array& source, std::size_t row) { return bit_at(source.values.data(), row); });
      break;
    case Storage::fixed: array.values = gather_fixed(value_size(*type), runs, context); break;
    case Storage::bytes: return gather_strings(*type, runs, context);
    case Storage::items:
    case Storage::fixed_items: return gather_lists(type, runs, context);
    case Storage::fields: return gather_records(type, runs, context);
  }
  return array;
}

}  // namespace

void Runs::add(const Array* source, std::size_t first, std::size_t count) {
  if (count > INT64_MAX - length_) fail(ErrorCode::malformed, "it has more rows than can be counted");
  length_ += count;
  context_.work().spend(price::table_run);
  Run* last = runs_.empty() ? nullptr : &runs_.back();
  if (last && last->source == source && (!source || last->first + last->count == first)) {
    last->count += count;
  } else {
    context_.budget().memory().spend(sizeof(Run));
    runs_.push_back({source, first, count});
  }
}

void Runs::repeat(const Array& source, std::size_t row, std::size_t count) {
  if (source.is_null(row)) return add_nulls(count);
  // Asked first, so that a false count is refused before any time is spent on it.
  context_.budget().memory().spend(count, sizeof(Run));
  context_.budget().memory().refund(count * sizeof(Run));
  for (std::size_t i = 0; i < count; ++i) add(&source, row, 1);
}

ArrayPtr gather(const TypePtr& type, const Runs& runs, const Context& context) {
  context.hold(price::table_part);
  context.work().spend(runs.length(), price::table_run);
  Array array = gather_values(type, runs, context);
  set_validity(array,
               gather_bits(runs, context, [](const Array& source, std::size_t row) { return !source.is_null(row); }));
  return make_array(std::move(array));
}

ArrayPtr concatenate(const TypePtr& type, std::span<const ArrayPtr> parts, const Context& context) {
  Runs runs(context);
  for (const ArrayPtr& part : parts) {
    if (!are_alike(*type, *part->type)) {
      fail(ErrorCode::malformed, "a part of type {} stands among {}", to_string(*part->type), to_string(*type));
    }
    runs.add(part.get(), 0, part->length);
  }
  return parts.size() == 1 ? parts[0] : gather(type, runs, context);
}

}  // namespace brine::tables::detail
// NOLINTEND(misc-no-recursion)
