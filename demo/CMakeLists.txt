# Pictures and scenes that the program, the tests and the benchmark share.
find_package(glm REQUIRED)
add_library(flinch_demo STATIC backdrop.cpp builtin.cpp pool.cpp springy.cpp timing.cpp workloads.cpp)
target_include_directories(flinch_demo PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(flinch_demo PUBLIC flinch::flinch PRIVATE glm::glm)
