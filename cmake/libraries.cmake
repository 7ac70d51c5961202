# Gives the library's objects their dependencies, and makes the static and the shared library of them.
if(EMSCRIPTEN)
  include(${PROJECT_SOURCE_DIR}/cmake/emscripten.cmake)
else()
  include(${PROJECT_SOURCE_DIR}/cmake/dependencies.cmake)
  target_link_libraries(flinch_objects PRIVATE flinch_dependencies ${linked})
endif()

function(flinch_add_library target alias kind)
  add_library(${target} ${kind} $<TARGET_OBJECTS:flinch_objects>)
  add_library(flinch::${alias} ALIAS ${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PRIVATE ${linked})
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${alias} OUTPUT_NAME flinch LINKER_LANGUAGE CXX)
  set(libraries ${libraries} ${target} PARENT_SCOPE)
endfunction()

flinch_add_library(flinch flinch STATIC)
if(FLINCH_BUILD_SHARED)
  flinch_add_library(flinch_shared shared SHARED)
  set_target_properties(flinch_shared PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    WINDOWS_EXPORT_ALL_SYMBOLS ON)
  if(WIN32 AND NOT MINGW)
    set_target_properties(flinch_shared PROPERTIES ARCHIVE_OUTPUT_NAME flinch-import)  # flinch.lib is the static one.
  endif()
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(flinch_shared PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
  endif()
endif()

if(FLINCH_INSTALL AND NOT EMSCRIPTEN)
  include(${PROJECT_SOURCE_DIR}/cmake/install.cmake)
endif()
