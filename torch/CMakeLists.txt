brine_library(torch src/*.cpp)
target_link_libraries(brine_torch PUBLIC brine::io)
