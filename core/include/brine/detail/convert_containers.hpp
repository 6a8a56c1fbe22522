#pragma once

// Part of <brine/convert.hpp>: containers, known by their members, so that those of other libraries work too.

#include <brine/detail/convert_scalars.hpp>

#include <array>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

// NOLINTBEGIN(misc-no-recursion): reading is bounded by Limits::depth, and making follows the caller's own data
namespace brine::detail {

/// What an allocation costs beside the bytes asked for.
inline constexpr std::size_t allocation_overhead = 48;

/// The elements of a value that is read as a sequence: its items or, if numbers are wanted, those that bytes, a range,
/// an `array.array` or a one-dimensional NumPy array hold in packed form.
class Elements {
 public:
  Elements(Value value, bool wants_numbers, Conversion& conversion);

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] Value operator[](std::size_t index) const { return unpack_ ? unpack_(index) : items_[index]; }
  void require_size(std::size_t size) const;

 private:
  Value value_;
  Items items_;
  std::size_t size_ = 0;
  std::function<Value(std::size_t)> unpack_;
};

[[noreturn]] void fail_colliding_key(Value key);
/// A list as a tuple and a set as a frozenset, since Python's keys are immutable.
[[nodiscard]] Value as_key(Builder& builder, Value value);

template <class T>
concept AnyNumber = std::is_arithmetic_v<T> || ComplexNumber<T>;
template <class T>
concept Mapping = requires {
  typename T::key_type;
  typename T::mapped_type;
};
template <class T>
concept SetLike = !Mapping<T> && requires(T set, typename T::key_type key) { set.insert(std::move(key)); };
template <class T>
concept Sequence = !std::convertible_to<const T&, std::string_view> &&
                   requires(T sequence, typename T::value_type item) { sequence.push_back(std::move(item)); };

template <class Range>
Value make_list(Builder& builder, const Range& range) {
  std::vector<Value> items;
  items.reserve(range.size());
  for (const auto& item : range) items.push_back(builder.make<typename Range::value_type>(item));
  return builder.list(items);
}

/// Runs `insert`, which must add one key. A file can choose keys that share a bucket, so those count as work.
template <class Container, class Insert>
void insert_new_key(Container& container, Value key, Account& work, Insert insert) {
  const std::size_t size = container.size();
  [[maybe_unused]] const auto& inserted = insert();
  if (container.size() == size) fail_colliding_key(key);
  if constexpr (requires { container.bucket_size(container.bucket(inserted.first->first)); }) {
    work.spend_nodes(container.bucket_size(container.bucket(inserted.first->first)));
  } else if constexpr (requires { container.bucket_size(container.bucket(*inserted.first)); }) {
    work.spend_nodes(container.bucket_size(container.bucket(*inserted.first)));
  }
}

template <Sequence T>
struct StandardConverter<T> {
  using Item = typename T::value_type;

  static T from(Value value, Conversion& conversion) {
    const Elements elements(value, AnyNumber<Item>, conversion);
    constexpr bool is_contiguous = requires(T sequence) { sequence.reserve(0); };
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an item may well be a pointer
    conversion.spend(elements.size(), sizeof(Item) + (is_contiguous ? 0 : allocation_overhead));
    conversion.spend(sizeof(T) + allocation_overhead);
    conversion.work().spend_nodes(elements.size());
    T sequence;
    if constexpr (is_contiguous) sequence.reserve(elements.size());
    for (std::size_t i = 0; i < elements.size(); ++i) sequence.push_back(conversion.read<Item>(elements[i], i));
    return sequence;
  }
  static Value make(Builder& builder, const T& sequence) { return make_list(builder, sequence); }
};

