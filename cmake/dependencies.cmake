# What the library needs to build, as the target flinch_dependencies. Each comes from the enclosing project or the system,
# or else is downloaded.
include(FetchContent)

add_library(flinch_dependencies INTERFACE)

# Only headers are taken, so no project of theirs adds targets or options to a game's. SOURCE_SUBDIR sees to that. The names
# are our own, so that a game can fetch the same libraries whole.
macro(flinch_fetch name include_dir url sha256)
  message(STATUS "Flinch found no ${name}, and fetches it")
  FetchContent_Declare(flinch_${name} URL ${url} URL_HASH SHA256=${sha256} SOURCE_SUBDIR no-such-folder)
  FetchContent_MakeAvailable(flinch_${name})
  target_include_directories(flinch_dependencies SYSTEM INTERFACE ${flinch_${name}_SOURCE_DIR}/${include_dir})
endmacro()

# Takes find_package's arguments after the target's name.
macro(flinch_find target)
  if(NOT TARGET ${target})
    find_package(${ARGN} CONFIG QUIET)
  endif()
  target_link_libraries(flinch_dependencies INTERFACE $<TARGET_NAME_IF_EXISTS:${target}>)
endmacro()

find_package(Threads REQUIRED)
set(linked Threads::Threads)

flinch_find(hwy::hwy hwy 1.0.3)
if(TARGET hwy::hwy)
  list(APPEND linked hwy::hwy)
else()
  flinch_fetch(highway . https://github.com/google/highway/archive/refs/tags/1.0.3.tar.gz
    566fc77315878473d9a6bd815f7de78c73734acdcb745c3dde8579560ac5440e)
  # The choice of instruction set is all that is not in headers. It becomes part of the library.
  target_sources(flinch_objects PRIVATE
    ${flinch_highway_SOURCE_DIR}/hwy/per_target.cc ${flinch_highway_SOURCE_DIR}/hwy/targets.cc)
endif()

flinch_find(nlohmann_json::nlohmann_json nlohmann_json 3.11)
if(NOT TARGET nlohmann_json::nlohmann_json)
  flinch_fetch(json single_include https://github.com/nlohmann/json/releases/download/v3.11.2/json.tar.xz
    8c4b26bf4b422252e13f332bc5e388ec0ab5c3443d24399acb675e68278d341f)
endif()

flinch_find(glm::glm glm)
if(NOT TARGET glm::glm)
  flinch_fetch(glm . https://github.com/g-truc/glm/archive/0.9.9.8.tar.gz
    7d508ab72cb5d43227a3711420f06ff99b0a0cb63ee2f93631b162bfe1fe9592)
endif()

find_path(gles_headers GLES3/gl32.h DOC "Khronos' headers. No GL library is linked.")
if(gles_headers)
  target_include_directories(flinch_dependencies SYSTEM INTERFACE ${gles_headers})
else()
  # Khronos keeps these in two large repositories. libglvnd, where Linux distributions get them, has both parts.
  flinch_fetch(khronos include https://github.com/NVIDIA/libglvnd/archive/refs/tags/v1.7.0.tar.gz
    073e7292788d4d3eeb45ea6c7bdcce9bfdb3b3eef8d7dbd47f2f30dce046ef98)
endif()
