#pragma once

#include <brine/value.hpp>

#include <concepts>
#include <memory>
#include <type_traits>
#include <typeinfo>
#include <utility>

namespace brine {

struct KnownType;

namespace detail {
struct Home;

template <class T>
concept ValueHandle = Alternative<T> && std::derived_from<T, Handle>;

/// A hook that returned one of these would mean a `Value` or no answer, and get a native of that type instead.
template <class T>
concept MistakenForValue =
    std::same_as<T, None> || std::same_as<T, std::nullopt_t> || std::same_as<T, std::optional<Value>>;
}  // namespace detail

/// A C++ object of any movable type, on its way to a document. `Value::native<T>()` gives it back as that same type.
/// If the type has a `static const KnownType& known_type()`, that row reads the value that the native hangs on.
class Native {
 public:
  /// No object.
  Native() = default;

  /// A handle such as `List` is held as the `Value` that it is.
  template <detail::ValueHandle H>
  Native(H handle) : Native(Value(handle)) {}

  template <class T>
    requires(!std::same_as<std::decay_t<T>, Native> && !detail::ValueHandle<std::decay_t<T>> &&
             !detail::MistakenForValue<std::decay_t<T>>)
  Native(T&& object)
      : object_(std::make_shared<std::decay_t<T>>(std::forward<T>(object))),
        type_(&typeid(std::decay_t<T>)),
        is_value_(std::same_as<std::decay_t<T>, Value>) {
    if constexpr (requires { std::decay_t<T>::known_type(); }) known_type_ = &std::decay_t<T>::known_type();
  }

  /// The object if it has this type, else null.
  [[nodiscard]] void* get(const std::type_info& type) const noexcept {
    return object_ && *type_ == type ? object_.get() : nullptr;
  }
  /// The same for `Value`, without comparing the names of types.
  [[nodiscard]] Value* value() const noexcept { return is_value_ ? static_cast<Value*>(object_.get()) : nullptr; }
  explicit operator bool() const noexcept { return object_ != nullptr; }

 private:
  friend detail::Access;

  std::shared_ptr<void> object_;
  const std::type_info* type_ = nullptr;
  bool is_value_ = false;
  const KnownType* known_type_ = nullptr;
  detail::Home* home_ = nullptr;
};

}  // namespace brine
