flinch_add_suite(video
  files_test.cpp formats_test.cpp metadata_test.cpp pixels_test.cpp timing_test.cpp tracks_test.cpp)
target_link_libraries(video_tests PRIVATE flinch_test_program)
set_tests_properties(video PROPERTIES COST 200
  ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0)

# The window is tested with the viewer's suite, which has a display.
target_sources(viewer_tests PRIVATE viewer_test.cpp)
