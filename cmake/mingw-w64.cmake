# Builds for 64-bit Windows on Debian or Ubuntu, with the package gcc-mingw-w64-x86-64-win32:
#
#   cmake -B build-windows --toolchain cmake/mingw-w64.cmake -DCLPIPE_COMPILER=OFF
#
# An application that uses the library can be built with this file too.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++)
include(${CMAKE_CURRENT_LIST_DIR}/CrossRoot.cmake)

# Debian has no import library for OpenCL.dll, so the root gets one.
function(clpipe_make_windows_root root)
  find_program(CLPIPE_DLLTOOL x86_64-w64-mingw32-dlltool)
  if(NOT CLPIPE_DLLTOOL)
    message(FATAL_ERROR "Install gcc-mingw-w64-x86-64-win32")
  endif()
  clpipe_make_root("${root}")
  clpipe_list_opencl_functions(names)
  list(JOIN names "\n" names)
  file(WRITE "${root}/OpenCL.def" "LIBRARY OpenCL.dll\nEXPORTS\n${names}\n")
  execute_process(COMMAND "${CLPIPE_DLLTOOL}" -d OpenCL.def -l lib/libOpenCL.a
    WORKING_DIRECTORY "${root}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

if(NOT EXISTS "${CMAKE_BINARY_DIR}/windows-root/lib/libOpenCL.a")
  clpipe_make_windows_root("${CMAKE_BINARY_DIR}/windows-root")
endif()
list(APPEND CMAKE_FIND_ROOT_PATH "${CMAKE_BINARY_DIR}/windows-root" /usr/x86_64-w64-mingw32)
