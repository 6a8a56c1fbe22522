#include "graph/access.hpp"
#include "reading/known_types.hpp"

#include <brine/internal/fail.hpp>

#include <map>

namespace brine {

struct Registry::Tables {
  detail::ByName<detail::ByName<Reconstructor>> modules;
  std::shared_ptr<detail::KnownTypes> types;
  std::map<std::int32_t, std::pair<std::string, std::string>> extensions;
};

Reconstructor Reconstructor::at_build(std::function<Value(Object, Builder&, RawInput&)> read) {
  Reconstructor made;
  made.at_build_ = std::move(read);
  return made;
}

Registry::Registry() : tables_(std::make_unique<Tables>()) {}

Registry::Registry(const Registry& other) : tables_(std::make_unique<Tables>(*other.tables_)) {}

Registry& Registry::operator=(const Registry& other) {
  if (this != &other) tables_ = std::make_unique<Tables>(*other.tables_);
  return *this;
}

Registry::~Registry() = default;

Registry& Registry::add(std::string_view module, std::string_view name, Reconstructor reconstructor) {
  tables_->modules[std::string(module)].insert_or_assign(std::string(name), std::move(reconstructor));
  return *this;
}

Registry& Registry::add_type(KnownType type) {
  std::shared_ptr<detail::KnownTypes>& types = tables_->types;
  if (types.use_count() != 1) types = std::make_shared<detail::KnownTypes>(types ? *types : detail::KnownTypes());
  types->add(std::move(type));
  return *this;
}

Registry& Registry::add_extension(std::string_view module, std::string_view name, std::int32_t code) {
  if (code <= 0) detail::fail(ErrorCode::invalid_argument, "an extension code must be positive, not {}", code);
  tables_->extensions.insert_or_assign(code, std::pair(std::string(module), std::string(name)));
  return *this;
}

const Reconstructor* Registry::find(std::string_view module, std::string_view name) const noexcept {
  const auto classes = tables_->modules.find(module);
  if (classes == tables_->modules.end()) return nullptr;
  const auto found = classes->second.find(name);
  return found != classes->second.end() ? &found->second : nullptr;
}

const KnownType* Registry::find_type(std::string_view module, std::string_view name) const noexcept {
  return tables_->types ? tables_->types->find(module, name) : nullptr;
}

std::shared_ptr<const detail::KnownTypes> detail::KnownTypes::of(const Registry& registry) noexcept {
  return registry.tables_->types;
}

const std::pair<std::string, std::string>* detail::Access::extension(const Registry& registry,
                                                                     std::int32_t code) noexcept {
  const auto found = registry.tables_->extensions.find(code);
  return found != registry.tables_->extensions.end() ? &found->second : nullptr;
}

}  // namespace brine
