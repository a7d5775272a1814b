cmake_minimum_required(VERSION 3.20)
project(squares C)

find_package(clpipe REQUIRED)
add_executable(squares main.c)
clpipe_add_kernels(squares SOURCES squares.cl OPTIONS -O2 --strip)
target_compile_definitions(squares PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(squares PRIVATE clpipe::runtime)
