# Installs two components: `runtime`, which needs no LLVM, and `compiler`.
include(CMakePackageConfigHelpers)

install(TARGETS clpipe_shared clpipe_static EXPORT clpipe
  LIBRARY DESTINATION ${CLPIPE_LIB} COMPONENT runtime
  ARCHIVE DESTINATION ${CLPIPE_LIB} COMPONENT runtime)
install(TARGETS clpipe-layer LIBRARY DESTINATION ${CLPIPE_LIB} COMPONENT runtime)
install(DIRECTORY runtime/include/ DESTINATION include COMPONENT runtime)
if(CLPIPE_COMMAND)
  install(TARGETS clpipe EXPORT clpipe RUNTIME DESTINATION bin COMPONENT runtime)
endif()
if(CLPIPE_COMPILER)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/${CLPIPE_LIBEXEC}/ DESTINATION ${CLPIPE_LIBEXEC}
    USE_SOURCE_PERMISSIONS COMPONENT compiler)
endif()

configure_file(cmake/clpipe.pc.in clpipe.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/clpipe.pc DESTINATION ${CLPIPE_LIB}/pkgconfig COMPONENT runtime)

set(package_folder ${CLPIPE_LIB}/cmake/clpipe)
write_basic_package_version_file(clpipe-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT clpipe FILE clpipe-targets.cmake NAMESPACE clpipe:: DESTINATION ${package_folder}
  COMPONENT runtime)
install(FILES cmake/clpipe-config.cmake cmake/AddKernels.cmake
  ${PROJECT_BINARY_DIR}/clpipe-config-version.cmake
  DESTINATION ${package_folder} COMPONENT runtime)
