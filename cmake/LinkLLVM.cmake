# Adds LLVM and Clang to clpipe_toolchain. Loading libLLVM.so takes longer than compiling a small
# kernel, so clpipe-cc holds LLVM itself where that is known to link.

ask_llvm(llvm_shared --link-shared --libfiles)
ask_llvm(llvm_core --link-static --libfiles passes irreader linker bitwriter codegen)
find_program(CLPIPE_LLD ld.lld HINTS ${LLVM_BIN_DIR})
find_library(ZSTD_LIBRARY zstd)
set(can_link_statically OFF)
if((LLVM_MAJOR EQUAL 15 OR (LLVM_MAJOR MATCHES "^(19|22)$" AND ZSTD_LIBRARY))
   AND llvm_shared AND llvm_core AND EXISTS ${LLVM_LIB_DIR}/libclangSema.a
   AND CLPIPE_LLD AND CMAKE_OBJDUMP)
  set(can_link_statically ON)
endif()
option(CLPIPE_STATIC_LLVM "Link LLVM into clpipe-cc, which then starts much sooner"
  ${can_link_statically})

if(NOT CLPIPE_STATIC_LLVM)
  target_link_libraries(clpipe_toolchain INTERFACE clang-cpp ${llvm_shared})
  return()
endif()

# The translator and pass plugins are shared libraries that ask for libLLVM.so, and a second copy
# of LLVM would clash with ours. So the executable takes that library's soname and symbol version,
# and exports LLVM: the dynamic linker then finds the library already loaded.
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${llvm_shared} OUTPUT_VARIABLE headers)
string(REGEX MATCH "SONAME +([^\n]+)" ignored "${headers}")
set(llvm_soname ${CMAKE_MATCH_1})
string(REGEX MATCH " (LLVM_[0-9.]+)\n" ignored "${headers}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/llvm.map CONTENT
  "${CMAKE_MATCH_1} {
    global: _ZN4llvm*; _ZNK4llvm*; _ZT?N4llvm*; _ZZN4llvm*; _ZGVZN4llvm*; LLVM*;
            SPIRVTranslate*;
    local: *; _ZN4llvm14CreateZ3SolverEv;
  };\n")
get_filename_component(lld_folder ${CLPIPE_LLD} DIRECTORY)
target_link_options(clpipe_toolchain INTERFACE -fuse-ld=lld -B${lld_folder} -no-pie
  LINKER:--export-dynamic LINKER:-soname,${llvm_soname}
  LINKER:--version-script=${PROJECT_BINARY_DIR}/llvm.map LINKER:--gc-sections LINKER:--as-needed)

# Translator 22 can also hand its work to LLVM's back end, and does not load without this.
if(CLPIPE_SPIRV_WRITER STREQUAL translator)
  target_link_options(clpipe_toolchain INTERFACE LINKER:--undefined=SPIRVTranslateModule)
endif()

# Nothing here calls LTO or Z3. Kept, they would need Polly and libz3.
target_link_options(clpipe_toolchain INTERFACE LINKER:--exclude-libs=libLLVMLTO.a
  LINKER:--defsym=Z3_model_to_string=0)

# A plugin may call any of the core. Of the rest, lld takes what is used, in whatever order.
file(GLOB others ${LLVM_LIB_DIR}/libclang[A-Z]*.a ${LLVM_LIB_DIR}/libLLVM[A-Z]*.a)
list(REMOVE_ITEM others ${llvm_core})
list(FILTER others EXCLUDE REGEX "LLVMSPIRVLib")
target_link_libraries(clpipe_toolchain INTERFACE
  -Wl,--whole-archive ${llvm_core} -Wl,--no-whole-archive ${others} z tinfo
  $<$<BOOL:${ZSTD_LIBRARY}>:${ZSTD_LIBRARY}>)
