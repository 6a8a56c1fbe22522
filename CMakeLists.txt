cmake_minimum_required(VERSION 3.25)

file(STRINGS VERSION brine_version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS VERSION)
project(brine VERSION ${brine_version} DESCRIPTION "Read and write Python pickles and PyTorch checkpoints" LANGUAGES C CXX)

option(BRINE_WITH_IO "Build brine::io and all that rests on it; brine::core alone needs only Boost and fmt" ON)
option(BRINE_WITH_LIBARCHIVE "Read tar, bzip2, xz, lzma, zstd and lz4" ON)
option(BRINE_FMT_HEADER_ONLY "Compile fmt into the libraries, so that static programs can link them" OFF)
option(BRINE_BUILD_CLI "Build the brine command" ${PROJECT_IS_TOP_LEVEL})
option(BRINE_BUILD_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(BRINE_INSTALL "Add the rules that install brine" ${PROJECT_IS_TOP_LEVEL})
option(BRINE_UNITY "Compile each source folder as one unit, which makes a full build several times faster" OFF)
option(BRINE_LIBFUZZER "With the tests, build the libFuzzer programs; needs Clang" OFF)
option(BRINE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# The decompressors that come with BRINE_WITH_LIBARCHIVE and are called directly, by their names in pkg-config.
# libbz2 comes with it too, but has no such name.
set(brine_codec_packages liblz4 liblzma libzstd)

include(cmake/Targets.cmake)

add_subdirectory(core)
if(BRINE_WITH_IO)
  add_subdirectory(torch)
  add_subdirectory(bindings_c)
endif()
if(BRINE_WITH_IO AND BRINE_BUILD_CLI)
  add_subdirectory(cli)
endif()
if(BRINE_WITH_IO AND BRINE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(docs/examples)
  add_subdirectory(fuzz)
endif()

include(cmake/LinkFlags.cmake)
if(TARGET brine_cli AND BRINE_FMT_HEADER_ONLY AND LINUX)
  include(cmake/StaticCommand.cmake)
endif()
if(BRINE_INSTALL)
  include(cmake/Install.cmake)
endif()
