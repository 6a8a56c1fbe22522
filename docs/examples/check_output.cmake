# Runs PROGRAM, and fails unless it succeeds and prints the content of the file EXPECTED.

execute_process(COMMAND ${EMULATOR} ${PROGRAM} OUTPUT_VARIABLE actual COMMAND_ERROR_IS_FATAL ANY)
file(READ ${EXPECTED} expected)
string(REPLACE "\r\n" "\n" actual "${actual}")
if(NOT actual STREQUAL expected)
  message(NOTICE "Expected:\n${expected}\nPrinted:\n${actual}")
  message(FATAL_ERROR "The output is not that of ${EXPECTED}")
endif()
