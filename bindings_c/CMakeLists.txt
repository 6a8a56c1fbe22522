# libbrine, shared and static. Each holds all of brine, so a C program links just one of them.

add_library(brine_c_objects OBJECT)
brine_configure(brine_c_objects)
brine_sources(brine_c_objects RECURSE src/*.cpp)
set_target_properties(brine_c_objects PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(brine_c_objects PRIVATE include)
target_link_libraries(brine_c_objects PRIVATE brine::io brine::torch brine::tables)

add_library(brine_c SHARED $<TARGET_OBJECTS:brine_c_objects>)
add_library(brine_c_static STATIC $<TARGET_OBJECTS:brine_c_objects>
  $<TARGET_OBJECTS:brine_torch> $<TARGET_OBJECTS:brine_tables> $<TARGET_OBJECTS:brine_io> $<TARGET_OBJECTS:brine_core>)

foreach(name IN ITEMS c c_static)
  add_library(brine::${name} ALIAS brine_${name})
  set_target_properties(brine_${name} PROPERTIES OUTPUT_NAME brine EXPORT_NAME ${name} LINKER_LANGUAGE CXX)
  target_include_directories(brine_${name}
    INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(brine_${name} PRIVATE brine::torch brine::tables brine::io)
endforeach()

# With MSVC, brine.lib is the import library of the DLL.
if(MSVC)
  set_target_properties(brine_c_static PROPERTIES OUTPUT_NAME brine_static)
endif()

# The SONAME changes only if abi/ has to lose or change something.
set_target_properties(brine_c PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

# Hidden visibility alone would still export the standard library's templates.
if(APPLE)
  set(only_brine "LINKER:-exported_symbol,_brine_*")
  include(CheckLinkerFlag)
  check_linker_flag(C ${only_brine} BRINE_LINKER_CHOOSES_EXPORTS)  # zig's does not
  if(BRINE_LINKER_CHOOSES_EXPORTS)
    target_link_options(brine_c PRIVATE ${only_brine})
  endif()
elseif(WIN32)
  file(STRINGS abi/symbols.txt symbols)
  list(JOIN symbols "\n" symbols)
  file(CONFIGURE OUTPUT brine.def CONTENT "EXPORTS\n${symbols}\n")
  target_sources(brine_c PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/brine.def)
else()
  target_link_options(brine_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/abi/brine.map)
  set_property(TARGET brine_c APPEND PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/abi/brine.map)
endif()
