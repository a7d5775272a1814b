# Drivers supply the functions that Clang's opencl-c.h declares.
file(STRINGS ${CLANG_HEADER_DIR}/opencl-c.h declarations REGEX "__ovld")
string(REGEX MATCHALL "[ *][a-z][a-zA-Z0-9_]* ?\\(" names "${declarations}")
list(TRANSFORM names REPLACE "[ *(]" "")
list(REMOVE_DUPLICATES names)
list(SORT names)
list(JOIN names "\",\n\"" names)
file(CONFIGURE OUTPUT builtin_names.inc CONTENT "\"${names}\",\n")

add_library(clpipe_seam OBJECT
  seam/frontend.cpp seam/ir.cpp seam/loops.cpp seam/passes.cpp seam/reach.cpp seam/support.cpp
  seam/spirv_${CLPIPE_SPIRV_WRITER}.cpp)
target_compile_features(clpipe_seam PRIVATE cxx_std_17)
# The seam only forwards calls, and LLVM's headers are slow to optimise.
target_compile_options(clpipe_seam PRIVATE -O1 -fno-exceptions
  $<$<NOT:$<BOOL:${LLVM_HAS_RTTI}>>:-fno-rtti>)
target_include_directories(clpipe_seam PUBLIC .)
target_link_libraries(clpipe_seam PUBLIC clpipe_toolchain)

add_library(clpipe_passes OBJECT
  builtins.c clang_casts.c diff.c inline_limit.c ir.c ir_build.c ir_types.c loop_hints.c map.c
  metadata.c named_spaces.c pipeline.c prune.c
  spir_builtins.c spir_metadata.c stats.c strip.c unroll_limit.c used_features.c
  legalise/arguments.c legalise/bit_intrinsics.c legalise/blocks.c legalise/booleans.c
  legalise/freeze.c legalise/functions.c legalise/globals.c legalise/images.c legalise/integers.c
  legalise/intrinsics.c legalise/legalise.c legalise/limbs.c legalise/pointers.c
  legalise/selects.c legalise/split.c legalise/vectors.c
  nvptx/images.c nvptx/library.c nvptx/machine.c nvptx/printf.c nvptx/retarget.c
  spirv/addresses.c spirv/arguments.c spirv/back_end.c spirv/back_end_memory.c
  spirv/back_end_repair.c spirv/back_end_sizes.c spirv/composites.c spirv/conversions.c
  spirv/debug.c spirv/interfaces.c spirv/loops.c spirv/validate.c spirv/version.c
  spirv/work_items.c spirv/write.c)
target_include_directories(clpipe_passes PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(clpipe_passes PUBLIC clpipe_seam clpipe_base)
