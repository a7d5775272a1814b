file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(clpipe-cc ${sources})
target_link_libraries(clpipe-cc PRIVATE clpipe_common clpipe_passes clpipe_seam clpipe_base)
set_target_properties(clpipe-cc PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CLPIPE_LIBEXEC})

# A copy, so that an installed clpipe does not need Clang's development files.
configure_file(${CLANG_HEADER_DIR}/opencl-c-base.h
  ${PROJECT_BINARY_DIR}/${CLPIPE_LIBEXEC}/include/opencl-c-base.h COPYONLY)

# NVIDIA's forms need libclc, and our own device library, which clpipe-cc compiles.
set(libexec ${PROJECT_BINARY_DIR}/${CLPIPE_LIBEXEC})
find_file(CLPIPE_LIBCLC nvptx64--nvidiacl.bc HINTS ${LLVM_LIB_DIR}
  PATH_SUFFIXES clc lib/clc share/clc)
if(CLPIPE_LIBCLC)
  configure_file(${CLPIPE_LIBCLC} ${libexec}/libclc.bc COPYONLY)
else()
  message(WARNING "libclc was not found, so this clpipe will not write PTX or cubins")
endif()
set(folder ${PROJECT_SOURCE_DIR}/passes/targets/nvptx/device)
set(sources ${folder}/images.cl ${folder}/maths.cl ${folder}/memory.cl ${folder}/work_items.cl)
add_custom_command(OUTPUT ${libexec}/nvidia.bc
  COMMAND clpipe-cc --strict -c -O1 --strip -o ${libexec}/nvidia.bc ${sources}
  DEPENDS clpipe-cc ${sources} ${folder}/device.h VERBATIM)
add_custom_target(device_library ALL DEPENDS ${libexec}/nvidia.bc)
