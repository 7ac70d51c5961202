# Model files. They are part of flinch_io, which is static, so only programs that read models take these libraries.
foreach(package glm meshoptimizer nlohmann_json)
  find_package(${package} REQUIRED)
endforeach()

# The archive comes first, since the shared library would slow the start of every command.
find_library(draco_library NAMES libdraco.a draco REQUIRED)
find_path(draco_include draco/compression/decode.h REQUIRED)

target_sources(flinch_io PRIVATE
  mesh_builder.cpp model_files.cpp mtl.cpp obj.cpp ply.cpp ply_elements.cpp reader.cpp stl.cpp text.cpp
  triangulation.cpp writer.cpp
  gltf/accessor.cpp gltf/asset.cpp gltf/draco.cpp gltf/material.cpp gltf/meshopt.cpp gltf/nodes.cpp gltf/pose.cpp
  gltf/primitive.cpp gltf/scene.cpp gltf/value.cpp)
target_include_directories(flinch_io SYSTEM PRIVATE ${draco_include})
target_link_libraries(flinch_io PRIVATE ${draco_library} glm::glm meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
