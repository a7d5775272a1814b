/* OpenCL lets a compiler *fuse* a product into a sum, so that the two are rounded once. These two
 * passes do that by the rule of NVIDIA's driver, as its PTX and the code of ptxas show it:
 *
 * 1. A product that is an operand of a sum in the source is fused into it, and of two such the left
 *    one. This is settled before anything is optimised.
 *
 *        a * b + c * d  =>  fma(a, b, c * d)
 *
 * 2. Any other product is fused late, if the optimiser has brought it to a sum. That is sure only
 *    for a *lone term*: a product that serves nothing but sums, and is the only product of each.
 *
 *        t = a * b; x = t + c;  =>  x = fma(a, b, c)
 *
 * Both act only on instructions with the flag `contract`, which Clang leaves out where FP_CONTRACT
 * is off. free_rounding.h tells where the rule leaves a choice. */
#ifndef PASSES_FUSING_H
#define PASSES_FUSING_H

#include "ir/ir.h"

/* Applies the first part, to a function as Clang has made it. The choice then no longer depends on
 * how often a product is used, which unrolling and coarsening change. */
void pass_fuse_expressions(LLVMValueRef function);
/* Simplifies the function as the driver would, applies the second part, and *pins* all other
 * products: no later pass, back end or assembler may fuse them. A tuned copy needs that, since its
 * facts bring products to sums that the driver's build keeps apart. */
void pass_pin_products(LLVMValueRef function);

/* Whether pass_pin_products has run on the function. */
bool fusing_is_pinned(LLVMValueRef function);
bool fusing_is_sum(LLVMValueRef value);
bool fusing_is_product(LLVMValueRef value);
/* Whether the product serves only sums in its own block, none of which has another product. */
bool fusing_is_lone_term(LLVMValueRef product);

#endif
