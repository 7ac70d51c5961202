# The manual's code works as it is written. Sanitizers would only repeat, slowly, what the other suites show.
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  return()
endif()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
list(FILTER pages EXCLUDE REGEX "/web\\.md$")  # It is tested in a browser.

add_test(NAME docs_snippets
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compile-snippets ${CMAKE_C_COMPILER} ${CMAKE_CXX_COMPILER} ${pages})
add_test(NAME docs_commands
  COMMAND xvfb-run --auto-servernum --server-args=-noreset ${CMAKE_CURRENT_SOURCE_DIR}/run-commands ${PROJECT_BINARY_DIR} ${pages})
