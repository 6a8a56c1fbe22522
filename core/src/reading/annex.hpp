#pragma once

#include "graph/graph.hpp"

#include <brine/reading.hpp>

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <exception>

namespace brine::detail {

/// Where readings build what a document lacks, such as the text of a UUID. It lives as long as the document, is held to
/// the limits of its load, and builds each thing once. Any thread may use it.
class Annex {
 public:
  enum class Purpose { reading, elements, attributes, time_text, array_item, array_field, array_list };
  using Make = std::function<std::optional<Reading>(Builder&)>;

  /// What `make` gives or throws, the first time that it is asked for this object, purpose and index. The object must
  /// have a `type()` or a row.
  static std::optional<Reading> keep(Value object, Purpose purpose, const Make& make, std::size_t index = 0);

  explicit Annex(Home& home);

 private:
  using Request = std::tuple<const void*, Purpose, std::size_t>;
  struct Answer {
    std::optional<Reading> reading;
    std::exception_ptr error;
  };

  Answer answer(const Request& request, const Make& make);

  Limits limits_;
  Graph graph_;
  boost::unordered_flat_map<Request, Answer, boost::hash<Request>> answers_;
};

}  // namespace brine::detail
