# Answers find_package with the host's copies of the libraries that are, or can be, only headers. Their own package
# files would put all of /usr/include, and with it the host's C library, before the target's.

set(host_headers ${CMAKE_BINARY_DIR}/host-headers)
file(MAKE_DIRECTORY ${host_headers})
foreach(folder IN ITEMS boost catch2 CLI dlpack flatbuffers fmt)
  file(CREATE_LINK /usr/include/${folder} ${host_headers}/${folder} SYMBOLIC)
endforeach()

foreach(target IN ITEMS Boost::headers Catch2::Catch2 CLI11::CLI11 fmt::fmt fmt::fmt-header-only)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${host_headers})
endforeach()
set_property(TARGET fmt::fmt fmt::fmt-header-only PROPERTY INTERFACE_COMPILE_DEFINITIONS FMT_HEADER_ONLY)
set(BRINE_FLATBUFFERS_INCLUDE_DIR ${host_headers} CACHE PATH "")

macro(provide_host_headers method package)
  if("${package}" MATCHES "^(Boost|Catch2|CLI11|dlpack|fmt)$")
    set(${package}_FOUND TRUE)
  endif()
endmacro()
cmake_language(SET_DEPENDENCY_PROVIDER provide_host_headers SUPPORTED_METHODS FIND_PACKAGE)
