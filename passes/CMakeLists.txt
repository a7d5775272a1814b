# Drivers supply the functions that Clang's opencl-c.h declares, and those of our own header.
file(STRINGS ${CLANG_HEADER_DIR}/opencl-c.h declarations REGEX "__ovld")
string(REGEX MATCHALL "[ *][a-z][a-zA-Z0-9_]* ?\\(" names "${declarations}")
list(TRANSFORM names REPLACE "[ *(]" "")
file(READ frontend/include/intel_subgroups.cl declarations)
string(REGEX MATCHALL "intel_sub_group_[a-z0-9_]+" more_names "${declarations}")
list(APPEND names ${more_names})
list(REMOVE_DUPLICATES names)
list(SORT names)
list(JOIN names "\",\n\"" names)
file(CONFIGURE OUTPUT builtin_names.inc CONTENT "\"${names}\",\n")

file(GLOB seam_sources CONFIGURE_DEPENDS seam/*.cpp)
list(FILTER seam_sources EXCLUDE REGEX "/spirv_(translator|back_end|none).cpp$")
add_library(clpipe_seam OBJECT ${seam_sources} seam/spirv_${CLPIPE_SPIRV_WRITER}.cpp)
target_compile_features(clpipe_seam PRIVATE cxx_std_17)
# The seam only forwards calls, and LLVM's headers are slow to optimise.
target_compile_options(clpipe_seam PRIVATE -O1 -fno-exceptions
  $<$<NOT:$<BOOL:${LLVM_HAS_RTTI}>>:-fno-rtti>)
target_include_directories(clpipe_seam PUBLIC .)
target_link_libraries(clpipe_seam PUBLIC clpipe_toolchain)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(clpipe_passes OBJECT ${sources})
target_include_directories(clpipe_passes PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(clpipe_passes PUBLIC clpipe_seam clpipe_base)
