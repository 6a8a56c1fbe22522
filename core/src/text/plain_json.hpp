#pragma once

// The quick way through plain data, which is most of any large output: straight from cells to text.

#include "graph/cell.hpp"
#include "text/printer.hpp"

#include <brine/text.hpp>

#include <memory>

namespace brine::text {

/// What becomes of a float that JSON lacks. `text` is the float as Python or NumPy prints it.
[[nodiscard]] std::string json_float(std::string text, bool nan_is_null);

/// Whether an attribute's name can stand beside `$class` without being taken for anything else.
[[nodiscard]] bool is_attribute_label(std::string_view name) noexcept;

namespace quick {
class JsonShares;
class SmallValues;
}  // namespace quick

class PlainJson {
 public:
  /// An object's whole text or, with attributes, the member that goes before them. With neither, it is not plain.
  struct Glance {
    std::string_view text{};
    std::optional<Dict> attributes{};
  };
  /// What objects look like is the notation's business.
  class Glancer {
   public:
    /// The text lives until the next call.
    [[nodiscard]] virtual Glance glance(Object object) = 0;

   protected:
    ~Glancer() = default;
  };

  PlainJson(Meter& meter, Glancer& objects, const JsonOptions& options);
  ~PlainJson();

  /// Whether all keys are strs whose texts in JSON differ.
  [[nodiscard]] bool are_labels(Entries entries, bool keys_differ);

  // Each of these is a `Fragments::shortcut`. It appends fragments from number `first` on, for as long as they are
  // small and plain, and returns how many.

  std::size_t items(Items items, std::size_t first, std::string_view separator, std::string& json);
  /// The keys must pass `are_labels`.
  std::size_t entries(Entries entries, std::size_t first, std::string_view separator, std::string& json);
  /// `count` elements of an array, from number `first` on.
  std::size_t numbers(const numpy::Array& array, std::size_t first, std::size_t count, std::string_view separator,
                      std::string& json);

 private:
  std::size_t append(detail::Cells keys, detail::Cells values, std::string_view separator, std::string& json);

  Meter& meter_;
  const JsonOptions& options_;
  std::unique_ptr<quick::SmallValues> small_values_;
  std::unique_ptr<quick::JsonShares> shares_;
};

}  // namespace brine::text
