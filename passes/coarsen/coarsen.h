/* Coarsening lets one work-item do the work of several, which are its *copies*. The launch then has
 * fewer work-items by that *factor*.
 *
 *     for (k...) sum += a[i][k] * b[k][j];
 *  => for (k...) { x = b[k][j]; sum0 += a[i0][k] * x; sum1 += a[i1][k] * x; }
 *
 * Work-items that do not wait for each other may run in any order. So the copies may also run in
 * step, an instruction at a time, and what is the same for all of them need be computed only once.
 * Each copy still does its own operations in its own order.
 *
 * The dimensions are coarsened one after another, and each takes three steps:
 *
 *     work_items.h   makes the work-item functions answer for one copy
 *     divergence.h   finds what differs between copies, and where they may take other branches
 *     copies.h       writes the new body
 *
 * prepare.h readies the kernel before that, and chances.h tells the tuner what could gain. */
#ifndef PASSES_COARSEN_H
#define PASSES_COARSEN_H

#include "optimise/growth.h"

/* The pass's name, in --passes, --disable-pass and remarks. */
#define COARSEN_PASS "coarsen"

/* Marks the kernels that the values of --coarsen name, each "[KERNEL:]X[,Y,Z]". The last value for
 * a kernel counts. False when one is malformed, or names no kernel and `may_lack_kernels` is false.
 */
bool coarsen_request(LLVMModuleRef module, const clp_list *requests, bool may_lack_kernels,
                     clp_buf *error);

/* Coarsens the marked kernels, and gives them COARSENED_METADATA. The module is linked, and its
 * builtins are still declarations. `left_alone` gets a sentence for each kernel that cannot be. */
void coarsen_kernels(LLVMModuleRef module, const limits *limits, clp_list *left_alone);
/* The same with no limits, as a pass for --passes. */
void pass_coarsen(LLVMModuleRef module);

#endif
