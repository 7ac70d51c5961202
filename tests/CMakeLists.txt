find_package(GTest REQUIRED)
find_package(X11 REQUIRED)
find_package(hwy REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_library(flinch_test_support STATIC support/compare.cpp support/meshes.cpp support/random_scene.cpp support/reference.cpp
  support/reference_field.cpp)
target_link_libraries(flinch_test_support PUBLIC flinch_demo GTest::gtest_main GTest::gmock fmt::fmt)

# Tests take longer to compile than to run. So all but the reference renderer are barely optimised, and the
# headers that all of them read are compiled once.
set(CMAKE_CXX_FLAGS_RELEASE -Og)
target_compile_options(flinch_test_support PUBLIC -pthread)  # libvips adds it to some, and all must match.
target_precompile_headers(flinch_test_support PRIVATE
  <filesystem> <random> <thread> <flinch/flinch.hpp> <fmt/core.h> <gmock/gmock.h>)
set_source_files_properties(support/compare.cpp support/reference.cpp support/reference_field.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O2> SKIP_PRECOMPILE_HEADERS ON)  # GCC crashes if the two levels meet.
target_compile_definitions(flinch_test_support PUBLIC ${flinch_instruction_sets})

# One program for each suite, since the programs and not the cases take the time to start.
# It runs under `launcher`, if that is set.
function(flinch_add_suite name)
  add_executable(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE flinch_test_support)
  target_precompile_headers(${name}_tests REUSE_FROM flinch_test_support)
  target_compile_definitions(${name}_tests PRIVATE FLINCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${name} COMMAND ${launcher} $<TARGET_FILE:${name}_tests>)
endfunction()

flinch_add_suite(core
  core/distortion_test.cpp core/effect_list_test.cpp core/effects_test.cpp core/extremes_test.cpp core/json_test.cpp
  core/picture_test.cpp core/scene_test.cpp core/timing_test.cpp core/water_test.cpp)

flinch_add_suite(cpu cpu/agreement_test.cpp cpu/borders_test.cpp cpu/faults_test.cpp cpu/host_test.cpp cpu/yuv_test.cpp)
target_link_libraries(cpu_tests PRIVATE hwy::hwy)

flinch_add_suite(surface surface/gestures_test.cpp surface/spring_test.cpp surface/surface_test.cpp)
target_link_libraries(surface_tests PRIVATE hwy::hwy)

flinch_add_suite(allocation cpu/allocation_test.cpp)
set_tests_properties(allocation PROPERTIES ENVIRONMENT GTEST_FILTER=-Soak.*)  # tests/release/soak runs those.

flinch_add_suite(gl gl/agreement_test.cpp gl/guest_test.cpp gl/pictures_test.cpp gl/surface_test.cpp gl/targets_test.cpp)
target_link_libraries(gl_tests PRIVATE flinch_headless)
# The same again with Mesa held to the oldest versions that Flinch supports.
add_test(NAME gl_baseline COMMAND gl_tests --gtest_filter=-*compute*:Pictures.*)
set_tests_properties(gl_baseline PROPERTIES ENVIRONMENT "MESA_GLES_VERSION_OVERRIDE=3.0;MESA_GL_VERSION_OVERRIDE=3.3")

flinch_add_suite(capi capi/capi_test.cpp capi/from_c.c capi/keys_test.cpp)
set_source_files_properties(capi/from_c.c PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
set_target_properties(capi_tests PROPERTIES C_STANDARD 99)
target_link_libraries(capi_tests PRIVATE flinch_headless nlohmann_json::nlohmann_json)

add_library(flinch_test_program STATIC cli/program.cpp)
target_link_libraries(flinch_test_program PUBLIC flinch_test_support flinch_io PkgConfig::vips)
target_compile_definitions(flinch_test_program PUBLIC FLINCH_PROGRAM="$<TARGET_FILE:flinch_cli>")
target_precompile_headers(flinch_test_program REUSE_FROM flinch_test_support)
add_dependencies(flinch_test_program flinch_cli)

flinch_add_suite(cli
  cli/animation_test.cpp cli/batch_test.cpp cli/errors_test.cpp cli/field_test.cpp cli/files_test.cpp
  cli/formats_test.cpp cli/metadata_test.cpp cli/options_test.cpp cli/overwriting_test.cpp
  cli/pictures_test.cpp cli/peers_test.cpp cli/samples_test.cpp cli/usage_test.cpp)
target_link_libraries(cli_tests PRIVATE flinch_test_program PkgConfig::stb nlohmann_json::nlohmann_json)

set(launcher xvfb-run --auto-servernum "--server-args=-screen 0 1280x800x24")
flinch_add_suite(viewer viewer/desktop.cpp viewer/examples_test.cpp viewer/viewer_test.cpp)
target_link_libraries(viewer_tests PRIVATE flinch_test_program hwy::hwy X11::X11)
add_dependencies(viewer_tests example_game example_software)
# Typing needs a window that keeps up. X11 and Mesa leak when SDL unloads them, beyond any suppression.
# With no bus named, D-Bus forks to start one, and under AddressSanitizer that child can hang on a thread's lock.
set_tests_properties(viewer PROPERTIES RUN_SERIAL ON
  ENVIRONMENT "ASAN_OPTIONS=detect_leaks=0;DBUS_SESSION_BUS_ADDRESS=disabled:")

# The longest start first, so that both cores finish together. The viewer's, which runs alone, goes before all.
set_tests_properties(viewer PROPERTIES COST 1000)
set_tests_properties(cli gl PROPERTIES COST 100)
set_tests_properties(cpu gl_baseline surface PROPERTIES COST 10)

unset(launcher)
add_subdirectory(models)
add_subdirectory(video)
add_subdirectory(frei0r)

# tests/release/fuzz builds these with clang. Here they are only shown to the linter.
add_library(fuzzers OBJECT EXCLUDE_FROM_ALL fuzz/capi.cpp fuzz/scene.cpp fuzz/wave.cpp fuzz/write_seeds.cpp)
target_link_libraries(fuzzers PRIVATE flinch_demo flinch_headless)

# Each public header compiles alone, as C++20.
file(GLOB headers RELATIVE ${PROJECT_SOURCE_DIR}/include CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/flinch/*.hpp)
add_library(header_checks OBJECT)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set_target_properties(header_checks PROPERTIES EXCLUDE_FROM_ALL ON)  # They never run.
endif()
target_link_libraries(header_checks PRIVATE flinch::flinch)
set_target_properties(header_checks PROPERTIES CXX_STANDARD 20 EXPORT_COMPILE_COMMANDS OFF)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
  target_sources(header_checks PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
endforeach()

add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/check ${PROJECT_BINARY_DIR} "${CMAKE_CXX_FLAGS}")
