#pragma once

#include <brine/python.hpp>

namespace brine::c {

/// An `array.array` in terms of plain values, which are made in a scratch builder.
struct UnpackedArray {
  Str typecode;
  List elements;
};

UnpackedArray unpack_array(Value value, Conversion& conversion, Builder& scratch);

}  // namespace brine::c
