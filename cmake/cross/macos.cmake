# macOS with `zig c++`, which brings the system's headers. BRINE_MACOS_PROCESSOR is aarch64 or x86_64, and
# CMAKE_FIND_ROOT_PATH holds the libraries.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR ${BRINE_MACOS_PROCESSOR})
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES BRINE_MACOS_PROCESSOR CMAKE_FIND_ROOT_PATH)

# Unoptimised code gets a sanitizer and debugging information from zig unless it is told otherwise.
set(zig_options -target ${BRINE_MACOS_PROCESSOR}-macos.13.3 -fno-sanitize=undefined -g0)
set(CMAKE_C_COMPILER zig cc ${zig_options})
set(CMAKE_CXX_COMPILER zig c++ ${zig_options})
set(CMAKE_AR /usr/bin/llvm-ar-19 CACHE FILEPATH "Archiver")
set(CMAKE_RANLIB /usr/bin/llvm-ranlib-19 CACHE FILEPATH "Indexer of archives")
set(CMAKE_INSTALL_NAME_TOOL /usr/bin/llvm-install-name-tool-19 CACHE FILEPATH "Editor of library paths")

set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_FIND_ROOT_PATH}/lib/pkgconfig)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
