# brine::tables. Of FlatBuffers it needs only the headers.
find_path(BRINE_FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)

brine_library(tables src/tables/*.cpp)
target_link_libraries(brine_tables PUBLIC brine::io)
target_include_directories(brine_tables SYSTEM PRIVATE ${BRINE_FLATBUFFERS_INCLUDE_DIR})
