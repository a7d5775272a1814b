/* Makes volatile the loads that PoCL 7.1 would otherwise repeat too late: see held_loads.h.
 *
 * PoCL inlines and simplifies a kernel first, whatever clpipe's level of optimisation was. So the
 * loads are sought in a clone of the module that has had the same done to it. Each read in the
 * clone carries, as metadata, the index of its original in the list of the module's reads. */
#include "base/map.h"
#include "ir/metadata.h"
#include "optimise/convergence.h"
#include "optimise/effects.h"
#include "targets/spirv/held_loads.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>

#define INDEX_METADATA "clpipe.read"

/* Operands of llvm.memcpy and llvm.memmove. */
enum { COPY_SOURCE = 1, COPY_IS_VOLATILE = 3 };

static const char LIKE_POCL[] =
    "always-inline,function(sroa),cgscc(inline),"
    "function(sroa,loop(loop-rotate),instcombine,simplifycfg,reassociate)";

/* Whether the instruction is a load, a memcpy or a memmove from global, local or generic memory. */
static bool is_shared_read(LLVMValueRef at)
{
    bool is_copy = LLVMIsAMemCpyInst(at) || LLVMIsAMemMoveInst(at);
    if (!is_copy && !LLVMIsALoadInst(at))
        return false;
    unsigned space = ir_space(LLVMGetOperand(at, is_copy ? COPY_SOURCE : 0));
    return space != IR_PRIVATE && space != IR_CONSTANT;
}

static ir_values shared_reads(LLVMModuleRef module)
{
    ir_values reads = {0};
    FOR_FUNCTIONS (function, module)
        FOR_BODY (at, function)
            if (is_shared_read(at))
                ir_push(&reads, at);
    return reads;
}

static unsigned index_kind(LLVMValueRef at)
{
    return md_kind(LLVMGetTypeContext(LLVMTypeOf(at)), INDEX_METADATA);
}

/* This uses the seam's pipeline, which unlike ir_run_passes takes instcombine with every LLVM. */
static void simplify(LLVMModuleRef module)
{
    clp_buf error = {0};
    seam_pipeline *pipeline = seam_pipeline_new(&(seam_pipeline_options){0});
    if (!seam_pipeline_parse(pipeline, LIKE_POCL, ir_writer(&error)))
        abort(); /* the text is a constant, so this is a bug */
    seam_pipeline_run(pipeline, module, true);
    seam_pipeline_free(pipeline);
}

static LLVMModuleRef simplified_clone(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMModuleRef clone = LLVMCloneModule(module);
    ir_values reads = shared_reads(clone);
    for (size_t i = 0; i < reads.count; i++) {
        LLVMValueRef index = ir_i32(context, (unsigned)i);
        LLVMSetMetadata(reads.items[i], index_kind(reads.items[i]),
                        LLVMMDNodeInContext(context, &index, 1));
    }
    ir_values_free(&reads);
    FOR_FUNCTIONS (function, clone) {
        ir_remove_attribute(function, "optnone");
        if (convergence_is_collective(function) && !LLVMIsDeclaration(function)) {
            ir_remove_attribute(function, "noinline");
            ir_add_attribute(function, "alwaysinline");
        }
    }
    simplify(clone);
    return clone;
}

/* Returns the original of a read in the clone, or NULL for a read that the passes made anew. */
static LLVMValueRef original_of(LLVMValueRef read, const ir_values *originals)
{
    LLVMValueRef node = LLVMGetMetadata(read, index_kind(read));
    if (!node)
        return NULL;
    LLVMValueRef index = NULL;
    LLVMGetMDNodeOperands(node, &index);
    return originals->items[LLVMConstIntGetZExtValue(index)];
}

static void make_volatile(LLVMValueRef read)
{
    if (LLVMIsALoadInst(read)) {
        LLVMSetVolatile(read, true);
        return;
    }
    CLP_ASSERT(LLVMIsAMemCpyInst(read) || LLVMIsAMemMoveInst(read));
    LLVMTypeRef flag = LLVMTypeOf(LLVMGetOperand(read, COPY_IS_VOLATILE));
    LLVMSetOperand(read, COPY_IS_VOLATILE, ir_int(flag, 1));
}

/* A load that the passes made anew stands for one of the reads that `function` reaches and that its
 * clone has lost. Which of them is not known, so they all become volatile. */
static void make_lost_reads_volatile(LLVMValueRef function, LLVMValueRef clone,
                                     const ir_values *originals)
{
    clp_map kept = {0};
    FOR_BODY (at, clone)
        if (is_shared_read(at) && original_of(at, originals))
            clp_map_put(&kept, original_of(at, originals), 0);
    ir_values reached = effects_reach(function);
    for (size_t i = 0; i < reached.count; i++)
        FOR_BODY (at, reached.items[i])
            if (is_shared_read(at) && !clp_map_get(&kept, at, NULL))
                make_volatile(at);
    ir_values_free(&reached);
    clp_map_free(&kept);
}

static void mend_function(LLVMValueRef function, LLVMValueRef clone, const ir_values *originals)
{
    ir_values held = held_loads_find(clone);
    bool has_new_load = false;
    for (size_t i = 0; i < held.count; i++) {
        LLVMValueRef original = original_of(held.items[i], originals);
        if (original)
            make_volatile(original);
        else
            has_new_load = true;
    }
    if (has_new_load)
        make_lost_reads_volatile(function, clone, originals);
    ir_values_free(&held);
}

void spirv_keep_loads_in_place(LLVMModuleRef module)
{
    ir_values originals = shared_reads(module);
    if (!originals.count)
        return;
    LLVMModuleRef simplified = simplified_clone(module);
    FOR_FUNCTIONS (clone, simplified) {
        LLVMValueRef function = LLVMGetNamedFunction(module, ir_name(clone));
        bool can_run = ir_is_kernel(clone) || LLVMGetFirstUse(clone);
        if (function && !LLVMIsDeclaration(clone) && can_run)
            mend_function(function, clone, &originals);
    }
    LLVMDisposeModule(simplified);
    ir_values_free(&originals);
}
