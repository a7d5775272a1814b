# Builds for 64-bit Windows on Debian or Ubuntu, with the package gcc-mingw-w64-x86-64-win32:
#
#   cmake -B build-windows --toolchain cmake/mingw-w64.cmake -DCLPIPE_COMPILER=OFF
#
# An application that uses the library can be built with this file too.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)

# Debian has OpenCL's headers only among those of Linux, and no import library. So `root` gets links
# to the headers that suit any system, and an import library of the functions that cl.h declares.
function(clpipe_make_windows_root root)
  file(MAKE_DIRECTORY "${root}/include" "${root}/lib")
  foreach(name CL spirv xxhash.h)
    file(CREATE_LINK /usr/include/${name} "${root}/include/${name}" SYMBOLIC)
  endforeach()
  find_program(CLPIPE_DLLTOOL x86_64-w64-mingw32-dlltool)
  if(NOT CLPIPE_DLLTOOL OR NOT EXISTS /usr/include/CL/cl.h)
    message(FATAL_ERROR "Install gcc-mingw-w64-x86-64-win32 and opencl-c-headers")
  endif()
  file(STRINGS /usr/include/CL/cl.h names REGEX "^cl[A-Z][A-Za-z0-9]* *\\(")
  string(REGEX MATCHALL "cl[A-Z][A-Za-z0-9]*" names "${names}")
  list(JOIN names "\n" names)
  file(WRITE "${root}/OpenCL.def" "LIBRARY OpenCL.dll\nEXPORTS\n${names}\n")
  execute_process(COMMAND "${CLPIPE_DLLTOOL}" -d OpenCL.def -l lib/libOpenCL.a
    WORKING_DIRECTORY "${root}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

if(NOT EXISTS "${CMAKE_BINARY_DIR}/windows-root/lib/libOpenCL.a")
  clpipe_make_windows_root("${CMAKE_BINARY_DIR}/windows-root")
endif()
list(APPEND CMAKE_FIND_ROOT_PATH "${CMAKE_BINARY_DIR}/windows-root" /usr/x86_64-w64-mingw32)
list(APPEND CMAKE_SYSTEM_PREFIX_PATH /)
