// Needs brine::core and nothing else.

#include <brine/load.hpp>
#include <brine/text.hpp>
#include <brine/version.hpp>

#include <string>

int main() {
  const brine::Document document = brine::load(std::string("(lp0\nI1\naVtwo\np1\na."));  // pickle.dumps([1, "two"], 0)
  fmt::print("{} {}\n", brine::version(), document.root());
}
