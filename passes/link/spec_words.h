/* What spec_lift.c and spec_merge.c share. Both copy a SPIR-V module to a new one, and edit its
 * specialisation constants on the way. This gives them a table with an entry for each id.
 *
 * SPIR-V has two sorts of such constants. A *scalar* has a default, and is *settable* if a SpecId
 * decoration gives it the number by which an application sets it. A *derived* constant is a
 * composite of other constants, or the result of an operation on them. */
#ifndef PASSES_SPEC_WORDS_H
#define PASSES_SPEC_WORDS_H

#include "spirv/operands.h"
#include "spirv/words.h"

/* The positions of words in a constant's definition. */
enum { SPEC_TYPE = 1, SPEC_RESULT, SPEC_OPERANDS };
/* The positions of words in an OpDecorate. An OpName has its target in the same place. */
enum { DECORATE_TARGET = 1, DECORATE_KIND, DECORATE_VALUE };

/* What is known of one id. It is all zeros for most ids. */
typedef struct {
    clp_spirv_op definition; /* only for a scalar type or a specialisation constant */
    bool has_spec_id;
    uint32_t spec_id;
    /* For a settable scalar: the id of the first scalar with the same SpecId, type and default. */
    uint32_t original;

    /* Only spec_lift.c uses these. */
    const char *fixed_by; /* the use that needs the value at compile time, in words, or NULL */
    bool is_open;         /* the value still depends on what the application sets */
    uint32_t getter;      /* for an open original: the id of the function that returns it */
    uint32_t local;       /* the id of its value, in the last function that computed it */
} spec_entry;

typedef struct {
    clp_span module;
    operand_table operands;
    spec_entry *entries; /* by id, for the ids of `module` */
    uint32_t next_id;    /* the first id that is still free */
    clp_buf out;         /* the new module */
} spec_rewriter;

/* Fills the table for a valid module, and starts the new module with its header. Returns false,
 * and leaves nothing to finish, if the module has no settable constant. */
bool spec_rewriter_start(spec_rewriter *rewriter, clp_span module);
/* Replaces `words` with the new module, and frees the rest. */
void spec_rewriter_finish(spec_rewriter *rewriter, clp_buf *words);

bool spec_defines_scalar(clp_spirv_op op);
bool spec_defines_derived(clp_spirv_op op);
bool spec_gives_id(clp_spirv_op op);

/* The entry of the id that word `index` uses, or NULL if that word is no use of an id. */
spec_entry *spec_operand(const spec_rewriter *rewriter, clp_spirv_op op, size_t index);
/* The entry of the settable scalar that `op` defines, or NULL if it defines none. */
spec_entry *spec_settable(const spec_rewriter *rewriter, clp_spirv_op op);
/* Appends the name of a settable scalar's getter, as spec_constants.h describes it. */
void spec_getter_name(const spec_rewriter *rewriter, const spec_entry *scalar, clp_buf *name);

#endif
