/* Readies a kernel for coarsening, or says why it must be left alone.
 *
 * The kernel takes in its helpers, and is simplified while it is still small. Afterwards no
 * optimiser could tell that the sums of two copies never share an address, and a short loop would
 * have grown past the size at which it is unrolled. */
#ifndef PASSES_COARSEN_PREPARE_H
#define PASSES_COARSEN_PREPARE_H

#include "optimise/growth.h"

/* Returns NULL, or why `copies` of the kernel's work-items cannot run as one. Either way the kernel
 * means what it did. When it is ready, it has one return, which every block leads to, and it alone
 * calls the work-item functions, as work_items_spell_out leaves them. */
const char *prepare_kernel(LLVMValueRef kernel, uint64_t copies, const limits *limits);

/* Makes every way out of the kernel a branch to one last block, which only returns. */
void prepare_one_return(LLVMValueRef kernel);

#endif
