#pragma once

// Integers of any size as Boost's cpp_int. It is slow to compile, so <brine/brine.hpp> leaves this header out.

#include <brine/builder.hpp>

#include <boost/multiprecision/cpp_int.hpp>

namespace brine {

/// Any int. Another kind of value is `ErrorCode::wrong_type`.
[[nodiscard]] boost::multiprecision::cpp_int to_cpp_int(Value integer);

[[nodiscard]] Value make_integer(Builder& builder, const boost::multiprecision::cpp_int& integer);

}  // namespace brine
