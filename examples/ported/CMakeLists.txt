cmake_minimum_required(VERSION 3.21)
project(names CXX)

find_package(clpipe REQUIRED)
add_executable(names names.cpp)
clpipe_add_kernels(names SOURCES distance.cl OPTIONS --strip LATE LENGTH:uint=64 VARY SQUARED=,1
  VARIANTS "-DGROUP=64 -DUSE_SAD --arch=gfx1030" "-DGROUP=128 --arch=sm_80" "-DGROUP=16")
target_link_libraries(names PRIVATE clpipe::runtime)
