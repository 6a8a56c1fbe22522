find_package(CLI11 2.1 REQUIRED CONFIG)

# All but the process itself is a library, so that the tests can run commands on any platform.
add_library(brine_commands STATIC)
brine_configure(brine_commands)
brine_sources(brine_commands RECURSE src/*.cpp EXCEPT src/main.cpp)
target_include_directories(brine_commands PUBLIC include PRIVATE src)
target_link_libraries(brine_commands PUBLIC brine::torch brine::tables PRIVATE CLI11::CLI11)
# CLI11 takes long to optimise fully. With no optimisation, the whole program might get this file's slow std::string.
if(NOT MSVC)
  set_source_files_properties(src/arguments/parse.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endif()

add_executable(brine_cli src/main.cpp)
brine_configure(brine_cli)
target_link_libraries(brine_cli PRIVATE brine_commands)
target_link_options(brine_cli PRIVATE $<$<BOOL:${MINGW}>:-municode>)
set_target_properties(brine_cli PROPERTIES OUTPUT_NAME brine RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The command prints its own manual page and completions, wherever it can be run.
if(NOT CMAKE_CROSSCOMPILING)
  # brine_generate(FILE FOLDER ARGUMENT...): installs what `brine ARGUMENT...` prints as FOLDER/FILE.
  function(brine_generate file folder)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${file})
    add_custom_command(OUTPUT ${output} COMMAND brine_cli ${ARGN} > ${output} DEPENDS brine_cli)
    target_sources(brine_cli_documents PRIVATE ${output})
    install(FILES ${output} DESTINATION ${folder})
  endfunction()
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/generated)
  add_custom_target(brine_cli_documents ALL)
  brine_generate(brine.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
  brine_generate(brine ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completions bash)
  brine_generate(_brine ${CMAKE_INSTALL_DATADIR}/zsh/site-functions completions zsh)
  brine_generate(brine.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completions fish)
endif()
