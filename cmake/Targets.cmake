# What all of brine's targets have in common.

include(CheckCXXSymbolExists)
include(GNUInstallDirs)

# brine_configure(TARGET): the language level and warnings.
function(brine_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  # Unoptimised units have more sections than the plain object format of Windows holds.
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /permissive- /utf-8 /bigobj /EHsc
      $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor> $<$<BOOL:${BRINE_WERROR}>:/WX>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
  elseif(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # With 32 bits, -Wconversion names every index into memory that was counted in 64. Sizes go through to_size.
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow $<$<EQUAL:${CMAKE_SIZEOF_VOID_P},8>:-Wconversion> -Wno-sign-conversion
      -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=
      $<$<BOOL:${BRINE_WERROR}>:-Werror>
      $<$<AND:$<BOOL:${MINGW}>,$<CXX_COMPILER_ID:GNU>>:-Wa,-mbig-obj>)
    if(CMAKE_SIZEOF_VOID_P EQUAL 4)
      target_compile_definitions(${target} PRIVATE _FILE_OFFSET_BITS=64)
      check_cxx_symbol_exists(__i386__ cstddef BRINE_IS_I386)
      target_compile_options(${target} PRIVATE "$<$<BOOL:${BRINE_IS_I386}>:-msse2;-mfpmath=sse>")
    endif()
  endif()
endfunction()

# brine_sources(TARGET GLOB... [EXCEPT GLOB...]): adds sources, in one unity group for each folder.
# With RECURSE, a pattern also matches in the folders below its own.
function(brine_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 given RECURSE "" EXCEPT)
  set(search GLOB)
  if(given_RECURSE)
    set(search GLOB_RECURSE)
  endif()
  file(${search} sources CONFIGURE_DEPENDS ${given_UNPARSED_ARGUMENTS})
  if(given_EXCEPT)
    file(${search} others CONFIGURE_DEPENDS ${given_EXCEPT})
    list(REMOVE_ITEM sources ${others})
  endif()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${BRINE_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# brine_library(NAME GLOB... [EXCEPT GLOB...]): the static library brine::NAME, with this folder's include/ and src/.
function(brine_library name)
  add_library(brine_${name} STATIC)
  add_library(brine::${name} ALIAS brine_${name})
  set_target_properties(brine_${name} PROPERTIES
    EXPORT_NAME ${name} CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(brine_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE src)
  brine_configure(brine_${name})
  brine_sources(brine_${name} RECURSE ${ARGN})
endfunction()
