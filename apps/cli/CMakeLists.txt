find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(pango REQUIRED IMPORTED_TARGET pango)  # For the names of colours. libvips loads it anyway.

add_executable(flinch_cli
  arguments.cpp backend.cpp batch.cpp bench.cpp clip_footage.cpp command_line.cpp effects.cpp field.cpp footage.cpp
  main.cpp output.cpp progress_bar.cpp render.cpp render_model.cpp scene_options.cpp sources.cpp stills.cpp timeline.cpp)
set_target_properties(flinch_cli PROPERTIES OUTPUT_NAME flinch)
target_compile_definitions(flinch_cli PRIVATE FLINCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(flinch_cli PRIVATE flinch_demo flinch_headless flinch_io flinch_viewer CLI11::CLI11 fmt::fmt
  nlohmann_json::nlohmann_json PkgConfig::pango)
install(TARGETS flinch_cli)
