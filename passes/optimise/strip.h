#ifndef PASSES_STRIP_H
#define PASSES_STRIP_H

#include "ir/ir.h"

/* Drops debug data, paths and every name that drivers do not need. */
void pass_strip(LLVMModuleRef module, bool keep_argument_names);

#endif
