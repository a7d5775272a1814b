# scripts/test-archive puts this in the unpacked archive, so that a test's `cmake --install` copies
# the archive's files. Of the components, the tests name only `runtime`.
set(folders bin include lib share)
if(NOT CMAKE_INSTALL_COMPONENT STREQUAL runtime)
  list(APPEND folders libexec)
endif()
list(TRANSFORM folders PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
file(COPY ${folders} DESTINATION ${CMAKE_INSTALL_PREFIX} PATTERN libtest_host.a EXCLUDE)
