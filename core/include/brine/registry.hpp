#pragma once

#include <brine/builder.hpp>
#include <brine/known_type.hpp>

#include <cstdint>
#include <functional>
#include <memory>

namespace brine {

namespace detail {
class KnownTypes;
}

/// The input right after a BUILD opcode, for formats that put data of their own there.
class RawInput {
 public:
  /// Consumes exactly `size` bytes. They live as long as the document.
  virtual ByteSpan read(std::uint64_t size) = 0;
  /// Consumes one whole pickle, with a memo of its own, into the same document.
  virtual Value load() = 0;

 protected:
  ~RawInput() = default;
};

/// Makes a C++ object, called a native, for each object of one class. An empty reconstructor only marks the class as
/// known.
class Reconstructor {
 public:
  Reconstructor() = default;

  /// `make(Object)` or `make(Object, Builder&)` returns the native. It runs once the whole pickle is read, for inner
  /// objects before outer ones. If it returns a `Value`, the object reads as that value: see `Value::resolved`.
  template <class Make>
    requires std::invocable<Make&, Object> || std::invocable<Make&, Object, Builder&>
  Reconstructor(Make make) {
    make_ = [make = std::move(make)](Object object, [[maybe_unused]] Builder& builder) mutable {
      if constexpr (std::invocable<Make&, Object>) {
        return Native(make(object));
      } else {
        return Native(make(object, builder));
      }
    };
  }

  /// The form for cycles. `create(Object)` returns the native, which gets its final address before any other
  /// reconstructor runs; `fill(T&, Object)` completes it, children first.
  template <std::invocable<Object> Create, class Fill>
  Reconstructor(Create create, Fill fill) : Reconstructor(std::move(create)) {
    fill_ = [fill = std::move(fill)](Object object, Builder&) mutable {
      fill(Value(object).native<std::decay_t<std::invoke_result_t<Create&, Object>>>(), object);
    };
  }

  /// `read` runs right after each BUILD of such an object, may consume input, and returns the value that takes the
  /// object's place.
  [[nodiscard]] static Reconstructor at_build(std::function<Value(Object, Builder&, RawInput&)> read);

 private:
  friend detail::Access;

  std::function<Native(Object, Builder&)> make_;
  std::function<void(Object, Builder&)> fill_;
  std::function<Value(Object, Builder&, RawInput&)> at_build_;
};

/// The classes and extension codes that an application knows. Loads only read it, so threads may share one.
class Registry {
 public:
  Registry();
  Registry(const Registry& other);
  Registry& operator=(const Registry& other);
  ~Registry();

  /// Registers a class or function under its Python 3 name, replacing an earlier entry. A nested class is named
  /// "Outer.Inner". Without a reconstructor, the name is merely allowed in strict mode.
  Registry& add(std::string_view module, std::string_view name, Reconstructor reconstructor = {});
  template <class Create, class Fill>
  Registry& add(std::string_view module, std::string_view name, Create create, Fill fill) {
    return add(module, name, Reconstructor(std::move(create), std::move(fill)));
  }
  /// Has the objects of a class read as plain data, in every document that is loaded with this registry. It replaces
  /// any earlier type with the same names, even a built-in one. The documents keep `type` alive.
  Registry& add_type(KnownType type);
  /// As `copyreg.add_extension`: the global that the EXT opcodes mean by `code`.
  Registry& add_extension(std::string_view module, std::string_view name, std::int32_t code);

  [[nodiscard]] const Reconstructor* find(std::string_view module, std::string_view name) const noexcept;
  [[nodiscard]] const KnownType* find_type(std::string_view module, std::string_view name) const noexcept;

 private:
  struct Tables;
  friend detail::Access;
  friend detail::KnownTypes;
  std::unique_ptr<Tables> tables_;
};

}  // namespace brine
