#pragma once

// The quick way through plain data, which is most of any large output: straight from cells to text, with no stack.

#include "text/printer.hpp"

namespace brine::text {

/// What becomes of a float that JSON lacks. `text` is the float as Python or NumPy prints it.
[[nodiscard]] std::string json_float(std::string text, bool nan_is_null);

/// Each of these is a `Fragments::shortcut`. It appends fragments from number `first` on, for as long as they are small
/// and plain, and returns how many.
class PlainJson {
 public:
  PlainJson(Meter& meter, std::size_t indent, bool nan_is_null) noexcept
      : meter_(meter), indent_(indent), nan_is_null_(nan_is_null) {}

  std::size_t items(Items items, std::size_t first, std::string_view separator, std::string& json);
  /// The keys must be strs that differ.
  std::size_t entries(Entries entries, std::size_t first, std::string_view separator, std::string& json);
  /// `count` elements of an array, from number `first` on.
  std::size_t numbers(const numpy::Array& array, std::size_t first, std::size_t count, std::string_view separator,
                      std::string& json);

 private:
  Meter& meter_;
  std::size_t indent_;
  bool nan_is_null_;
};

}  // namespace brine::text
