find_package(Boost 1.81 REQUIRED CONFIG)
find_package(fmt 9 REQUIRED CONFIG)
find_package(Threads REQUIRED)

set(fmt_target fmt::fmt)
if(BRINE_FMT_HEADER_ONLY)
  set(fmt_target fmt::fmt-header-only)
endif()

set(io_sources src/io/*.cpp src/os/files_*.cpp)
brine_library(core src/*.cpp EXCEPT ${io_sources} src/tables/*.cpp)
target_link_libraries(brine_core PUBLIC Boost::headers ${fmt_target} PRIVATE Threads::Threads)
target_compile_definitions(brine_core PRIVATE BRINE_VERSION="${PROJECT_VERSION}")

include(CMakeDependentOption)
cmake_dependent_option(BRINE_WITH_LIBDEFLATE "Compute CRCs with libdeflate, if it is installed" ON
  "NOT CMAKE_CROSSCOMPILING" OFF)

if(BRINE_WITH_IO)
  find_package(ZLIB REQUIRED)
  brine_library(io ${io_sources})
  target_link_libraries(brine_io PUBLIC brine::core PRIVATE ZLIB::ZLIB)

  if(BRINE_WITH_LIBARCHIVE)
    find_package(LibArchive REQUIRED)
    find_package(BZip2 REQUIRED)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(brine_codecs REQUIRED QUIET IMPORTED_TARGET ${brine_codec_packages})
    target_link_libraries(brine_io PRIVATE LibArchive::LibArchive BZip2::BZip2 PkgConfig::brine_codecs)
  endif()

  # Optional: its CRC-32 is several times as fast as zlib's. Not every version installs a CMake package.
  find_package(PkgConfig QUIET)
  if(BRINE_WITH_LIBDEFLATE AND PkgConfig_FOUND)
    pkg_check_modules(libdeflate QUIET IMPORTED_TARGET libdeflate)
  endif()
  target_link_libraries(brine_io PRIVATE $<TARGET_NAME_IF_EXISTS:PkgConfig::libdeflate>)

  set(libarchive_macro BRINE_WITH_LIBARCHIVE=$<BOOL:${BRINE_WITH_LIBARCHIVE}>)
  target_compile_definitions(brine_io
    PRIVATE ${libarchive_macro} BRINE_WITH_LIBDEFLATE=$<TARGET_EXISTS:PkgConfig::libdeflate>)
  if(BRINE_BUILD_TESTS)  # which alone need to know
    target_compile_definitions(brine_io INTERFACE $<BUILD_INTERFACE:${libarchive_macro}>)
  endif()

  include(src/tables/tables.cmake)
endif()
