# Run by ./dev bench.
add_executable(bench_contender contender.cpp)
brine_configure(bench_contender)
target_link_libraries(bench_contender PRIVATE brine::torch)
