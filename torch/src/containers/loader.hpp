#pragma once

#include <brine/load.hpp>
#include <brine/source.hpp>

#include <functional>
#include <optional>

namespace brine::detail {

/// What a container makes of a persistent id. With no answer, the id is the application's.
using ResolveId = std::function<std::optional<Native>(Value id)>;

/// Loads the pickles of one checkpoint.
struct Loader {
  /// With torch's classes, and limits that are fixed for the input.
  LoadOptions options;
  /// Sees each pickle once it is loaded.
  std::function<void(const Document&)> observe;

  [[nodiscard]] const Limits& limits() const noexcept { return options.limits; }
  [[nodiscard]] Document load(Buffer pickle, const ResolveId& resolve = {}) const;
};

/// Walks a source in which pickles and raw bytes alternate.
class PickleCursor {
 public:
  /// The loader must outlive the cursor.
  PickleCursor(Source source, const Loader& loader) noexcept : source_(std::move(source)), loader_(&loader) {}

  [[nodiscard]] Document next_pickle(const ResolveId& resolve = {});
  /// The next bytes, unread. `subject`, such as "storage '0'", is for the message if there are too few.
  [[nodiscard]] Source take(std::uint64_t size, std::string_view subject);
  [[nodiscard]] std::int64_t take_int64(std::string_view subject);
  [[nodiscard]] std::uint64_t bytes_left() const noexcept { return source_.size() - position_; }

 private:
  Source source_;
  const Loader* loader_;
  std::uint64_t position_ = 0;
};

}  // namespace brine::detail
