# This machine, as a compiler with no extensions and another standard library would see it.
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)

cmake_path(SET libcxx NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../.cache/libc++/usr/lib/llvm-19)
set(CMAKE_C_FLAGS_INIT -pedantic-errors)
set(CMAKE_CXX_FLAGS_INIT "-pedantic-errors -DBRINE_STANDARD_CXX -nostdinc++ -isystem ${libcxx}/include/c++/v1")
# As with MSVC, the iterators of arrays and string views are then no pointers.
string(APPEND CMAKE_CXX_FLAGS_INIT
  " -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld-19 -stdlib=libc++ -L${libcxx}/lib -Wl,-rpath,${libcxx}/lib")
set(CMAKE_SHARED_LINKER_FLAGS_INIT ${CMAKE_EXE_LINKER_FLAGS_INIT})
