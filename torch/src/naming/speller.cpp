#include "naming/speller.hpp"

#include <brine/internal/describe.hpp>
#include <brine/internal/value_text.hpp>
#include <brine/pytorch/classes.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace brine::detail {
namespace {

/// A shortened name has up to this many bytes of each end, and between them how many are left out.
constexpr std::uint64_t kept_end = 80;
constexpr std::uint64_t longest_gap = 26;
/// With no limit on names, a key that doubles through sharing would never end.
constexpr std::uint64_t longest_key = 1U << 20U;

/// Python's `repr`; but a tensor, which an optimizer's state has for keys, is only described, and so is what is too
/// large for a name, such as a whole module.
std::string spell_key(Value key, std::uint64_t most_bytes, Budget& budget) {
  if (std::optional<std::string> tensor = pytorch::describe_tensor(key)) return *tensor;
  KeyText key_repr = key_text(key, budget, most_bytes);
  return key_repr.is_cut || key_repr.text.size() > most_bytes ? describe(key) : std::move(key_repr.text);
}

bool continues_a_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

}  // namespace

Speller::Speller(TensorGraph& graph)
    : graph_(graph),
      longest_(graph.budget().limits().name_length.floor),
      skipped_(graph.options().under ? graph.options().under->size() + 2 : 1) {}

void Speller::pop() {
  links_.pop_back();
  if (ends_.size() <= links_.size()) return;
  ends_.pop_back();
  spelled_ = std::min(spelled_, links_.size());
}

std::uint64_t Speller::full_size() {
  while (ends_.size() < links_.size()) {
    std::uint64_t end = ends_.empty() ? 0 : ends_.back();
    for_each_part(links_[ends_.size()], [&](std::string_view part) { end = add_saturating(end, part.size() + 1); });
    ends_.push_back(end);
  }
  return std::max(ends_.back(), skipped_) - skipped_;
}

std::uint64_t Speller::size() { return full_size() > longest_ ? 2 * kept_end + longest_gap : full_size(); }

std::string Speller::name() {
  const std::uint64_t size = this->size();
  graph_.budget().work().spend(price::tensor_name + size);
  graph_.budget().memory().spend(sizeof(pytorch::NamedTensor) + size);
  if (ends_.back() == 0) return "tensor";
  return full_size() > longest_ ? shortened_name() : std::string(start_of_name(size));
}

std::string_view Speller::start_of_name(std::uint64_t size) {
  const std::uint64_t end = skipped_ + size;
  text_.resize(spelled_ == 0 ? 0 : ends_[spelled_ - 1]);
  while (text_.size() < end) {
    for_each_part(links_[spelled_], [&](std::string_view part) {
      if (text_.size() < end) text_.append(1, '.').append(part.substr(0, end - text_.size()));
    });
    if (text_.size() == ends_[spelled_]) ++spelled_;
  }
  return std::string_view(text_).substr(skipped_, size);
}

std::string Speller::end_of_name(std::size_t size) {
  const std::uint64_t start = ends_.back() - size;
  auto index = static_cast<std::size_t>(std::ranges::upper_bound(ends_, start) - ends_.begin());
  graph_.budget().work().spend_nodes(links_.size() - index);
  std::string text;
  for (std::uint64_t position = index == 0 ? 0 : ends_[index - 1]; index < links_.size(); ++index) {
    for_each_part(links_[index], [&](std::string_view part) {
      if (position++ >= start) text += '.';
      text += part.substr(std::min<std::uint64_t>(part.size(), std::max(start, position) - position));
      position += part.size();
    });
  }
  return text;
}

std::string Speller::shortened_name() {
  if (longest_ < 2 * longest_gap) fail_over_limit(&Limits::name_length, longest_);
  const std::size_t kept = std::min(kept_end, (longest_ - longest_gap) / 2);
  std::string_view start = start_of_name(kept + 1);
  while (start.size() > 1 && continues_a_character(start.back())) start.remove_suffix(1);
  start.remove_suffix(1);
  std::string end = end_of_name(kept);
  end.erase(end.begin(), std::ranges::find_if_not(end, continues_a_character));
  ++shortened_count_;
  return fmt::format("{}...{}...{}", start, full_size() - start.size() - end.size(), end);
}

std::string_view Speller::text_of_key(Value key) {
  if (const auto text = key.get_if<Str>()) return text->view();
  if (const auto number = key.get_if<std::int64_t>()) return number_text_ = std::to_string(*number);
  const std::uint64_t most_bytes = std::clamp(longest_, 2 * longest_gap, longest_key);
  if (!key.identity()) return number_text_ = spell_key(key, most_bytes, graph_.budget());
  if (const auto known = key_texts_.find(key.identity()); known != key_texts_.end()) return known->second;
  std::string text = spell_key(key, most_bytes, graph_.budget());
  graph_.budget().memory().spend(price::table_entry + text.size());
  return key_texts_.emplace(key.identity(), std::move(text)).first->second;
}

}  // namespace brine::detail
