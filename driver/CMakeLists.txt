# What clpipe and clpipe-cc share.
add_library(clpipe_common OBJECT
  common/embed.c common/message.c common/option_table.c common/options.c common/output.c)
target_include_directories(clpipe_common PUBLIC .)
target_link_libraries(clpipe_common PUBLIC clpipe_base)

if(CLPIPE_COMMAND)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
  add_executable(clpipe
    cache.c captured.c compile.c compiler.c devices.c exec.c help.c inspect.c json.c
    local_devices.c main.c manual.c native.c profile.c
    run/arguments.c run/check_arguments.c run/launch.c run/npy.c run/program.c run/run.c
    run/values.c
    tune/compare.c tune/confirm.c tune/experiment.c tune/page.c tune/report.c tune/space.c
    tune/statistics.c tune/trial.c tune/tune.c)
  target_compile_definitions(clpipe PRIVATE CLPIPE_BIN_TO_LIBEXEC="../${CLPIPE_LIBEXEC}"
    CLPIPE_BIN_TO_LAYER="../${CLPIPE_LIB}/libclpipe-layer.so")
  target_link_libraries(clpipe PRIVATE clpipe_common clpipe_static PkgConfig::jansson m)
  add_executable(clpipe::clpipe ALIAS clpipe)

  if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(TARGET clpipe POST_BUILD
      COMMAND clpipe --print-manual=man >${PROJECT_BINARY_DIR}/clpipe.1
      COMMAND clpipe --print-manual=bash >${PROJECT_BINARY_DIR}/clpipe.bash)
  endif()
endif()
