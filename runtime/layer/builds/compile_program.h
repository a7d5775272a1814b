/* clCompileProgram, which makes an object for a later link.
 *
 * With --flags, clpipe compiles the source, as link_objects.h says. Only the driver can give an
 * object's binary, but few applications ask for that. So with --flags or --bundles the driver's
 * compile is put off, as programs/parts.h explains. Otherwise the object is the driver's: compiled,
 * or from the cache. An object from SPIR-V is by_il.h's. */
#ifndef CLP_LAYER_COMPILE_PROGRAM_H
#define CLP_LAYER_COMPILE_PROGRAM_H

#include "opencl/opencl.h"

void layer_add_compile_program(cl_icd_dispatch *table);

#endif
