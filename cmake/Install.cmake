# What `cmake --install` and CPack ship. meson/meson.build installs the same, from the same templates in package/.

set(templates ${CMAKE_CURRENT_LIST_DIR}/package)
set(generated ${PROJECT_BINARY_DIR}/package)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/brine)

# The templates' variables, beside those of LinkFlags.cmake.
# Paths start from the file's own folder, so that the installed tree can be moved.
set(version ${PROJECT_VERSION})
if(IS_ABSOLUTE ${CMAKE_INSTALL_LIBDIR})
  set(pc_prefix ${CMAKE_INSTALL_PREFIX})
else()
  string(REGEX REPLACE "[^/]+" ".." up ${CMAKE_INSTALL_LIBDIR})
  set(pc_prefix "\${pcfiledir}/../${up}")
endif()
cmake_path(APPEND pc_libdir "\${prefix}" ${CMAKE_INSTALL_LIBDIR})
cmake_path(APPEND pc_includedir "\${prefix}" ${CMAKE_INSTALL_INCLUDEDIR})

# Each component has a file of its own, so that its users need only its dependencies.
foreach(component IN ITEMS core io tables torch c c_static)
  if(TARGET brine_${component})
    install(TARGETS brine_${component} EXPORT brine-${component})
    install(EXPORT brine-${component} NAMESPACE brine:: DESTINATION ${package_folder})
  endif()
endforeach()
configure_file(${templates}/brine-config.cmake.in ${generated}/brine-config.cmake @ONLY)
configure_file(${templates}/brine-config-version.cmake.in ${generated}/brine-config-version.cmake @ONLY)
install(FILES ${generated}/brine-config.cmake ${generated}/brine-config-version.cmake DESTINATION ${package_folder})

# brine_install_interface(TARGET FOLDER MODULE): the headers in FOLDER/include, and the pkg-config file MODULE.pc.
function(brine_install_interface target folder module)
  if(TARGET ${target})
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder}/include/ TYPE INCLUDE PATTERN internal EXCLUDE)
    configure_file(${templates}/${module}.pc.in ${generated}/${module}.pc @ONLY)
    install(FILES ${generated}/${module}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  endif()
endfunction()
brine_install_interface(brine_core core brine-core)
brine_install_interface(brine_io core brine-io)
brine_install_interface(brine_tables core brine-tables)
brine_install_interface(brine_torch torch brine-torch)
brine_install_interface(brine_c bindings_c brine)

if(TARGET brine_cli)
  install(TARGETS brine_cli)
endif()
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/brine RENAME copyright)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(EXISTS /etc/debian_version AND NOT CMAKE_CROSSCOMPILING)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_CONTACT "The brine authors")
  set(CPACK_PACKAGE_DESCRIPTION "The brine command, and libraries for C and C++. They need no Python.")
  set(CPACK_PACKAGE_FILE_NAME brine-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  # Only those who compile against the static libraries need these.
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS "libboost-dev (>= 1.81) | libboost1.81-dev" libfmt-dev zlib1g-dev
    libarchive-dev libbz2-dev liblz4-dev liblzma-dev libzstd-dev libdeflate-dev pkg-config)
  include(CPack)
endif()
