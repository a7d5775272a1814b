# Finds LLVM, Clang, a way to write SPIR-V, and SPIRV-Tools, as the target clpipe_toolchain.
#
# llvm-config is asked rather than LLVM's CMake package, which on Debian insists on tools and
# libraries that we do not use.

function(ask_llvm variable)
  execute_process(COMMAND ${CLPIPE_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET RESULT_VARIABLE failed)
  separate_arguments(answer UNIX_COMMAND "${answer}")
  if(failed)
    set(answer "")
  endif()
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()

# Each LLVM has faults of its own, which clpipe mends by version. So only those that the tests have
# run on are accepted: see docs/architecture.md.
set(tested_versions 15 22 19 18)

# The version of LLVM that a SPIR-V translator's library is for, which its file name tells.
function(version_of_translator variable library)
  set(${variable} "" PARENT_SCOPE)
  if(library)
    file(REAL_PATH ${library} path)
    string(REGEX MATCH "\\.so\\.([0-9]+)" ignored "${path}")
    set(${variable} "${CMAKE_MATCH_1}" PARENT_SCOPE)
  endif()
endfunction()

# Takes the first that has Clang's development files: the translator's, and then in the order above.
find_library(system_translator LLVMSPIRVLib NO_CACHE)
version_of_translator(preferred "${system_translator}")
set(CLPIPE_LLVM_CONFIG "" CACHE FILEPATH "The llvm-config of the LLVM to build against")
set(suffixes ${preferred} ${tested_versions})
list(TRANSFORM suffixes PREPEND -)
foreach(suffix ${suffixes} "")
  if(CLPIPE_LLVM_CONFIG)
    break()
  endif()
  find_program(candidate${suffix} llvm-config${suffix} NO_CACHE)
  set(CLPIPE_LLVM_CONFIG ${candidate${suffix}})
  ask_llvm(version --version)
  ask_llvm(headers --includedir)
  string(REGEX MATCH "^[0-9]+" major "${version}")
  if(major IN_LIST tested_versions AND EXISTS "${headers}/clang/CodeGen")
    set(CLPIPE_LLVM_CONFIG ${CLPIPE_LLVM_CONFIG} CACHE FILEPATH "" FORCE)
  else()
    set(CLPIPE_LLVM_CONFIG "")
  endif()
endforeach()

ask_llvm(LLVM_VERSION --version)
ask_llvm(LLVM_INCLUDE_DIR --includedir)
ask_llvm(LLVM_LIB_DIR --libdir)
ask_llvm(LLVM_BIN_DIR --bindir)
ask_llvm(LLVM_HAS_RTTI --has-rtti)
ask_llvm(LLVM_TARGETS --targets-built)
string(REGEX MATCH "^[0-9]+" LLVM_MAJOR "${LLVM_VERSION}")
if(NOT LLVM_MAJOR IN_LIST tested_versions)
  set(found "None was found")
  if(LLVM_VERSION)
    set(found "${CLPIPE_LLVM_CONFIG} is of LLVM ${LLVM_VERSION}")
  endif()
  list(SORT tested_versions)
  list(JOIN tested_versions ", " versions)
  message(FATAL_ERROR "clpipe needs the development files of LLVM and Clang, of one of the versions "
    "${versions}. ${found}. Name their llvm-config with -DCLPIPE_LLVM_CONFIG=PATH, or leave the "
    "compiler out with -DCLPIPE_COMPILER=OFF.")
endif()

find_path(CLANG_HEADER_DIR opencl-c-base.h REQUIRED NO_DEFAULT_PATH
  PATHS ${LLVM_LIB_DIR}/clang/${LLVM_VERSION}/include ${LLVM_LIB_DIR}/clang/${LLVM_MAJOR}/include)
find_library(SPIRV_TOOLS_LIBRARY SPIRV-Tools REQUIRED)
# The header must be that library's own, since the layout of a parsed operand differs by version.
cmake_path(GET SPIRV_TOOLS_LIBRARY PARENT_PATH spirv_tools_folder)
find_path(SPIRV_TOOLS_INCLUDE_DIR spirv-tools/libspirv.h REQUIRED
  HINTS ${spirv_tools_folder}/../include ${spirv_tools_folder}/../../include)
add_library(clpipe_toolchain INTERFACE)
target_include_directories(clpipe_toolchain SYSTEM INTERFACE ${LLVM_INCLUDE_DIR}
  ${SPIRV_TOOLS_INCLUDE_DIR})
target_link_directories(clpipe_toolchain INTERFACE ${LLVM_LIB_DIR})
target_link_libraries(clpipe_toolchain INTERFACE ${SPIRV_TOOLS_LIBRARY})

# The translator's library must be of the same LLVM.
find_path(TRANSLATOR_INCLUDE_DIR LLVMSPIRVLib.h HINTS ${LLVM_INCLUDE_DIR} PATH_SUFFIXES LLVMSPIRVLib)
find_library(TRANSLATOR_LINK LLVMSPIRVLib HINTS ${LLVM_LIB_DIR})
version_of_translator(translator_version "${TRANSLATOR_LINK}")
if(TRANSLATOR_INCLUDE_DIR AND translator_version STREQUAL LLVM_MAJOR)
  set(CLPIPE_SPIRV_WRITER translator)
  target_include_directories(clpipe_toolchain SYSTEM INTERFACE ${TRANSLATOR_INCLUDE_DIR})
  target_link_libraries(clpipe_toolchain INTERFACE ${TRANSLATOR_LINK})
elseif(LLVM_MAJOR EQUAL 22 AND "SPIRV" IN_LIST LLVM_TARGETS)
  set(CLPIPE_SPIRV_WRITER back_end)
else()
  set(CLPIPE_SPIRV_WRITER none)
  message(WARNING "This clpipe will write no SPIR-V: LLVM ${LLVM_MAJOR} needs the SPIR-V translator's "
    "library of the same version for that (libllvmspirvlib-${LLVM_MAJOR}-dev)")
endif()
message(STATUS "LLVM ${LLVM_VERSION}; SPIR-V writer: ${CLPIPE_SPIRV_WRITER}")

include(${CMAKE_CURRENT_LIST_DIR}/LinkLLVM.cmake)
