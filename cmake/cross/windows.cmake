# 64-bit Windows with Debian's MinGW. Its "posix" variant is the one that has std::thread and std::mutex.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# MinGW's own linker and archiver take most of a minute for each output of unoptimised C++.
set(CMAKE_AR /usr/bin/llvm-ar-19 CACHE FILEPATH "Archiver")
set(CMAKE_RANLIB /usr/bin/llvm-ranlib-19 CACHE FILEPATH "Indexer of archives")
set(CMAKE_EXE_LINKER_FLAGS_INIT -B${CMAKE_CURRENT_LIST_DIR}/lld)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -B${CMAKE_CURRENT_LIST_DIR}/lld)

set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
