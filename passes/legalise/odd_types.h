/* The types that LLVM has and OpenCL lacks, which this folder calls *odd*. The optimiser makes them
 * from ordinary source: it may narrow a switch to 3 bits, or copy a struct as <5 x float>. */
#ifndef PASSES_ODD_TYPES_H
#define PASSES_ODD_TYPES_H

#include "ir/ir.h"

/* An integer of other than 1, 8, 16, 32 or 64 bits. integers.c removes these. */
bool is_odd_integer(LLVMTypeRef type);
/* A vector of other than 2, 3, 4, 8 or 16 lanes, or of pointers or odd integers. vectors.c removes
 * these. */
bool is_odd_vector(LLVMTypeRef type);
/* A typed pointer to something that is odd in memory. pointers.c removes these. An opaque pointer
 * is never odd. */
bool is_odd_pointer(LLVMTypeRef type);
/* Any of those three. */
bool is_odd_type(LLVMTypeRef type);

/* Whether OpenCL cannot keep the type in memory. That holds for odd types, booleans and arrays of
 * no length, and for arrays of any of those. It also holds for a struct that contains an odd
 * integer, an odd vector or a boolean. */
bool is_odd_in_memory(LLVMTypeRef type);

#endif
