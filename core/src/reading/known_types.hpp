#pragma once

#include <brine/known_type.hpp>
#include <brine/registry.hpp>

#include <map>
#include <memory>

namespace brine::detail {

template <class T>
using ByName = std::map<std::string, T, std::less<>>;

/// The rows of one registry. Documents share it, so a registry changes it only while it is the one owner.
class KnownTypes {
 public:
  void add(KnownType type);

  [[nodiscard]] const KnownType* find(std::string_view module, std::string_view name) const noexcept;
  [[nodiscard]] const KnownType* recognize(Object object) const;

  /// The rows of a registry, or null if it has none.
  [[nodiscard]] static std::shared_ptr<const KnownTypes> of(const Registry& registry) noexcept;

 private:
  ByName<ByName<std::shared_ptr<const KnownType>>> modules_;
  std::vector<std::shared_ptr<const KnownType>> base_classes_;
};

/// What brine knows unasked. The files in types/ fill it.
[[nodiscard]] const Registry& standard_registry();

}  // namespace brine::detail
