cmake_minimum_required(VERSION 3.25)
project(app CXX)

# With FetchContent's folders, ccache already has every object.
set(brine_source ${CMAKE_BINARY_DIR}/_deps/brine-src)
set(brine_build ${CMAKE_BINARY_DIR}/_deps/brine-build)
set(BRINE_UNITY ON)

set(BRINE_WITH_IO OFF)
add_subdirectory(${brine_source} ${brine_build})
add_executable(core core.cpp)
target_link_libraries(core PRIVATE brine::core)
