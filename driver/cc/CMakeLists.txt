add_executable(clpipe-cc
  depfile.c describe.c emit.c files.c frontend.c link.c main.c optimise.c profile.c read.c
  reproduce.c source_image.c stages.c workers.c)
target_link_libraries(clpipe-cc PRIVATE clpipe_common clpipe_passes clpipe_seam clpipe_base)
set_target_properties(clpipe-cc PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CLPIPE_LIBEXEC})

# A copy, so that an installed clpipe does not need Clang's development files.
configure_file(${CLANG_HEADER_DIR}/opencl-c-base.h
  ${PROJECT_BINARY_DIR}/${CLPIPE_LIBEXEC}/include/opencl-c-base.h COPYONLY)
