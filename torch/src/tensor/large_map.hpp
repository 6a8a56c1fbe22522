#pragma once

#include <brine/internal/large_memory.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <functional>
#include <utility>

namespace brine::detail {

/// A hash table that may have an entry for each tensor of a file.
template <class Key, class Mapped, class Hash = boost::hash<Key>>
using LargeMap =
    boost::unordered_flat_map<Key, Mapped, Hash, std::equal_to<>, LargeAllocator<std::pair<const Key, Mapped>>>;

}  // namespace brine::detail
