# The target brine_static: static/brine, a command that loads no shared library, and so runs on any Linux.

add_executable(brine_static EXCLUDE_FROM_ALL)
foreach(part IN ITEMS cli commands torch tables io core)
  target_sources(brine_static PRIVATE $<TARGET_OBJECTS:brine_${part}>)
endforeach()
set_target_properties(brine_static PROPERTIES
  LINKER_LANGUAGE CXX OUTPUT_NAME brine RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/static)

# The imported targets name shared libraries by path. Of libarchive only the tar reader is used, which needs none of
# that library's own dependencies.
separate_arguments(static_libraries UNIX_COMMAND "${io_libraries}")
target_link_libraries(brine_static PRIVATE ${static_libraries} -pthread)
target_link_options(brine_static PRIVATE -static $<$<CONFIG:Release,MinSizeRel>:-s>)