template <class Item, std::size_t Size>
struct StandardConverter<std::array<Item, Size>> {
  static std::array<Item, Size> from(Value value, Conversion& conversion) {
    const Elements elements(value, AnyNumber<Item>, conversion);
    elements.require_size(Size);
    conversion.work().spend_nodes(Size);
    if constexpr (std::default_initializable<Item>) {
      std::array<Item, Size> array{};
      for (std::size_t i = 0; i < Size; ++i) array[i] = conversion.read<Item>(elements[i], i);
      return array;
    } else {
      return [&]<std::size_t... I>(std::index_sequence<I...>) {
        return std::array<Item, Size>{conversion.read<Item>(elements[I], I)...};
      }(std::make_index_sequence<Size>{});
    }
  }
  static Value make(Builder& builder, const std::array<Item, Size>& array) { return make_list(builder, array); }
};

template <class Item, std::size_t Size>
  requires(!std::same_as<const Item, const std::byte>)
struct StandardConverter<std::span<Item, Size>> {
  static Value make(Builder& builder, std::span<Item, Size> span) { return make_list(builder, span); }
};

template <SetLike T>
struct StandardConverter<T> {
  using Member = typename T::key_type;

  static T from(Value value, Conversion& conversion) {
    const auto items = value.as<Items>();
    conversion.spend(items.size(), sizeof(Member) + allocation_overhead);
    T set;
    for (const Value item : items) {
      insert_new_key(set, item, conversion.work(),
                     [&] { return set.insert(conversion.read<Member>(item, set.size())); });
    }
    return set;
  }
  static Value make(Builder& builder, const T& set) {
    const Set made = builder.set();
    for (const Member& member : set) {
      const Value key = as_key(builder, builder.make(member));
      if (made.contains(key)) fail_colliding_key(key);
      builder.add(made, key);
    }
    return made;
  }
};

template <Mapping T>
struct StandardConverter<T> {
  using MapKey = typename T::key_type;
  using Mapped = typename T::mapped_type;

  static T from(Value value, Conversion& conversion) {
    const auto entries = value.as<Entries>();
    conversion.spend(entries.size(), sizeof(MapKey) + sizeof(Mapped) + allocation_overhead);
    T map;
    for (const Entry entry : entries) {
      insert_new_key(map, entry.key, conversion.work(), [&] {
        auto key = conversion.read<MapKey>(entry.key, entry.key);
        return map.emplace(std::move(key), conversion.read<Mapped>(entry.value, entry.key));
      });
    }
    return map;
  }
  static Value make(Builder& builder, const T& map) {
    const Dict made = builder.dict();
    for (const auto& [map_key, mapped] : map) {
      const Value key = as_key(builder, builder.make(map_key));
      if (made.contains(key)) fail_colliding_key(key);
      builder.set_item(made, key, builder.make(mapped));
    }
    return made;
  }
};

template <class T, class... Parts>
struct TupleConverter {
  static T from(Value value, Conversion& conversion) {
    const Elements elements(value, (AnyNumber<Parts> && ...), conversion);
    elements.require_size(sizeof...(Parts));
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return T{conversion.read<std::remove_const_t<Parts>>(elements[I], I)...};
    }(std::index_sequence_for<Parts...>{});
  }
  static Value make(Builder& builder, const T& tuple) {
    return std::apply([&](const auto&... parts) { return builder.tuple(std::vector<Value>{builder.make(parts)...}); },
                      tuple);
  }
};

template <class... Parts>
struct StandardConverter<std::tuple<Parts...>> : TupleConverter<std::tuple<Parts...>, Parts...> {};
template <class First, class Second>
struct StandardConverter<std::pair<First, Second>> : TupleConverter<std::pair<First, Second>, First, Second> {};

template <class T>
struct StandardConverter<std::optional<T>> {
  static std::optional<T> from(Value value, Conversion& conversion) {
    if (is_missing(value)) return std::nullopt;
    return conversion.read<T>(value);
  }
  static Value make(Builder& builder, const std::optional<T>& optional) {
    return optional ? builder.make(*optional) : Value();
  }
};

}  // namespace brine::detail
// NOLINTEND(misc-no-recursion)
