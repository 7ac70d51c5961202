# The library and those of its tests that need no codec, window or GL, for other compilers and platforms. GoogleTest and
# fmt are built from source, since a cross compiler has no packages of them.
cmake_minimum_required(VERSION 4.4)
project(flinch_portable_tests C CXX)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

add_subdirectory(${root} flinch)
get_directory_property(instruction_sets DIRECTORY ${root} DEFINITION flinch_instruction_sets)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE -O1)  # Quick to compile, and bearable under an emulator.
add_subdirectory(${GOOGLETEST_SOURCE_DIR} googletest EXCLUDE_FROM_ALL)

file(GLOB support CONFIGURE_DEPENDS ${root}/tests/support/*.cpp ${root}/demo/*.cpp)
add_library(support STATIC ${support})
target_include_directories(support PUBLIC ${root})
target_include_directories(support SYSTEM PUBLIC ${FMT_SOURCE_DIR}/include)
target_compile_definitions(support PUBLIC FMT_HEADER_ONLY FLINCH_SOURCE_DIR="${root}" ${instruction_sets})
target_compile_options(support PUBLIC -ffp-contract=off)
target_link_libraries(support PUBLIC flinch::flinch flinch_dependencies gmock_main)

enable_testing()
foreach(suite core cpu surface)
  file(GLOB files CONFIGURE_DEPENDS ${root}/tests/${suite}/*_test.cpp)
  list(FILTER files EXCLUDE REGEX allocation_test)  # It replaces operator new, in a way that Windows lacks.
  add_executable(${suite}_tests ${files})
  target_link_libraries(${suite}_tests PRIVATE support)
  add_test(NAME ${suite} COMMAND ${suite}_tests)
endforeach()
