#pragma once

#include <brine/value.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <new>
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

/// A copy of such a type serves as well as the original, so a native holds it in place, with no allocation.
template <class T>
concept SmallHandle = std::same_as<T, Value> || std::same_as<typename T::IsSmallHandle, T>;

/// What a native does with the small handle, or the shared pointer, that it holds.
struct NativeType {
  const std::type_info* info;
  bool is_in_place;
  bool is_value;
  void (*copy)(const void* from, void* to) noexcept;
  void (*move)(void* from, void* to) noexcept;
  void (*destroy)(void* held) noexcept;
};

template <class T, class Held = std::conditional_t<SmallHandle<T>, T, std::shared_ptr<void>>>
inline constexpr NativeType native_type{
    &typeid(T),
    SmallHandle<T>,
    std::same_as<T, Value>,
    [](const void* from, void* to) noexcept { ::new (to) Held(*static_cast<const Held*>(from)); },
    [](void* from, void* to) noexcept { ::new (to) Held(std::move(*static_cast<Held*>(from))); },
    [](void* held) noexcept { static_cast<Held*>(held)->~Held(); }};
}  // namespace detail

/// A C++ object of any movable type that a hook has made for a Python object. The document comes to own it, and
/// `Value::native<T>()` gives it back as that same type.
/// For brine's own use: if the type has a `static const KnownType& known_type()`, that says how the Python object is
/// read.
class Native {
 public:
  /// No object.
  Native() noexcept = default;

  /// A handle such as `List` is held as the `Value` that it is.
  template <detail::ValueHandle H>
  Native(H handle) : Native(Value(handle)) {}

  template <class T>
    requires(!std::same_as<std::decay_t<T>, Native> && !detail::ValueHandle<std::decay_t<T>> &&
             !detail::MistakenForValue<std::decay_t<T>>)
  Native(T&& object) : type_(&detail::native_type<std::decay_t<T>>) {
    using Plain = std::decay_t<T>;
    if constexpr (requires { Plain::known_type(); }) known_type_ = &Plain::known_type();
    if constexpr (detail::SmallHandle<Plain>) {
      static_assert(sizeof(Plain) <= sizeof room_);
      ::new (room_) Plain(std::forward<T>(object));
    } else {
      ::new (room_) std::shared_ptr<void>(std::make_shared<Plain>(std::forward<T>(object)));
    }
  }

  /// Copies share the object.
  Native(const Native& other) noexcept : type_(other.type_), known_type_(other.known_type_), home_(other.home_) {
    if (type_ != nullptr) type_->copy(other.room_, room_);
  }
  Native(Native&& other) noexcept { take(other); }
  Native& operator=(Native other) noexcept {
    reset();
    take(other);
    return *this;
  }
  ~Native() { reset(); }

  /// The object if it has this type, else null.
  [[nodiscard]] void* get(const std::type_info& type) const noexcept {
    if (type_ == nullptr || *type_->info != type) return nullptr;
    return type_->is_in_place ? room_ : std::launder(reinterpret_cast<std::shared_ptr<void>*>(room_))->get();
  }
  /// For brine's own use. The same for `Value`, without comparing the names of types.
  [[nodiscard]] Value* value() const noexcept {
    return type_ != nullptr && type_->is_value ? std::launder(reinterpret_cast<Value*>(room_)) : nullptr;
  }
  explicit operator bool() const noexcept { return type_ != nullptr; }

 private:
  friend detail::Access;

  void reset() noexcept {
    if (type_ != nullptr) std::exchange(type_, nullptr)->destroy(room_);
  }
  void take(Native& other) noexcept {
    type_ = other.type_;
    known_type_ = other.known_type_;
    home_ = other.home_;
    if (type_ != nullptr) type_->move(other.room_, room_);
    other.reset();
  }

  alignas(Value) mutable std::byte room_[sizeof(Value)]{};
  const detail::NativeType* type_ = nullptr;
  const KnownType* known_type_ = nullptr;
  detail::Home* home_ = nullptr;
};

}  // namespace brine
