# Installs the manual: the pages under docs/ with the scenes that they link to, and flinch(1).
set(manual_page ${PROJECT_BINARY_DIR}/share/man/man1/flinch.1)
set(manual_writer ${CMAKE_CURRENT_LIST_DIR}/write_manual_page.cmake)
add_custom_command(OUTPUT ${manual_page}.gz BYPRODUCTS ${manual_page}
  COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:flinch_cli> -Doutput=${manual_page} -P ${manual_writer}
  DEPENDS flinch_cli ${manual_writer})
add_custom_target(flinch_manual_page ALL DEPENDS ${manual_page}.gz)

install(FILES ${manual_page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs scenes TYPE DOC PATTERN render EXCLUDE)
