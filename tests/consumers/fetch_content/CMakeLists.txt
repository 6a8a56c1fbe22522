cmake_minimum_required(VERSION 3.25)
project(app C CXX)

include(FetchContent)
set(BRINE_UNITY ON)
FetchContent_Declare(brine GIT_REPOSITORY ${brine_url} GIT_TAG main)
FetchContent_MakeAvailable(brine)

add_executable(list_cpp list.cpp)
target_link_libraries(list_cpp PRIVATE brine::torch)

add_executable(list_c list.c)
target_link_libraries(list_c PRIVATE brine::c)
