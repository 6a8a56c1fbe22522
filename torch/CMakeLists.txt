brine_library(torch src/*/*.cpp)
target_link_libraries(brine_torch PUBLIC brine::core $<TARGET_NAME_IF_EXISTS:brine_io>)
