/* Makes use of the fact that a kernel's buffers are aligned. A GPU loads or stores up to 16 bytes
 * in one instruction, but only at a multiple of that size.
 *
 *     for (k = 0; k < n; k++) sum += a[k];
 *  => for (k = 0; k < n; k += 4) { v = *(float4 *)&a[k]; sum += v.x; sum += v.y; ... }
 *
 * A loop that walks along a buffer is unrolled, so that its accesses stand together. After the
 * pipeline, each access gets the alignment that follows from its address, and LLVM's
 * load-store-vectorizer joins the neighbours. */
#ifndef PASSES_ALIGNMENT_H
#define PASSES_ALIGNMENT_H

#include "ir/ir.h"
#include "seam/passes.h"

/* The pass's name, in --passes, --disable-pass and remarks. */
#define VECTORISE_PASS "vectorise-aligned"

/* Promises that the pointer which is the kernel's argument `index` is a multiple of `bytes`. */
void alignment_assume(LLVMValueRef kernel, unsigned index, uint64_t bytes);
/* Whether the function is a kernel with such a promise, of enough bytes for a vector. */
bool alignment_is_assumed(LLVMValueRef function);
/* Whether some accesses of a simplified kernel are neighbours, or would be after unrolling. */
bool alignment_may_gain(LLVMValueRef kernel);

/* Gives each access of such a kernel the alignment that follows from its address. An access keeps
 * that, even if an optimiser later hides the reason for it. */
void alignment_raise(LLVMValueRef function);
/* Before each pass: if that is the last unroller, asks it to unroll the loops that walk. */
void alignment_hint_loops(const seam_pass *pass);
void pass_vectorise_aligned(LLVMValueRef function);

#endif
