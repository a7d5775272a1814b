/* The pass behind --strip, which keeps an image from telling more of its source than a driver
 * needs. LLVM's own strip pass would also drop the names by which drivers know images and pipes. */
#ifndef PASSES_STRIP_H
#define PASSES_STRIP_H

#include "ir/ir.h"

/* Drops debug data, paths and every name that drivers do not need. The names of kernels and the
 * types of their arguments stay. */
void pass_strip(LLVMModuleRef module, bool keep_argument_names);

#endif
