# Has CPack make a Debian package of the program, the plugins and the manual.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_INSTALL_CMAKE_PROJECTS
  ${PROJECT_BINARY_DIR} ${PROJECT_NAME} program /
  ${PROJECT_BINARY_DIR} ${PROJECT_NAME} notices /)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Flinch authors" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "Bends pictures, video and models with shock waves, ripples, haze and springs.
This package has the program and its viewer, and frei0r plugins for video
editors.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, kdenlive, melt")

# dpkg-shlibdeps finds what is linked. OpenGL is loaded at run time, and models cannot be drawn without it.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1, libgles2, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS shared-mime-info)  # It names the format of a file that cannot be read.

# Our licence where Debian keeps it, and those of the libraries that are compiled in.
install(FILES LICENSE TYPE DOC RENAME copyright COMPONENT notices EXCLUDE_FROM_ALL)
foreach(package libcli11-dev libdraco-dev libglm-dev libimgui-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright TYPE DOC RENAME copyright.${package}
    COMPONENT notices EXCLUDE_FROM_ALL)
endforeach()

include(CPack)
