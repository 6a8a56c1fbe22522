#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "naming/tensor_graph.hpp"

namespace brine::detail {

/// Spells the name of the links from the root to the node at hand. It does so only when asked, so a branch that holds
/// no tensor costs no text. Text has a dot before each part, the first one too.
class Speller {
 public:
  using Index = TensorGraph::Index;

  explicit Speller(TensorGraph& graph);

  void push(Index link) { links_.push_back(link); }
  void pop();

  /// Calls `take` with each part that a link adds to a name. A part is valid during that call.
  template <class Take>
  void for_each_part(Index link, Take take) {
    const Label& label = graph_.links()[link].label;
    if (!label.word.empty()) take(label.word);
    if (label.key) take(text_of_key(*label.key));
  }

  /// The most bytes that `name` would give.
  [[nodiscard]] std::uint64_t size();
  /// The name, without the key that `NamingOptions::under` selects. One that is too long loses its middle.
  [[nodiscard]] std::string name();
  [[nodiscard]] std::size_t shortened_count() const noexcept { return shortened_count_; }

 private:
  [[nodiscard]] std::uint64_t full_size();
  [[nodiscard]] std::string_view start_of_name(std::uint64_t size);
  [[nodiscard]] std::string end_of_name(std::size_t size);
  [[nodiscard]] std::string shortened_name();
  [[nodiscard]] std::string_view text_of_key(Value key);

  TensorGraph& graph_;
  std::uint64_t longest_;
  std::uint64_t skipped_;  // the bytes of text before a name
  std::vector<Index> links_;
  std::vector<std::uint64_t> ends_;  // where the text of each link ends, for those that are measured so far
  std::string text_;                 // the start of the text, as far as it was needed
  std::size_t spelled_ = 0;          // the links that `text_` holds whole
  std::size_t shortened_count_ = 0;
  std::string number_text_;
  boost::unordered_flat_map<const void*, std::string> key_texts_;
};

}  // namespace brine::detail
