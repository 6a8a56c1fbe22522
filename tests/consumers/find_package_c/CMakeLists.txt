cmake_minimum_required(VERSION 3.25)
project(app C)

find_package(brine ${version} REQUIRED COMPONENTS c ${also})
add_executable(list_c list.c)
target_link_libraries(list_c PRIVATE brine::c)
