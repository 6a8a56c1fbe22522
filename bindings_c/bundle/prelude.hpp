// Opens each unit of a bundled brine with what CMake and Meson would look for and define.

#ifndef BRINE_WITH_LIBARCHIVE
#define BRINE_WITH_LIBARCHIVE 0
#endif
#ifndef BRINE_WITH_LIBDEFLATE
#define BRINE_WITH_LIBDEFLATE 0
#endif
#ifndef FMT_HEADER_ONLY
#define FMT_HEADER_ONLY 1
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#ifndef BOOST_ALL_NO_LIB
#define BOOST_ALL_NO_LIB 1  // or MSVC asks for Boost's compiled libraries
#endif

#ifndef __cpp_concepts
#error "brine needs a C++ compiler that is set to C++20 or later"
#endif

#if __has_include(<boost/version.hpp>)
#include <boost/version.hpp>
#endif
#if !defined(BOOST_VERSION) || BOOST_VERSION < 108100
#error "brine needs the headers of Boost 1.81 or later (Debian: libboost-dev, or libboost1.81-dev on Debian 12)"
#endif

#if __has_include(<fmt/core.h>)
#include <fmt/core.h>
#endif
#if !defined(FMT_VERSION) || FMT_VERSION < 90000
#error "brine needs the headers of fmt 9 or later (Debian: libfmt-dev)"
#endif

#if !__has_include(<flatbuffers/flatbuffers.h>)
#error "brine needs the headers of FlatBuffers (Debian: libflatbuffers-dev)"
#endif

#if !__has_include(<zlib.h>)
#error "brine needs zlib (Debian: zlib1g-dev)"
#endif

#if BRINE_WITH_LIBARCHIVE && !__has_include(<bzlib.h>)
#error "brine needs libbz2 beside libarchive (Debian: libbz2-dev)"
#endif
