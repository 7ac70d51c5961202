find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
# Debian ships OpenCV's CMake package only with all of its modules, so the two libraries are found by hand.
find_path(opencv_include opencv2/imgproc.hpp PATH_SUFFIXES opencv5 opencv4 HINTS ${OPENCV_PREFIX}/include REQUIRED)
find_library(opencv_core opencv_core HINTS ${OPENCV_PREFIX}/lib REQUIRED)
find_library(opencv_imgproc opencv_imgproc HINTS ${OPENCV_PREFIX}/lib REQUIRED)

add_executable(flinch_bench
  cases.cpp commands.cpp cpu_tables.cpp faces_tables.cpp frames.cpp gl_table.cpp growth_table.cpp inputs_tables.cpp
  main.cpp markdown.cpp race.cpp remap.cpp squares.cpp surface_table.cpp video_table.cpp)
add_dependencies(flinch_bench flinch_cli frei0r_plugins)
target_include_directories(flinch_bench SYSTEM PRIVATE ${opencv_include} ${frei0r_include})
target_include_directories(flinch_bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(flinch_bench PRIVATE flinch_demo flinch_headless flinch_io fmt::fmt hwy::hwy ${opencv_core} ${opencv_imgproc}
  nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(flinch_bench PRIVATE FLINCH_SCENES="${PROJECT_SOURCE_DIR}/scenes" ${flinch_instruction_sets})
# ./dev preloads a conda OpenCV and its newer C++ runtime. A search path would let the rest of that
# folder shadow the system's libraries.
set_target_properties(flinch_bench PROPERTIES SKIP_BUILD_RPATH ON)
target_link_options(flinch_bench PRIVATE -Wl,--allow-shlib-undefined)
