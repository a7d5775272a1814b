# The library is built with Khronos's headers. On macOS, a project that has called
# find_package(OpenCL) has Apple's in OpenCL_INCLUDE_DIR, and must keep them there.
if(APPLE)
  find_path(CLPIPE_KHRONOS_INCLUDE_DIR CL/cl_icd.h HINTS ${OpenCL_INCLUDE_DIR} REQUIRED)
  set(OpenCL_INCLUDE_DIR ${CLPIPE_KHRONOS_INCLUDE_DIR})
else()
  find_path(OpenCL_INCLUDE_DIR CL/cl_icd.h REQUIRED)
endif()
find_library(OpenCL_LIBRARY OpenCL REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(SPIRV_HEADERS_INCLUDE_DIR spirv/unified1/spirv.h REQUIRED)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

# Each system has a folder in os/ and in api/. The compiler does not run on Windows, so the files
# that serve only to call it are left out there.
if(WIN32)
  set(system windows)
  set(system_libraries advapi32)
  set(for_the_compiler "/compile/(ask|report|spawn).c$")
else()
  set(system posix)
  find_package(Threads REQUIRED)
  set(system_libraries Threads::Threads ${CMAKE_DL_LIBS} m)
  # The C library then declares only what POSIX has, and a call of anything else is an error.
  add_compile_definitions(_XOPEN_SOURCE=700)
  add_compile_options(-Werror=implicit-function-declaration)
endif()

# The one file that has what POSIX lacks.
set(system_file)
if(APPLE)
  set(system_file os/system/macos.c)
  list(APPEND system_libraries iconv)
  # Without this, Apple's headers hide even some of POSIX.1-2008, such as mkdtemp.
  add_compile_definitions(_DARWIN_C_SOURCE)
elseif(CMAKE_SYSTEM_NAME MATCHES "^(Linux|Android)$")
  set(system_file os/system/linux.c)
  set_source_files_properties(${system_file} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
elseif(NOT WIN32)
  message(FATAL_ERROR "clpipe has no file for ${CMAKE_SYSTEM_NAME} in runtime/os/system")
endif()

# What the compiler shares with the library. It does not call OpenCL.
file(GLOB sources CONFIGURE_DEPENDS base/*.c compile/report.c format/*.c forms/*.c os/*.c
  os/${system}/*.c source/*.c vendors/*.c vendors/*/*.c)
list(FILTER sources EXCLUDE REGEX "/vendors/[^/]*/device.c$")
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "${for_the_compiler}")
endif()
add_library(clpipe_base OBJECT ${sources} ${system_file})
target_include_directories(clpipe_base PUBLIC . include)
target_include_directories(clpipe_base SYSTEM PUBLIC
  ${OpenCL_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR} ${SPIRV_HEADERS_INCLUDE_DIR})
target_link_libraries(clpipe_base PUBLIC ${system_libraries})

# What calls OpenCL, for the library, the layer and the command.
file(GLOB sources CONFIGURE_DEPENDS cache/*.c compile/ask.c compile/spawn.c device/*.c load/*.c
  opencl/*.c vendors/*/device.c)
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "${for_the_compiler}")
  list(APPEND sources compile/no_compiler.c)
endif()
add_library(clpipe_loader OBJECT ${sources})
target_link_libraries(clpipe_loader PUBLIC clpipe_base)
foreach(part clpipe_base clpipe_loader)
  target_compile_definitions(${part} PRIVATE CLPIPE_LIBEXEC="${CLPIPE_LIBEXEC}")
endforeach()

# The library, both shared and static.
file(GLOB sources CONFIGURE_DEPENDS api/*.c api/${system}/*.c)
foreach(kind SHARED STATIC)
  string(TOLOWER clpipe_${kind} library)
  add_library(${library} ${kind} ${sources}
    $<TARGET_OBJECTS:clpipe_base> $<TARGET_OBJECTS:clpipe_loader>)
  target_include_directories(${library} PRIVATE . PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${OpenCL_INCLUDE_DIR}>
    $<INSTALL_INTERFACE:include>)
  target_link_libraries(${library} PRIVATE ${system_libraries}
    PUBLIC $<BUILD_INTERFACE:${OpenCL_LIBRARY}> $<INSTALL_INTERFACE:OpenCL::OpenCL>)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME clpipe)
endforeach()

# nodelete: a thread's last error is freed when the thread ends, which may be after a dlclose.
# Apple's linker has no such option, and there os/posix/threads.c deals with an unloading.
if(NOT WIN32 AND NOT APPLE)
  target_link_options(clpipe_shared PRIVATE LINKER:-z,nodelete)
elseif(MSVC) # whose import library would have the static one's name
  set_target_properties(clpipe_static PROPERTIES OUTPUT_NAME clpipe_static)
elseif(WIN32)
  set_target_properties(clpipe_shared PROPERTIES PREFIX "")
  target_link_options(clpipe_shared PRIVATE -static-libgcc)
endif()
set_target_properties(clpipe_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 0 EXPORT_NAME runtime_shared
  DEFINE_SYMBOL CLPIPE_BUILDING_DLL)
set_target_properties(clpipe_static PROPERTIES EXPORT_NAME runtime)
add_library(clpipe::runtime ALIAS clpipe_static)
add_library(clpipe::runtime_shared ALIAS clpipe_shared)

if(NOT runs_tools)
  return()
endif()

# What the command, the compiler and the layer need of Linux. Whatever links clpipe_base gets it. The
# library takes only that target's own objects, and so does not.
if(is_top_level OR CLPIPE_COMMAND OR CLPIPE_COMPILER)
  file(GLOB sources CONFIGURE_DEPENDS os/tools/*.c)
  add_library(clpipe_os_tools OBJECT ${sources})
  target_include_directories(clpipe_os_tools PRIVATE .)
  target_compile_definitions(clpipe_os_tools PRIVATE _GNU_SOURCE)
  target_sources(clpipe_base INTERFACE $<TARGET_OBJECTS:clpipe_os_tools>)
endif()

# The layer. A project that takes clpipe as a subfolder gets only the library.
if(NOT is_top_level)
  return()
endif()
file(GLOB_RECURSE sources CONFIGURE_DEPENDS layer/*.c)
add_library(clpipe-layer MODULE ${sources})
target_link_libraries(clpipe-layer PRIVATE clpipe_loader clpipe_base)
target_link_options(clpipe-layer PRIVATE LINKER:-z,nodelete)
