// Answers each line of hexadecimal on standard input with that pickle's graph, or with "error: " and the reason.

#include <brine/load.hpp>
#include <brine/text.hpp>

#include <charconv>
#include <iostream>

namespace {

std::string answer(std::string_view hex) {
  std::string pickle;
  for (; hex.size() >= 2; hex.remove_prefix(2)) {
    unsigned char byte = 0;
    std::from_chars(&hex[0], &hex[1] + 1, byte, 16);
    pickle += static_cast<char>(byte);
  }
  try {
    const brine::Document document = brine::load(std::move(pickle));
    std::string graph = brine::to_graph_json(document.root());
    std::erase(graph, '\n');
    return graph;
  } catch (const brine::Error& error) {
    return std::string("error: ") + error.what();
  }
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  for (std::string hex; std::getline(std::cin, hex);) std::cout << answer(hex) << '\n';
}
