# All that uses FFmpeg. The program loads it only when it meets a clip.
pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET
  libavformat>=59.27 libavcodec libavutil libswscale libswresample)  # FFmpeg 5.1 or later.

add_library(flinch_video MODULE
  av.cpp bending.cpp boxes.cpp codecs.cpp containers.cpp edit_lists.cpp joins.cpp letterbox.cpp library.cpp
  pixels.cpp reader.cpp still.cpp tags.cpp track.cpp tracks.cpp transcode.cpp turn.cpp writer.cpp)
target_link_libraries(flinch_video PRIVATE flinch_tags PkgConfig::ffmpeg fmt::fmt glm::glm)
set_target_properties(flinch_video PROPERTIES
  PREFIX "" OUTPUT_NAME video LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/flinch CXX_VISIBILITY_PRESET hidden)
install(TARGETS flinch_video DESTINATION lib/flinch)
