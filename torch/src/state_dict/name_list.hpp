#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace brine::detail {

/// Names for a message, which stays short however many there are: "'a', 'b' and 3 more".
class NameList {
 public:
  void add(std::string_view name, std::string_view remark = {});

  [[nodiscard]] bool empty() const noexcept { return count_ == 0; }
  [[nodiscard]] std::string text() const;

 private:
  std::string shown_;
  std::size_t count_ = 0;
};

}  // namespace brine::detail
