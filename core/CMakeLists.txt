find_package(Boost 1.81 REQUIRED CONFIG)
find_package(fmt 9 REQUIRED CONFIG)
find_package(Threads REQUIRED)

set(subjects array base convert decode encode graph numbers numpy python text)
list(TRANSFORM subjects REPLACE ".+" "src/\\0/*.cpp")
brine_library(core ${subjects} src/os/pages_*.cpp)
target_link_libraries(brine_core PUBLIC Boost::headers fmt::fmt PRIVATE Threads::Threads)
target_compile_definitions(brine_core PRIVATE BRINE_VERSION="${PROJECT_VERSION}")
