# Each NAME.cpp is a program. The tests run it among the fixtures, and compare what it prints with NAME.txt.
file(GLOB examples CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  brine_configure(example_${name})
  target_link_libraries(example_${name} PRIVATE brine::io brine::torch brine::tables)
  add_test(NAME docs/${name}
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:example_${name}> "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
      -DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/${name}.txt -P ${CMAKE_CURRENT_SOURCE_DIR}/check_output.cmake
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/fixtures/data)
endforeach()
