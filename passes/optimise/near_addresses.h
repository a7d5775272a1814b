/* Spells an address as an earlier one plus a constant, where it is that.
 *
 *     a[(i + 1) * 1024 + j], a[i * 1024 + (j + 1)]  =>  p = &a[(i + 1) * 1024 + j]; p[0], p[-1023]
 *
 * Indexes are mostly ints, and LLVM's passes lose sight of such a distance when an int is widened
 * for the address. Once it is spelt out, they merge the loads of one address, and can make vectors
 * of neighbours. */
#ifndef PASSES_NEAR_ADDRESSES_H
#define PASSES_NEAR_ADDRESSES_H

#include "ir/ir.h"

/* The address of a plain load or store in a buffer, or NULL for any other instruction. */
LLVMValueRef access_address(LLVMValueRef instruction);
/* The size of what a load or a store moves. */
uint64_t access_bytes(LLVMValueRef access);

/* Does that within each block of a kernel. */
void near_addresses_relate(LLVMValueRef kernel);

#endif
