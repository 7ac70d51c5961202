cmake_minimum_required(VERSION 4.4)
project(flinch VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "A real-time displacement engine")

option(FLINCH_BUILD_APPS "Build the flinch program, which needs codecs" ${PROJECT_IS_TOP_LEVEL})
option(FLINCH_BUILD_SHARED "Build the shared library beside the static one" ${PROJECT_IS_TOP_LEVEL})
option(FLINCH_BUILD_TESTS "Build the tests" ${FLINCH_BUILD_APPS})
option(FLINCH_BUILD_BENCH "Build the comparison with peers, which needs OpenCV" OFF)
option(FLINCH_INSTALL "Have cmake --install install the library" ${PROJECT_IS_TOP_LEVEL})
option(FLINCH_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
else()
  # Settings that games often make for all their code. Fast maths would drop the checks for NaN.
  set(CMAKE_UNITY_BUILD OFF)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
    add_compile_options(-fno-fast-math -fexceptions)
  endif()
endif()

# The library keeps to the part of C++23 that Debian's Emscripten and cross compilers have, and its headers to C++20.
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_EXTENSIONS OFF)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${FLINCH_WERROR}>:-Werror>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict -Wno-stringop-overflow)  # False alarms in std::string and std::visit.
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-Wa,-muse-unaligned-vector-move)  # g++ does not align the stack for AVX on Windows.
endif()

# The kernels keep vectors in arrays and structs, so SVE and RVV use NEON or plain code instead. SSSE3 would
# serve only processors from before 2010.
set(flinch_instruction_sets "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3)")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm)")
  # That leaves only NEON, so this turns off Highway's choice at run time. With it on, Highway asks for AES, which a Raspberry
  # Pi 4 lacks, and g++ cannot make an array of vectors.
  list(APPEND flinch_instruction_sets TOOLCHAIN_MISS_SYS_AUXV_H)
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-psabi>)  # Notes on how g++ 9 passed pairs.
endif()

include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)  # All but the library, whose component is `library`.
add_subdirectory(src)

if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(layers ALL ${CMAKE_COMMAND} -Droot=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/layers.cmake)
  add_subdirectory(hosts/web EXCLUDE_FROM_ALL)
endif()

if(FLINCH_BUILD_APPS)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "The program needs GCC 16, and this is ${CMAKE_CXX_COMPILER_VERSION}. FLINCH_BUILD_APPS=OFF builds the library alone.")
  endif()
  add_subdirectory(demo)
  add_subdirectory(headless)
  add_subdirectory(io)
  add_subdirectory(apps/viewer)
  add_subdirectory(apps/cli)
  add_subdirectory(hosts/frei0r)
  add_subdirectory(examples)
  # Reading these takes the compiler and the linter about as long as all else in a file.
  foreach(target flinch_io flinch_video flinch_viewer flinch_cli flinch_frei0r)
    target_precompile_headers(${target} PRIVATE
      <algorithm> <filesystem> <functional> <map> <mutex> <ranges> <set> <flinch/flinch.hpp> <fmt/core.h>)
  endforeach()
  include(cmake/manual.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/deb.cmake)
  endif()
endif()
if(FLINCH_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tests/docs)
endif()
if(FLINCH_BUILD_BENCH)
  add_subdirectory(bench)
endif()
