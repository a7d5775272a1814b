# What clpipe and clpipe-cc share.
file(GLOB shared_sources CONFIGURE_DEPENDS common/clashes.c common/fingerprint.c common/message.c
  common/rivals.c common/whole_files.c options/*.c)
add_library(clpipe_common OBJECT ${shared_sources})
target_include_directories(clpipe_common PUBLIC .)
target_link_libraries(clpipe_common PUBLIC clpipe_base)

if(CLPIPE_COMMAND)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS commands/*.c devices/*.c launch/*.c tune/*.c)
  # The last file takes the place of the library's own, so that the command needs no ICD loader.
  add_executable(clpipe main.c common/compiler.c common/quantile.c ${sources}
    ../runtime/api/unlinked/opencl.c)
  target_link_options(clpipe PRIVATE LINKER:--as-needed)
  target_compile_definitions(clpipe PRIVATE
    CLPIPE_BIN_TO_LAYER="../${CLPIPE_LIB}/libclpipe-layer.so")
  target_include_directories(clpipe PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(clpipe PRIVATE clpipe_common clpipe_static PkgConfig::jansson m)
  add_executable(clpipe::clpipe ALIAS clpipe)

  # The tuner's page, as the bytes of a C array.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tune/page.html)
  file(READ tune/page.html page HEX)
  string(REGEX REPLACE ".." "'\\\\x\\0'," page "${page}")
  file(CONFIGURE OUTPUT page.html.inc CONTENT "@page@\n" @ONLY)

  if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(TARGET clpipe POST_BUILD
      COMMAND clpipe --print-manual=man >${PROJECT_BINARY_DIR}/clpipe.1
      COMMAND clpipe --print-manual=bash >${PROJECT_BINARY_DIR}/clpipe.bash)
  endif()
endif()
