# Installs the library for find_package and for pkg-config. Nothing in it names the prefix, so the folder can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/flinch)
install(TARGETS ${libraries} EXPORT flinch-targets COMPONENT library)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/flinch TYPE INCLUDE COMPONENT library)
install(EXPORT flinch-targets NAMESPACE flinch:: DESTINATION ${package_dir} COMPONENT library)

set(links_highway OFF)
if(hwy::hwy IN_LIST linked)
  set(links_highway ON)
endif()
configure_file(${CMAKE_CURRENT_LIST_DIR}/flinch-config.cmake.in flinch-config.cmake @ONLY)
write_basic_package_version_file(flinch-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/flinch-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/flinch-config-version.cmake
  DESTINATION ${package_dir} COMPONENT library)

# `kind` is static or shared.
function(flinch_install_pkg_config name kind)
  # What a C compiler would not link by itself: the C++ runtime, and threads.
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  list(TRANSFORM runtime PREPEND -l REGEX "^[^-/]")
  list(APPEND runtime ${CMAKE_THREAD_LIBS_INIT})
  list(JOIN runtime " " runtime)
  set(highway "")
  if(links_highway)
    set(highway libhwy)
  endif()
  if(kind STREQUAL static)
    # By its path, since -l prefers a shared library.
    set(libs "\${libdir}/${CMAKE_STATIC_LIBRARY_PREFIX}flinch${CMAKE_STATIC_LIBRARY_SUFFIX} ${runtime}")
    set(link_lines "Requires: ${highway}\nLibs: ${libs}")
  else()
    set(link_lines "Requires.private: ${highway}\nLibs: -L\${libdir} -lflinch\nLibs.private: ${runtime}")
  endif()
  file(RELATIVE_PATH includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/flinch.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT library)
endfunction()

flinch_install_pkg_config(flinch-static static)
if(FLINCH_BUILD_SHARED)
  flinch_install_pkg_config(flinch shared)
else()
  flinch_install_pkg_config(flinch static)
endif()
