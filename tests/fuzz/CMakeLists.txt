# A project of its own, around the library and a headless context.
# tests/release/fuzz builds it with clang, and runs it.
cmake_minimum_required(VERSION 3.22)
project(flinch_fuzzers CXX)
set(CMAKE_CXX_STANDARD 20)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
pkg_check_modules(pango REQUIRED IMPORTED_TARGET pango)

set(root ${PROJECT_SOURCE_DIR}/../..)
add_subdirectory(${root} flinch)
include_directories(${root})
link_libraries(flinch::flinch)

foreach(name capi scene wave)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
add_executable(write_seeds write_seeds.cpp)
target_sources(fuzz_capi PRIVATE ${root}/headless/gl_context.cpp ${root}/headless/gl_objects.cpp)
target_link_libraries(fuzz_capi PRIVATE PkgConfig::epoxy)
target_sources(fuzz_wave PRIVATE ${root}/apps/cli/arguments.cpp)
target_link_libraries(fuzz_wave PRIVATE fmt::fmt PkgConfig::pango)
