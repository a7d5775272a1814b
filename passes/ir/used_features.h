#ifndef PASSES_USED_FEATURES_H
#define PASSES_USED_FEATURES_H

#include "ir/ir.h"

/* The optional features that the module uses, in the words of an image's needs. */
void module_features(LLVMModuleRef module, clp_list *features);

#endif
