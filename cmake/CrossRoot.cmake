# What the toolchain files share. Each gives its build a root, a folder in which that looks for
# headers and libraries in place of this system's.
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
list(APPEND CMAKE_SYSTEM_PREFIX_PATH /)

# The library needs three sets of headers that suit any system. Debian has them only among those of
# its own C library, so the root gets links to them.
function(clpipe_make_root root)
  if(NOT EXISTS /usr/include/CL/cl.h)
    message(FATAL_ERROR "Install opencl-c-headers")
  endif()
  file(MAKE_DIRECTORY "${root}/include" "${root}/lib")
  foreach(name CL spirv xxhash.h)
    file(CREATE_LINK /usr/include/${name} "${root}/include/${name}" SYMBOLIC)
  endforeach()
endfunction()

# Sets `out` to the functions that cl.h declares, for a system of which Debian has no ICD loader.
function(clpipe_list_opencl_functions out)
  file(STRINGS /usr/include/CL/cl.h names REGEX "^cl[A-Z][A-Za-z0-9]* *\\(")
  string(REGEX MATCHALL "cl[A-Z][A-Za-z0-9]*" names "${names}")
  set(${out} ${names} PARENT_SCOPE)
endfunction()
