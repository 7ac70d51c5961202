# Files and codecs, which the library itself knows nothing of.
find_package(PkgConfig REQUIRED)
foreach(package fmt OpenEXR TIFF ZLIB)
  find_package(${package} REQUIRED)
endforeach()
pkg_check_modules(vips REQUIRED IMPORTED_TARGET GLOBAL vips-cpp>=8.14)

add_library(flinch_io STATIC
  exr.cpp files.cpp gif_blocks.cpp output_files.cpp
  picture_reader.cpp picture_writer.cpp png_chunks.cpp scene_file.cpp sequence.cpp video.cpp vips.cpp)
target_include_directories(flinch_io PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(flinch_io
  PUBLIC flinch::flinch
  PRIVATE flinch_demo PkgConfig::vips fmt::fmt OpenEXR::OpenEXR TIFF::TIFF ZLIB::ZLIB ${CMAKE_DL_LIBS})

add_subdirectory(model)
add_subdirectory(video)
add_dependencies(flinch_io flinch_video)
