/* Finds which of OpenCL's optional features a module uses, from the types of its instructions and
 * the builtins that it calls. They become the *needs* of the compiled image, which the loader
 * checks so that no device gets an image that it cannot run. */
#ifndef PASSES_USED_FEATURES_H
#define PASSES_USED_FEATURES_H

#include "ir/ir.h"

/* Adds the name of each feature that the module uses, such as "images" or "cl_khr_fp64", unless the
 * list has it already. */
void module_features(LLVMModuleRef module, clp_list *features);

#endif
