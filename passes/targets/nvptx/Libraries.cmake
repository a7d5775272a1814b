# Most builtins come from libclc, of which clpipe installs a copy.
find_file(CLPIPE_LIBCLC nvptx64--nvidiacl.bc HINTS ${LLVM_LIB_DIR}
  PATH_SUFFIXES clc lib/clc share/clc)
if(CLPIPE_LIBCLC)
  configure_file(${CLPIPE_LIBCLC} ${libexec}/libclc.bc COPYONLY)
else()
  message(WARNING "libclc was not found, so this clpipe will not write PTX or cubins")
endif()
