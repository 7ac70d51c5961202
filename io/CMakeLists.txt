# Files and codecs, which the library itself knows nothing of.
find_package(PkgConfig REQUIRED)
foreach(package fmt glm LibXml2 OpenEXR TIFF ZLIB)
  find_package(${package} REQUIRED)
endforeach()
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(vips REQUIRED IMPORTED_TARGET GLOBAL vips-cpp>=8.14)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET gio-2.0 lcms2 libheif>=1.15 libjxl>=0.7 libwebpmux)

# What pictures and clips say of their colours and origin. The video module has it too.
add_library(flinch_tags STATIC color/primaries.cpp color/tone_mapper.cpp
  tags/exif.cpp tags/iptc.cpp tags/tags.cpp tags/text.cpp tags/tiff_directory.cpp tags/xmp.cpp)
target_include_directories(flinch_tags PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(flinch_tags PRIVATE PkgConfig::glib fmt::fmt glm::glm LibXml2::LibXml2)
set_target_properties(flinch_tags PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

add_library(flinch_io STATIC
  files.cpp output_files.cpp scene_file.cpp sequence.cpp video.cpp vips.cpp
  picture/conversion.cpp picture/decoding.cpp picture/reader.cpp picture/writer.cpp
  picture/exr.cpp picture/gif.cpp picture/heif.cpp picture/jpeg.cpp picture/jxl.cpp picture/pfm.cpp
  picture/png.cpp picture/small_formats.cpp picture/tiff.cpp picture/webp.cpp)
target_link_libraries(flinch_io
  PUBLIC flinch::flinch flinch_tags
  PRIVATE flinch_demo PkgConfig::vips PkgConfig::codecs fmt::fmt OpenEXR::OpenEXR TIFF::TIFF ZLIB::ZLIB
    ${CMAKE_DL_LIBS})

add_subdirectory(model)
add_subdirectory(video)
add_dependencies(flinch_io flinch_video)
