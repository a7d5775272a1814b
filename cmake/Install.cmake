# Installs three components: `runtime`, which needs no LLVM, `compiler` and `python`.
include(CMakePackageConfigHelpers)

install(TARGETS clpipe_shared clpipe_static EXPORT clpipe
  RUNTIME DESTINATION bin COMPONENT runtime
  LIBRARY DESTINATION ${CLPIPE_LIB} COMPONENT runtime
  ARCHIVE DESTINATION ${CLPIPE_LIB} COMPONENT runtime)
if(TARGET clpipe-layer)
  install(TARGETS clpipe-layer LIBRARY DESTINATION ${CLPIPE_LIB} COMPONENT runtime)
endif()
install(DIRECTORY runtime/include/ DESTINATION include COMPONENT runtime)
if(CLPIPE_COMMAND)
  install(TARGETS clpipe EXPORT clpipe RUNTIME DESTINATION bin COMPONENT runtime)
  install(FILES ${PROJECT_BINARY_DIR}/clpipe.1 DESTINATION share/man/man1 OPTIONAL COMPONENT runtime)
  install(FILES ${PROJECT_BINARY_DIR}/clpipe.bash RENAME clpipe
    DESTINATION share/bash-completion/completions OPTIONAL COMPONENT runtime)
endif()
if(CLPIPE_COMPILER)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/${CLPIPE_LIBEXEC}/ DESTINATION ${CLPIPE_LIBEXEC}
    USE_SOURCE_PERMISSIONS COMPONENT compiler)
endif()

if(NOT WIN32) # Debian's folder for every version of Python, from which the package finds the library
  install(DIRECTORY runtime/python/clpipe DESTINATION ${CLPIPE_LIB}/python3/dist-packages
    COMPONENT python PATTERN __pycache__ EXCLUDE)
endif()

set(opencl_flags -lOpenCL)
set(system_flags "-pthread -ldl -lm")
if(WIN32)
  set(system_flags -ladvapi32)
elseif(APPLE)
  set(opencl_flags "-framework OpenCL")
  string(APPEND system_flags " -liconv")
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
install(FILES LICENSE RENAME copyright DESTINATION share/doc/clpipe-runtime COMPONENT runtime)

# `cpack -G DEB` makes clpipe-runtime; clpipe, which adds the compiler; and python3-clpipe.
set(CPACK_PACKAGE_CONTACT "The clpipe developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME clpipe-runtime)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, ocl-icd-opencl-dev")
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The library, the layer and the command. They need no LLVM.")
set(CPACK_DEBIAN_COMPILER_PACKAGE_NAME clpipe)
set(CPACK_DEBIAN_COMPILER_PACKAGE_DEPENDS "clpipe-runtime (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_COMPILER_DESCRIPTION "The compiler, from OpenCL C to SPIR, SPIR-V and GPUs' own code.")
set(CPACK_DEBIAN_PYTHON_PACKAGE_NAME python3-clpipe)
set(CPACK_DEBIAN_PYTHON_PACKAGE_ARCHITECTURE all)
set(CPACK_DEBIAN_PYTHON_PACKAGE_DEPENDS "python3 (>= 3.9), clpipe-runtime (>= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_PYTHON_PACKAGE_RECOMMENDS "clpipe, python3-pyopencl")
set(CPACK_DEBIAN_PYTHON_DESCRIPTION "The Python module, which compiles, and loads into PyOpenCL.")
include(CPack)
