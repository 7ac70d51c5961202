cmake_minimum_required(VERSION 4.4)
project(game C)  # As a C game would have it. The package turns C++ on.

add_executable(game game.c)
include(manual.cmake)

add_executable(game_shared game.c)
target_link_libraries(game_shared PRIVATE flinch::shared)

foreach(library flinch shared)
  add_executable(game_cpp_${library} game.cpp)
  target_link_libraries(game_cpp_${library} PRIVATE flinch::${library})
endforeach()
