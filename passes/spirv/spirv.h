/* SPIR-V from a legalised module: the translator's output, repaired and validated. */
#ifndef PASSES_SPIRV_H
#define PASSES_SPIRV_H

#include "builtins.h"
#include "ir.h"

typedef struct {
    unsigned minor; /* of SPIR-V 1.x: the highest allowed */
    bool is_exact;  /* write that version even where a lower one serves */
    bool computes_halves;
    const clp_list *extensions;
} spirv_target;

/* write.c. Leaves `module` unfit for other use. The result is not validated yet. */
bool spirv_write(LLVMModuleRef module, const spirv_target *target, clp_buf *words, clp_buf *error);

/* loops.c. The translator misplaces OpLoopMerge, so it never sees an unroll hint. This moves each
 * hint into the names of the loop's blocks, which come out as OpName. */
void spirv_name_loops(LLVMModuleRef module);
/* loops.c. Turns those names into OpLoopMerge. */
void spirv_place_loop_merges(clp_buf *words);

/* arguments.c */
void spirv_fix_arguments(LLVMModuleRef module);
/* back_end.c. Steers the module round the faults of LLVM's own SPIR-V writer. */
void spirv_prepare_for_back_end(LLVMModuleRef module);
/* conversions.c. What replaces a call of convert_*, or NULL when the back end does it right. */
LLVMValueRef spirv_lower_conversion(LLVMValueRef call, const builtin_signature *signature);
/* back_end_repair.c */
void spirv_repair_back_end(clp_buf *words, bool computes_halves);
/* repair.c. Mends the other faults of the translator. */
void spirv_repair(clp_buf *words);

/* validate.c. Checks the module against OpenCL's environment. */
bool spirv_validate(clp_span words, clp_buf *error);
bool spirv_disassemble(clp_span words, clp_buf *text, clp_buf *error);

#endif
