/* Writes a legalised module as SPIR-V.
 *
 * The *writer* is Khronos's SPIR-V translator or, in a build without that, LLVM 22's own back end.
 * Each has faults. So write.c runs passes on the IR before the writer, and repairs on the words
 * after it. Functions here that take a module are such passes, and those that take `words` are
 * repairs, which edit or replace the buffer. Some work in pairs, where the pass leaves a mark that
 * the repair finds. The comment at the top of each file tells the fault that it works round. */
#ifndef PASSES_SPIRV_H
#define PASSES_SPIRV_H

#include "ir/builtins.h"
#include "ir/named_pass.h"

typedef struct {
    unsigned minor; /* the highest x for which SPIR-V 1.x is allowed */
    bool is_exact;  /* write that version even where a lower one serves */
    bool
        computes_halves; /* the module needs cl_khr_fp16, and not only loads and stores of halves */
    const clp_list *extensions;     /* the SPV_* names that the writer may use */
    const clp_list *object_options; /* the build options of an object; NULL for a whole program */
} spirv_target;

/* write.c. These passes run in order just before the writer. */
extern const named_pass SPIRV_PASSES[];
/* write.c. Leaves `module` unfit for other use. The result is not validated yet. */
bool spirv_write(LLVMModuleRef module, const spirv_target *target, clp_buf *words, clp_buf *error);

/* loops.c. The translator misplaces OpLoopMerge, so it never sees an unroll hint. This moves each
 * hint into the names of the loop's blocks, which come out as OpName. */
void spirv_name_loops(LLVMModuleRef module);
/* loops.c. Turns those names into OpLoopMerge. */
void spirv_place_loop_merges(clp_buf *words);

/* addresses.c. The first marks the addresses in initialisers, and the second writes them anew. */
void spirv_mark_addresses(LLVMModuleRef module);
void spirv_restore_addresses(clp_buf *words);

/* arguments.c */
void spirv_fix_arguments(LLVMModuleRef module);
/* dot_products.c */
void spirv_unpack_dot_products(LLVMModuleRef module);
/* roundings.c */
void spirv_drop_idle_roundings(LLVMModuleRef module);
/* work_items.c */
void spirv_gather_work_items(LLVMModuleRef module);
void spirv_let_work_items_inline(LLVMModuleRef module);
/* volatile_loads.c */
void spirv_keep_loads_in_place(LLVMModuleRef module);
/* back_end.c. Steers the module round the faults of LLVM's own SPIR-V writer. */
void spirv_prepare_for_back_end(LLVMModuleRef module);
/* back_end_memory.c notes the true sizes of variables and steps in their names, and
 * back_end_sizes.c checks them. A name is followed by this text, a size and an alignment. */
#define SPIRV_SIZE_NOTE " clpipe.size "
void spirv_note_sizes(LLVMModuleRef module);
void spirv_check_sizes(clp_buf *words);
/* conversions.c. What replaces a call of convert_*, or NULL when the back end does it right. */
LLVMValueRef spirv_lower_conversion(LLVMValueRef call, const builtin_signature *signature);
/* conversions.c. The back end merges two changes of width in a row as if every integer had 64 bits.
 * This pass puts an addition of zero between them, so it must come after every pass that builds
 * such changes. */
void spirv_part_resizes(LLVMModuleRef module);
/* back_end_repair.c. The back end wrongly asks for this extension when a printf is outside the
 * module's last function. So the extension is allowed, and the repair drops it again. */
#define SPIRV_PRINTF_EXTENSION "SPV_EXT_relaxed_printf_string_address_space"
void spirv_repair_back_end(clp_buf *words, bool computes_halves);
/* composites.c */
void spirv_mend_composites(clp_buf *words);
/* samplers.c */
void spirv_merge_samplers(clp_buf *words);
/* decorations.c */
void spirv_drop_repeated_decorations(clp_buf *words);
/* debug.c */
void spirv_drop_debug_instructions(clp_buf *words);
/* version.c. A faster way to SPIR-V 1.4: the translator writes 1.3 with this extension. */
#define SPIRV_WRAP_EXTENSION "SPV_KHR_no_integer_wrap_decoration"
bool spirv_can_raise_to_1_4(LLVMModuleRef module);
void spirv_raise_to_1_4(clp_buf *words);
/* version.c. Replaces or drops the instructions that the module's version lacks. */
void spirv_keep_to_version(clp_buf *words);
/* interfaces.c */
void spirv_list_interfaces(clp_buf *words);

/* validate.c. Checks the module against OpenCL's environment. */
bool spirv_validate(clp_span words, clp_buf *error);
bool spirv_disassemble(clp_span words, clp_buf *text, clp_buf *error);

#endif
