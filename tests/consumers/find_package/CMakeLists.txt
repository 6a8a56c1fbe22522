cmake_minimum_required(VERSION 3.25)
project(app C CXX)

find_package(brine REQUIRED)
add_executable(list_cpp list.cpp)
target_link_libraries(list_cpp PRIVATE brine::torch)

add_executable(list_c list.c)
target_link_libraries(list_c PRIVATE brine::c_static)
