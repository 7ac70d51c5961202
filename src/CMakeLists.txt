# Compiled once, for both the static and the shared library.
add_library(flinch_objects OBJECT
  base/checks.cpp
  base/number_text.cpp
  capi/bridge.cpp
  capi/distortion.cpp
  capi/renderers.cpp
  capi/scenes.cpp
  capi/surfaces.cpp
  cpu/distortion.cpp
  cpu/instruction_set.cpp
  cpu/maps.cpp
  cpu/paint.cpp
  cpu/point_finder.cpp
  cpu/renderer.cpp
  cpu/resample.cpp
  cpu/ring_bins.cpp
  cpu/rings.cpp
  cpu/smooth.cpp
  cpu/sum.cpp
  cpu/thread_pool.cpp
  cpu/video_planes.cpp
  effects/effects.cpp
  effects/haze.cpp
  effects/lens.cpp
  effects/lifetime.cpp
  effects/map.cpp
  effects/patterns.cpp
  effects/presets.cpp
  effects/ripple.cpp
  effects/shockwave.cpp
  effects/springy.cpp
  effects/stage.cpp
  effects/turn.cpp
  field/field.cpp
  field/map_image.cpp
  field/profile.cpp
  gl/api.cpp
  gl/binner.cpp
  gl/device.cpp
  gl/frame_data.cpp
  gl/map_pool.cpp
  gl/objects.cpp
  gl/painter.cpp
  gl/passes.cpp
  gl/programs.cpp
  gl/renderer.cpp
  gl/state_guard.cpp
  gl/surface_buffers.cpp
  gl/surface_layers.cpp
  gl/surface_painter.cpp
  gl/targets.cpp
  json/read.cpp
  json/reader.cpp
  json/syntax.cpp
  json/value.cpp
  json/write.cpp
  motion/gestures.cpp
  motion/spring.cpp
  motion/velocity_tracker.cpp
  scene/effect_store.cpp
  scene/parameters.cpp
  scene/poster_time.cpp
  scene/scene.cpp
  scene/schemas.cpp
  surface/camera.cpp
  surface/checks.cpp
  surface/deform.cpp
  surface/extent.cpp
  surface/normals.cpp
  surface/picking.cpp
  surface/shapes.cpp
  surface/subdivision.cpp
  surface/surface.cpp
  surface/tree.cpp
  surface/vertex_data.cpp
  surface/weld.cpp)

include(${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake)
flinch_embed_shaders(flinch_objects ${CMAKE_CURRENT_SOURCE_DIR}/gl/shaders gl/shaders.hpp flinch::gl::shaders)

target_include_directories(flinch_objects PRIVATE . ${PROJECT_SOURCE_DIR}/include)
set_target_properties(flinch_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_source_files_properties(capi/bridge.cpp PROPERTIES COMPILE_DEFINITIONS FLINCH_VERSION="${PROJECT_VERSION}")
target_compile_definitions(flinch_objects PRIVATE ${flinch_instruction_sets})
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(flinch_objects PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/libraries.cmake)
