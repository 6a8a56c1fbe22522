# These tests and the examples of docs/c.md are strict C99, so that they see the header as its users do.

function(brine_c_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX) # a sanitized libbrine needs the C++ half of the runtime
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE -pedantic -Wall -Wextra -Wshadow -Wconversion -Werror)
  endif()
endfunction()

# Windows finds a DLL only beside the program or on the PATH.
set(library $<IF:$<PLATFORM_ID:Windows>,brine::c_static,brine::c>)
set(fixtures ${PROJECT_SOURCE_DIR}/tests/fixtures/data)

file(GLOB sources CONFIGURE_DEPENDS *_test.c)
brine_c_program(test_bindings_c main.c support.c ${sources})
target_link_libraries(test_bindings_c PRIVATE ${library})
if(host_headers) # where a cross build finds DLPack's header
  target_include_directories(test_bindings_c SYSTEM PRIVATE ${host_headers})
endif()
add_test(NAME bindings_c COMMAND test_bindings_c ${CMAKE_CURRENT_BINARY_DIR} WORKING_DIRECTORY ${fixtures})

# It replaces operator new, which neither ThreadSanitizer nor a DLL of the standard library allows.
if(NOT WIN32 AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  brine_c_program(test_bindings_c_memory memory/sweep.c memory/allocator.cpp support.c)
  target_compile_features(test_bindings_c_memory PRIVATE cxx_std_20)
  target_include_directories(test_bindings_c_memory PRIVATE .)
  target_link_libraries(test_bindings_c_memory PRIVATE brine::c_static)
  add_test(NAME bindings_c/memory COMMAND test_bindings_c_memory WORKING_DIRECTORY ${fixtures})
endif()

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/examples/c/*.c)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  cmake_path(REPLACE_EXTENSION source txt OUTPUT_VARIABLE expected)
  brine_c_program(example_c_${name} ${source})
  target_link_libraries(example_c_${name} PRIVATE ${library})
  add_test(NAME docs/c/${name}
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:example_c_${name}> "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
      -DEXPECTED=${expected} -P ${PROJECT_SOURCE_DIR}/docs/examples/check_output.cmake
    WORKING_DIRECTORY ${fixtures})
endforeach()
