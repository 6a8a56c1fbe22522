#include "naming/path.hpp"

#include <brine/internal/describe.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/text.hpp>

namespace brine::detail {
namespace {

/// Python's `repr`; but a tensor, which an optimizer's state has for keys, is only described, and so is an
/// object too large for a name, such as a whole module.
std::string spell_key(Value key, const Limits& limits, Account& work) {
  if (std::optional<std::string> tensor = pytorch::describe_tensor(key)) return *tensor;
  Limits for_key = limits;
  for_key.output = limits.name_length;
  try {
    std::string text = repr(key, for_key);
    work.spend_nodes(text.size());
    return text;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::over_limit) throw;
    if (key.kind() != Kind::object) fail_over_limit(&Limits::name_length, limits.name_length.floor);
    work.spend_nodes(limits.name_length.floor);
    return describe(key);
  }
}

}  // namespace

void Path::pop() {
  links_.pop_back();
  if (starts_.size() > links_.size()) {
    text_.resize(starts_.back());
    starts_.pop_back();
  }
}

std::string Path::name() {
  while (starts_.size() < links_.size()) {
    const Label& label = graph_.links()[links_[starts_.size()]].label;
    starts_.push_back(text_.size());
    if (label.word) append(label.word);
    if (label.key) append(key_text(*label.key));
  }
  graph_.work().spend(text_.size());
  graph_.memory().spend(text_.size() + sizeof(pytorch::NamedTensor));
  return std::string(text_.empty() ? "tensor" : std::string_view(text_).substr(1));
}

void Path::append(std::string_view part) {
  check_limit(&Limits::name_length, graph_.options().limits, text_.size() + part.size());
  text_ += '.';
  text_ += part;
}

std::string_view Path::key_text(Value key) {
  if (const auto text = key.get_if<Str>()) return text->view();
  if (const auto number = key.get_if<std::int64_t>()) return number_text_ = std::to_string(*number);
  if (!key.identity()) return number_text_ = repr(key);
  const auto [entry, is_new] = key_texts_.try_emplace(key.identity());
  if (is_new) entry->second = spell_key(key, graph_.options().limits, graph_.work());
  return entry->second;
}

}  // namespace brine::detail
