/* Tells the integers that serve only to compute addresses. An index that has overflowed leads
 * outside its buffer in any build. So an index can promise that it does not overflow, which drivers
 * need in order to vectorise, where any other integer must wrap. */
#ifndef PASSES_INDEX_USES_H
#define PASSES_INDEX_USES_H

#include "ir/ir.h"

/* Whether the instruction calls mul24 or mad24. */
bool ir_is_24_bit_product(LLVMValueRef instruction);
/* Whether every use of the value leads, by sums, products and choices, to an address. */
bool ir_is_only_index(LLVMValueRef value);
/* The same, where no use takes it as unsigned. Such an index may pass the largest int, and still
 * lie in a buffer of over 2 GiB. */
bool ir_is_only_signed_index(LLVMValueRef value);

#endif
