cmake_minimum_required(VERSION 3.25)

file(STRINGS VERSION brine_version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS VERSION)
project(brine VERSION ${brine_version} DESCRIPTION "Read and write Python pickles and PyTorch checkpoints" LANGUAGES C CXX)

option(BRINE_WITH_IO "Build brine::io and all that rests on it; brine::core alone needs only Boost and fmt" ON)
option(BRINE_WITH_LIBARCHIVE "Read tar, bzip2, xz, lzma, zstd and lz4" ON)
option(BRINE_BUILD_CLI "Build the brine command" ${PROJECT_IS_TOP_LEVEL})
option(BRINE_BUILD_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(BRINE_UNITY "Compile each source folder as one unit, which makes a full build several times faster" OFF)
option(BRINE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Targets.cmake)

add_subdirectory(core)
if(BRINE_WITH_IO)
  add_subdirectory(torch)
endif()
if(BRINE_WITH_IO AND BRINE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
