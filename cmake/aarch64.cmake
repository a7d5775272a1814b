# Builds for Linux on 64-bit Arm, on Debian, with the package gcc-aarch64-linux-gnu:
#
#   scripts/download arm64
#   cmake -B build-arm --toolchain cmake/aarch64.cmake -DCLPIPE_COMMAND=OFF -DCLPIPE_COMPILER=OFF
#
# The first line unpacks Debian's ICD loader and cmocka for Arm. With qemu-user, ctest runs the tests.
# An application that uses the library can be built with this file too.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/CrossRoot.cmake)

get_filename_component(clpipe_packages "${CMAKE_CURRENT_LIST_DIR}/../build/downloads/arm64" ABSOLUTE)
if(DEFINED ENV{CLPIPE_DOWNLOADS})
  set(clpipe_packages "$ENV{CLPIPE_DOWNLOADS}/arm64")
endif()
if(NOT EXISTS "${clpipe_packages}/usr/lib/aarch64-linux-gnu/libOpenCL.so")
  message(FATAL_ERROR "${clpipe_packages} has no ICD loader for Arm; run scripts/download arm64")
endif()
clpipe_make_root("${CMAKE_BINARY_DIR}/arm-root")
list(APPEND CMAKE_FIND_ROOT_PATH "${CMAKE_BINARY_DIR}/arm-root" "${clpipe_packages}")
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L "${clpipe_packages}")
