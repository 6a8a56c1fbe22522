#pragma once

// Part of <brine/convert.hpp>: structs and enums that are described with Boost.Describe.

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>

#include <array>
#include <optional>
#include <span>

// NOLINTBEGIN(misc-no-recursion): reading is bounded by Limits::depth, and making follows the caller's own data
namespace brine::detail {

/// The entries and attributes of a value that is read as a struct.
class Fields {
 public:
  Fields(Value value, Account& work);
  [[nodiscard]] std::optional<Value> find(std::string_view name) const;
  [[nodiscard]] Value at(std::string_view name) const;

 private:
  Value value_;
  std::optional<Entries> entries_;
  Account& work_;
};

template <class T>
  requires boost::describe::has_describe_members<T>::value
struct StandardConverter<T> {
  using Members = boost::describe::describe_members<T, boost::describe::mod_public | boost::describe::mod_inherited>;

  static T from(Value value, Conversion& conversion) {
    const Fields fields(value, conversion.work());
    T object{};
    boost::mp11::mp_for_each<Members>([&](auto member) {
      auto& field = object.*member.pointer;
      using Field = std::remove_reference_t<decltype(field)>;
      if constexpr (boost::mp11::mp_similar<Field, std::optional<int>>::value) {
        if (const std::optional<Value> given = fields.find(member.name))
          field = conversion.read<Field>(*given, member.name);
      } else {
        field = conversion.read<Field>(fields.at(member.name), member.name);
      }
    });
    return object;
  }
  static Value make(Builder& builder, const T& object) {
    const Dict made = builder.dict();
    boost::mp11::mp_for_each<Members>(
        [&](auto member) { builder.set_item(made, member.name, builder.make(object.*member.pointer)); });
    return made;
  }
};

struct Enumerator {
  std::string_view name;
  std::int64_t number;
};

/// The position of the enumerator that a name, a number or a Python enum member with one of those stands for.
[[nodiscard]] std::size_t find_enumerator(Value value, std::span<const Enumerator> enumerators);
[[noreturn]] void fail_unnamed_enumerator();

template <class T>
  requires boost::describe::has_describe_enumerators<T>::value
struct StandardConverter<T> {
  template <class... Each>
  static T from(Value value, boost::mp11::mp_list<Each...>) {
    const std::array<Enumerator, sizeof...(Each)> enumerators{
        Enumerator{Each::name, static_cast<std::int64_t>(Each::value)}...};
    return std::array<T, sizeof...(Each)>{Each::value...}[find_enumerator(value, enumerators)];
  }
  static T from(Value value) {
    return from(value, boost::mp11::mp_rename<boost::describe::describe_enumerators<T>, boost::mp11::mp_list>{});
  }
  static Value make(Builder& builder, T enumerator) {
    const char* name = nullptr;
    boost::mp11::mp_for_each<boost::describe::describe_enumerators<T>>([&](auto each) {
      if (name == nullptr && each.value == enumerator) name = each.name;
    });
    if (name == nullptr) fail_unnamed_enumerator();
    return builder.str(name);
  }
};

}  // namespace brine::detail
// NOLINTEND(misc-no-recursion)
