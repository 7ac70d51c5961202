# Files and codecs, which the library itself knows nothing of.
find_package(PkgConfig REQUIRED)
foreach(package assimp fmt glm nlohmann_json OpenEXR TIFF ZLIB)
  find_package(${package} REQUIRED)
endforeach()
pkg_check_modules(vips REQUIRED IMPORTED_TARGET GLOBAL vips-cpp>=8.14)

add_library(flinch_io STATIC
  assimp_import.cpp exr.cpp files.cpp gif_blocks.cpp model_reader.cpp model_writer.cpp output_files.cpp
  picture_reader.cpp picture_writer.cpp png_chunks.cpp scene_file.cpp sequence.cpp video.cpp vips.cpp)
target_include_directories(flinch_io PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(flinch_io
  PUBLIC flinch::flinch
  PRIVATE flinch_demo PkgConfig::vips fmt::fmt glm::glm nlohmann_json::nlohmann_json OpenEXR::OpenEXR
          TIFF::TIFF ZLIB::ZLIB ${CMAKE_DL_LIBS})

add_executable(flinch-importer importer/assimp_mesh.cpp importer/main.cpp)
target_include_directories(flinch-importer PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(flinch-importer PRIVATE assimp::assimp glm::glm)
add_dependencies(flinch_io flinch-importer)
install(TARGETS flinch-importer)

add_subdirectory(video)
add_dependencies(flinch_io flinch_video)
