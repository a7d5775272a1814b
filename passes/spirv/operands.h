/* The operands of SPIR-V instructions, by their kind. */
#ifndef PASSES_OPERANDS_H
#define PASSES_OPERANDS_H

#include "format/spirv.h"

typedef enum {
    OPERAND_OTHER,
    OPERAND_VALUE,    /* an id that the instruction uses */
    OPERAND_ORDERING, /* the id of a scope or of memory semantics */
} operand_kind;

typedef struct {
    const char *start;
    unsigned char *kinds; /* one for each word of the module; the caller frees them */
} operand_table;

/* `module` must be valid. */
operand_table operands_classify(clp_span module);
operand_kind operands_kind(const operand_table *table, clp_spirv_op op, size_t index);

size_t operands_string_words(const char *text);
void operands_put_string(clp_buf *out, const char *text);

#endif
