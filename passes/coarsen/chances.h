/* Tells the tuner where coarsening and alignment could gain, so that it tries those early. These
 * are guesses, which trials then put to the test. Only CLP_MAY_COARSEN is a finding. */
#ifndef PASSES_COARSEN_CHANCES_H
#define PASSES_COARSEN_CHANCES_H

#include "ir/ir.h"

/* Adds to the words that effects_note has given each kernel. format/signature.h explains them. */
void chances_note(LLVMModuleRef module);

#endif
