find_package(Catch2 REQUIRED CONFIG)

# The part of support/ that needs no Catch2, for the fuzzers too.
add_library(brine_test_files STATIC support/fixtures.cpp support/pickles.cpp)
brine_configure(brine_test_files)
target_include_directories(brine_test_files PUBLIC .)
target_link_libraries(brine_test_files PUBLIC brine::core)

add_library(brine_test_support STATIC support/catch.cpp support/main.cpp)
brine_configure(brine_test_support)
target_link_libraries(brine_test_support PUBLIC brine_test_files Catch2::Catch2)
# Optimising assertions takes far longer than running them.
target_compile_options(brine_test_support PUBLIC $<IF:$<BOOL:${MSVC}>,/Od,-O0>)
# Before version 20, libc++ has std::jthread only on request. The libraries do without it.
check_cxx_symbol_exists(_LIBCPP_VERSION version BRINE_USES_LIBCXX)
if(BRINE_USES_LIBCXX)
  target_compile_definitions(brine_test_support PUBLIC _LIBCPP_ENABLE_EXPERIMENTAL)
endif()
set_source_files_properties(support/fixtures.cpp PROPERTIES
  COMPILE_DEFINITIONS BRINE_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures/data")

# Each folder here mirrors a source folder and becomes one program: core/graph gives test_core_graph.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM test_sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE suites)
list(REMOVE_DUPLICATES suites)
if(NOT BRINE_BUILD_CLI)
  list(REMOVE_ITEM suites cli)
endif()
foreach(suite IN LISTS suites)
  string(REPLACE / _ name test_${suite})
  add_executable(${name})
  brine_configure(${name})
  brine_sources(${name} ${suite}/*.cpp)
  target_link_libraries(${name} PRIVATE brine_test_support $<TARGET_NAME_IF_EXISTS:brine_io>)
  if(NOT suite MATCHES "^core/")
    target_link_libraries(${name} PRIVATE brine::torch)
  endif()
  if(NOT suite MATCHES "^(core|torch)/" OR suite STREQUAL core/tables)
    target_link_libraries(${name} PRIVATE brine::tables)
  endif()
  add_test(NAME ${suite} COMMAND ${name})
endforeach()

if(BRINE_BUILD_CLI)
  target_link_libraries(test_cli PRIVATE brine_commands)
  if(UNIX AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME cli/process COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/cli/process_test.sh $<TARGET_FILE:brine_cli>)
  endif()
endif()

# Run by ./dev interop, which needs PyTorch to judge what it writes.
add_executable(write_samples interop/write_samples.cpp)
brine_configure(write_samples)
target_link_libraries(write_samples PRIVATE brine::torch)

add_subdirectory(bindings_c)

add_subdirectory(bench)

# Run by hostile/run.py.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_executable(launch_confined hostile/launch_confined.cpp)
  brine_configure(launch_confined)
endif()
