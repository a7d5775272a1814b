/* Replaces each value of a forbidden type with a list of *parts* that have an allowed type. An i128
 * becomes two i64s, and a <5 x float> five floats. vectors.c, integers.c and pointers.c each give
 * rules for one kind of type, and this is the walk that they share.
 *
 * The walk meets each value's definition before its uses. For an instruction that involves a
 * forbidden type, the rules build new instructions from its operands' parts, and record the parts
 * of its result. The walk itself does phis, and selects with one condition. The old instructions
 * stay until the end, and are then deleted together. */
#ifndef PASSES_SPLIT_H
#define PASSES_SPLIT_H

#include "ir/ir.h"

/* The state of the walk over one function, which the rules call `s`. */
typedef struct splitter splitter;

typedef struct {
    bool (*is_forbidden)(LLVMTypeRef type);
    /* How a type splits. These are also asked about allowed types, since one instruction may mix
     * both kinds. */
    unsigned (*part_count)(LLVMTypeRef type);
    LLVMTypeRef (*part_type)(LLVMTypeRef type);
    /* Builds one part of a constant, or of any value whose type is allowed. */
    LLVMValueRef (*take_part)(LLVMBuilderRef b, LLVMValueRef value, unsigned index);
    /* Builds a value of an allowed type from its parts. */
    LLVMValueRef (*join)(LLVMBuilderRef b, LLVMTypeRef type, const LLVMValueRef *parts);
    /* Optional. Picks more instructions to rewrite, although all their types are allowed. */
    bool (*also_wants)(LLVMValueRef instruction);
    /* Builds the new code with `b`, which stands before the instruction. It then calls one of
     * split_define, split_replace and split_keep, or none of them if the instruction has no result.
     * It returns false for an instruction that it has no rule for. */
    bool (*rewrite)(splitter *s, LLVMBuilderRef b, LLVMValueRef instruction);
} split_rules;

/* Applies the rules to a function. If there is anything to rewrite, it runs legalise_blocks first,
 * to put definitions before uses. After a failure the function is left half rewritten. */
bool split_function(LLVMValueRef function, const split_rules *rules, clp_buf *error);

/* The rest is for the rules. Every array that it returns lasts as long as the splitter. */

/* A new array of `count` values, all NULL. */
LLVMValueRef *split_array(splitter *s, size_t count);
/* The parts of a value. For a constant or a value of an allowed type, they are built now. */
const LLVMValueRef *split_parts(splitter *s, LLVMValueRef value);
const LLVMValueRef *split_operand(splitter *s, LLVMValueRef instruction, unsigned index);

/* Records the parts of the instruction's result. If the result's type is allowed, the parts are
 * joined, and that value takes over the instruction's uses. */
void split_define(splitter *s, LLVMValueRef instruction, const LLVMValueRef *parts);
/* Gives the uses of the instruction, whose type is allowed, to a value that is already whole. */
void split_replace(LLVMValueRef instruction, LLVMValueRef value);
/* Says that the instruction was mended in place, and must not be deleted. */
void split_keep(splitter *s);

/* Cuts one string of bits into pieces of another size. `from` has `from_count` integers or
 * floating-point values, lowest first. Each supplies `from_bits` bits, and has none set above
 * those. The result has `count` integers of `type`. Bits that do not fit in them are dropped, and
 * missing bits are zero. */
LLVMValueRef *split_repack(splitter *s, LLVMBuilderRef b, const LLVMValueRef *from,
                           unsigned from_count, unsigned from_bits, LLVMTypeRef type,
                           unsigned count);

#endif
