/* Replaces each value of a forbidden type with a list of parts of an allowed type.
 *
 * This walks a function with definitions ahead of uses, and does phis and selects. The rules say
 * how a type splits and what every other instruction becomes. */
#ifndef PASSES_SPLIT_H
#define PASSES_SPLIT_H

#include "ir/ir.h"

typedef struct splitter splitter;

typedef struct {
    bool (*is_forbidden)(LLVMTypeRef type);
    unsigned (*part_count)(LLVMTypeRef type);
    LLVMTypeRef (*part_type)(LLVMTypeRef type);
    /* One part of a constant, or of any value whose type is allowed. */
    LLVMValueRef (*take_part)(LLVMBuilderRef b, LLVMValueRef value, unsigned index);
    /* A value of an allowed type from its parts. */
    LLVMValueRef (*join)(LLVMBuilderRef b, LLVMTypeRef type, const LLVMValueRef *parts);
    /* Optional: instructions to rewrite although their types are allowed. */
    bool (*also_wants)(LLVMValueRef instruction);
    /* Builds the new code and calls split_define, split_replace or split_keep, or nothing for an
     * instruction with no result. False for one that it does not know. */
    bool (*rewrite)(splitter *s, LLVMBuilderRef b, LLVMValueRef instruction);
} split_rules;

bool split_function(LLVMValueRef function, const split_rules *rules, clp_buf *error);

/* Room for `count` values that lasts as long as the splitter. */
LLVMValueRef *split_array(splitter *s, size_t count);
const LLVMValueRef *split_parts(splitter *s, LLVMValueRef value);
const LLVMValueRef *split_operand(splitter *s, LLVMValueRef instruction, unsigned index);
/* Gives the parts of the instruction's result, from split_array. */
void split_define(splitter *s, LLVMValueRef instruction, const LLVMValueRef *parts);
/* Gives the instruction's result, of an allowed type, whole. */
void split_replace(LLVMValueRef instruction, LLVMValueRef value);
/* Says that the instruction was mended in place. */
void split_keep(splitter *s);

/* Rearranges bits: `from` has pieces of `from_bits` each, lowest first, with no bit set past that.
 * Returns `count` integers of `type`, which may hold fewer bits than there are. */
LLVMValueRef *split_repack(splitter *s, LLVMBuilderRef b, const LLVMValueRef *from,
                           unsigned from_count, unsigned from_bits, LLVMTypeRef type,
                           unsigned count);

#endif
