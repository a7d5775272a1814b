# Builds for this processor with the C library musl, on Debian or Ubuntu, with the package musl-tools:
#
#   cmake -B build-musl --toolchain cmake/musl.cmake -DCLPIPE_COMMAND=OFF -DCLPIPE_COMPILER=OFF
#
# An application that uses the library can be built with this file too.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${CMAKE_HOST_SYSTEM_PROCESSOR})
set(CMAKE_C_COMPILER musl-gcc)
include(${CMAKE_CURRENT_LIST_DIR}/CrossRoot.cmake)

# Debian has no ICD loader for musl. So the root gets a library that has only the functions' names,
# to link with. No file has its soname, so a program starts only with a real loader.
function(clpipe_make_musl_root root)
  find_program(CLPIPE_MUSL_GCC musl-gcc)
  if(NOT CLPIPE_MUSL_GCC)
    message(FATAL_ERROR "Install musl-tools")
  endif()
  clpipe_make_root("${root}")
  clpipe_list_opencl_functions(names)
  list(JOIN names "(void) {}\nvoid " between)
  file(WRITE "${root}/OpenCL.c" "void ${between}(void) {}\n")
  execute_process(COMMAND "${CLPIPE_MUSL_GCC}" -shared -fPIC -Wl,-soname,libOpenCL.so.1 OpenCL.c
    -o lib/libOpenCL.so WORKING_DIRECTORY "${root}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

if(NOT EXISTS "${CMAKE_BINARY_DIR}/musl-root/lib/libOpenCL.so")
  clpipe_make_musl_root("${CMAKE_BINARY_DIR}/musl-root")
endif()
list(APPEND CMAKE_FIND_ROOT_PATH "${CMAKE_BINARY_DIR}/musl-root")
