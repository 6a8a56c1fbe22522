#include "tables/arrow/gather.hpp"

#include <brine/detail/sizes.hpp>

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

void check_parts(const Type& type, std::span<const ArrayPtr> parts) {
  for (const ArrayPtr& part : parts) {
    if (!are_alike(type, *part->type)) {
      fail(ErrorCode::malformed, "a part of type {} stands among {}", to_string(*part->type), to_string(type));
    }
  }
}

/// The type that the parts would have once joined, which thus holds any range of them. Adds their size to `bytes`.
/// Null if only joining them tells: for categories, which are merged, and for maps that may prove too large.
TypePtr joined_type(Type type, std::span<const ArrayPtr> parts, std::uint64_t& bytes, const Context& context) {
  context.hold(price::table_part);
  context.work().spend_nodes(parts.size());
  std::uint64_t items = 0;
  for (const ArrayPtr& part : parts) {
    if (!part->offsets.empty()) items = brine::detail::add_saturating(items, part->start(part->length));
    bytes = brine::detail::add_saturating(bytes, part->offsets.size() + part->values.size());
  }
  type.is_large = type.is_large || items > INT32_MAX;
  if (type.id == TypeId::dictionary || (type.id == TypeId::map && type.is_large) || items > INT64_MAX) return nullptr;
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    Field& field = type.fields[i];
    std::vector<ArrayPtr> children;
    for (const ArrayPtr& part : parts) {
      children.push_back(part->children[i]);
      field.is_nullable = field.is_nullable || children.back()->null_count > 0;
    }
    field.type = joined_type(*field.type, children, bytes, context);
    if (!field.type) return nullptr;
  }
  return make_type(std::move(type));
}

class Chunks {
 public:
  Chunks(TypePtr type, std::vector<ArrayPtr> chunks) : type_(std::move(type)), chunks_(std::move(chunks)) {
    for (const ArrayPtr& chunk : chunks_) {
      if (chunk->length > INT64_MAX - starts_.back())
        fail(ErrorCode::malformed, "it has more rows than can be counted");
      starts_.push_back(brine::detail::to_size(std::uint64_t{starts_.back()} + chunk->length));
    }
  }

  [[nodiscard]] std::size_t length() const noexcept { return starts_.back(); }

  [[nodiscard]] ArrayPtr rows(std::size_t first, std::size_t count, const Context& context) const {
    Runs runs(context);
    for (auto i = static_cast<std::size_t>(std::ranges::upper_bound(starts_, first) - starts_.begin()) - 1;
         runs.length() < count; ++i) {
      const Array& chunk = *chunks_[i];
      const std::size_t start = first + runs.length() - starts_[i];
      const std::size_t taken = std::min(count - runs.length(), chunk.length - start);
      if (taken == count && type_->fields.empty() && chunk.type->is_large == type_->is_large)
        return slice(chunk, start, count);
      runs.add(&chunk, start, taken);
    }
    return gather(type_, runs, context);
  }

 private:
  TypePtr type_;
  std::vector<ArrayPtr> chunks_;
  std::vector<std::size_t> starts_{0};
};

std::size_t longest_cell(const Array& array, const Context& context) {
  if (storage_of(*array.type) != Storage::bytes) return value_size(*array.type);
  context.work().spend(array.length, price::table_scan);
  std::size_t longest = 0;
  for (std::size_t row = 0; row < array.length; ++row) longest = std::max(longest, array.chars(row).size());
  return longest;
}

}  // namespace

void Runs::add(const Array* source, std::size_t first, std::uint64_t count) {
  if (count > INT64_MAX - length_) fail(ErrorCode::malformed, "it has more rows than can be counted");
  length_ = brine::detail::to_size(length_ + count);
  context_.work().spend(price::table_run);
  Run* last = runs_.empty() ? nullptr : &runs_.back();
  if (last && last->source == source && (!source || last->first + last->count == first)) {
    last->count += static_cast<std::size_t>(count);
  } else {
    context_.budget().memory().spend(sizeof(Run));
    runs_.push_back({source, first, static_cast<std::size_t>(count)});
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
  const auto with_source = std::ranges::find_if(runs, [](const Runs::Run& run) { return run.source != nullptr; });
  if (with_source != runs.end()) array.zone_rules = with_source->source->zone_rules;
  set_validity(array,
               gather_bits(runs, context, [](const Array& source, std::size_t row) { return !source.is_null(row); }));
  return make_array(std::move(array));
}

ArrayPtr concatenate(const TypePtr& type, std::span<const ArrayPtr> parts, const Context& context) {
  check_parts(*type, parts);
  Runs runs(context);
  for (const ArrayPtr& part : parts) runs.add(part.get(), 0, part->length);
  return parts.size() == 1 ? parts[0] : gather(type, runs, context);
}

LazyArray join_chunks(const TypePtr& type, std::vector<ArrayPtr> chunks, const Context& context) {
  check_parts(*type, chunks);
  std::uint64_t bytes = 0;
  TypePtr joined = chunks.size() > 1 ? joined_type(*type, chunks, bytes, context) : nullptr;
  if (!joined) return concatenate(type, chunks, context);
  const bool has_nulls = std::ranges::any_of(chunks, [](const ArrayPtr& chunk) { return chunk->null_count > 0; });
  const auto all = std::make_shared<const Chunks>(std::move(joined), std::move(chunks));
  return {all->length(), brine::detail::to_size(bytes / std::max<std::size_t>(all->length(), 1)),
          [all, &context](std::size_t first, std::size_t count) { return all->rows(first, count, context); },
          has_nulls};
}

LazyArray gather_lazily(std::span<const ArrayPtr> sources, std::size_t length, SelectRuns select,
                        const Context& context) {
  const TypePtr& type = sources[0]->type;
  std::size_t longest = 0;
  for (const ArrayPtr& source : sources) longest = std::max(longest, longest_cell(*source, context));
  auto make = [type, select = std::move(select), &context](std::size_t first, std::size_t count) {
    Runs runs(context);
    select(runs, first, count);
    return gather(type, runs, context);
  };
  // The type of nested cells, and the width of offsets, would depend on the rows.
  if (!type->fields.empty() || longest > INT32_MAX / most_batch_rows) return make(0, length);
  return {length, longest + sizeof(std::int32_t), std::move(make)};
}

}  // namespace brine::tables::detail
// NOLINTEND(misc-no-recursion)
