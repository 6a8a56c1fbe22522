cmake_minimum_required(VERSION 3.25)
project(app CXX)

find_package(brine REQUIRED COMPONENTS core)
add_executable(core core.cpp)
target_link_libraries(core PRIVATE brine::core)
