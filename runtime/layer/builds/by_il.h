/* Builds, compiles and links what has SPIR-V in it, for a driver that takes none.
 *
 * Only clpipe's compiler can read such a program, so the driver is no fallback, and the errors that
 * a driver would find are found here. An executable is compiled as by_clpipe.h does it. An object
 * is clpipe's bitcode alone, and a library is a list of such objects. An object from source can
 * join them, since with --il the layer keeps its text or its bitcode.
 *
 * The caller has begun the program's build, and holds its lock. */
#ifndef CLP_LAYER_BY_IL_H
#define CLP_LAYER_BY_IL_H

#include "layer/builds/link_inputs.h"

/* For a program from SPIR-V, or from the binary of a part. */
cl_int layer_build_il(layer_program *program, const char *options);
/* For a program from SPIR-V. */
cl_int layer_compile_il(layer_program *program, const char *options);
/* For a link of which an input has SPIR-V in it. */
cl_int layer_link_il(layer_program *link, const layer_link_call *call);

#endif
