# What a release's build does differently, so that it needs only the C and C++ runtimes of the system.
# scripts/release sets CLPIPE_RELEASE, and names the translator, libclc and ROCm's libraries.
if(NOT CLPIPE_STATIC_LLVM OR NOT CLPIPE_SPIRV_WRITER STREQUAL translator OR NOT CLPIPE_LIBCLC)
  message(FATAL_ERROR "A release needs a static LLVM, the translator and libclc; run scripts/release")
endif()
set(libexec ${PROJECT_BINARY_DIR}/${CLPIPE_LIBEXEC})

# The shared library opens where there is no ICD loader, so that Python can compile there.
get_target_property(sources clpipe_shared SOURCES)
list(TRANSFORM sources REPLACE /api/posix/opencl.c$ /api/unlinked/opencl.c)
set_target_properties(clpipe_shared PROPERTIES SOURCES "${sources}")
target_sources(clpipe_shared PRIVATE "$<FILTER:$<TARGET_OBJECTS:clpipe_os_tools>,INCLUDE,/guest.c>")
target_link_options(clpipe_shared PRIVATE LINKER:--as-needed LINKER:--no-undefined)

# The translator lies beside clpipe-cc. An RPATH comes before LD_LIBRARY_PATH, unlike a RUNPATH.
file(REAL_PATH ${TRANSLATOR_LINK} translator)
cmake_path(GET translator FILENAME name)
configure_file(${translator} ${libexec}/${name} COPYONLY)
set_target_properties(clpipe-cc PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
target_link_options(clpipe-cc PRIVATE LINKER:--disable-new-dtags)

# So do ROCm's libraries, but for those of HIP and of its sanitizer.
file(REMOVE_RECURSE ${libexec}/amdgcn)
file(COPY ${CLPIPE_ROCM_LIBRARIES}/ DESTINATION ${libexec}/amdgcn/bitcode
  FILES_MATCHING PATTERN oc*.bc PATTERN opencl.bc)

# The linker for AMD's code is a part of clpipe-cc: see passes/seam/lld.h.
set_source_files_properties(passes/seam/lld.cpp TARGET_DIRECTORY clpipe_seam
  PROPERTIES COMPILE_DEFINITIONS CLPIPE_HAS_LLD)
target_link_libraries(clpipe-cc PRIVATE ${LLVM_LIB_DIR}/liblldELF.a ${LLVM_LIB_DIR}/liblldCommon.a)
# It gets no bitcode, so its optimiser never asks for Polly.
target_link_options(clpipe-cc PRIVATE LINKER:--defsym=_Z18getPollyPluginInfov=0)

# The linker names every back end, and the translator names that for SPIR-V. clpipe lets neither
# use them, and each would add to the size and to every start.
get_target_property(libraries clpipe_toolchain INTERFACE_LINK_LIBRARIES)
list(REMOVE_ITEM LLVM_TARGETS AMDGPU NVPTX)
foreach(back_end ${LLVM_TARGETS})
  list(FILTER libraries EXCLUDE REGEX "/libLLVM${back_end}(AsmParser|CodeGen|Desc|Info)\\.a$")
  foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser)
    target_link_options(clpipe-cc PRIVATE
      LINKER:--defsym=LLVMInitialize${back_end}${part}=seam_no_back_end)
  endforeach()
endforeach()
target_link_options(clpipe-cc PRIVATE LINKER:--defsym=SPIRVTranslateModule=seam_no_back_end)

# LLVM's static constructors run at every start. Side by side, they take fewer page faults.
target_link_options(clpipe-cc PRIVATE LINKER:-z,keep-text-section-prefix)

# What an older or a bare system lacks is linked in.
target_sources(clpipe-cc PRIVATE scripts/release-tools/arc4random.c)
list(REMOVE_ITEM libraries z tinfo)
list(FILTER libraries EXCLUDE REGEX zstd)
set_target_properties(clpipe_toolchain PROPERTIES
  INTERFACE_LINK_LIBRARIES "${libraries};-l:libz.a;-l:libzstd.a")
set_target_properties(PkgConfig::jansson PROPERTIES INTERFACE_LINK_LIBRARIES -l:libjansson.a)
