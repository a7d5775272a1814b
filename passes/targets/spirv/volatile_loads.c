/* Makes volatile the loads that PoCL 7.1 would otherwise repeat too late: see held_loads.h.
 *
 * PoCL inlines and simplifies a kernel first, whatever our level was. So the loads are sought in a
 * copy that has had the same done to it, where each carries the number of its original. */
#include "base/map.h"
#include "optimise/convergence.h"
#include "optimise/effects.h"
#include "targets/spirv/held_loads.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>

#define NUMBER "clpipe.read"

static const char LIKE_POCL[] =
    "always-inline,function(sroa),cgscc(inline),"
    "function(sroa,loop(loop-rotate),instcombine,simplifycfg,reassociate)";

/* A load or a copy from global or local memory. */
static bool is_shared_read(LLVMValueRef at)
{
    bool is_copy = LLVMIsAMemCpyInst(at) || LLVMIsAMemMoveInst(at);
    if (!is_copy && !LLVMIsALoadInst(at))
        return false;
    unsigned space = ir_space(LLVMGetOperand(at, is_copy ? 1 : 0));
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

static unsigned number_kind(LLVMValueRef at)
{
    return LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(at)), NUMBER, sizeof NUMBER - 1);
}

/* The seam's pipeline, unlike ir_run_passes, takes instcombine with every LLVM. */
static void simplify(LLVMModuleRef module)
{
    clp_buf error = {0};
    seam_pipeline *pipeline = seam_pipeline_new(&(seam_pipeline_options){0});
    if (!seam_pipeline_parse(pipeline, LIKE_POCL, ir_writer(&error)))
        abort(); /* the names are our own constants */
    seam_pipeline_run(pipeline, module, true);
    seam_pipeline_free(pipeline);
}

static LLVMModuleRef simplified_copy(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMModuleRef copy = LLVMCloneModule(module);
    ir_values reads = shared_reads(copy);
    for (size_t i = 0; i < reads.count; i++) {
        LLVMValueRef number = ir_i32(context, (unsigned)i);
        LLVMSetMetadata(reads.items[i], number_kind(reads.items[i]),
                        LLVMMDNodeInContext(context, &number, 1));
    }
    ir_values_free(&reads);
    FOR_FUNCTIONS (function, copy) {
        ir_remove_attribute(function, "optnone");
        if (convergence_is_collective(function) && !LLVMIsDeclaration(function)) {
            ir_remove_attribute(function, "noinline");
            ir_add_attribute(function, "alwaysinline");
        }
    }
    simplify(copy);
    return copy;
}

/* NULL for a read that the passes have made anew. */
static LLVMValueRef original_of(LLVMValueRef read, const ir_values *originals)
{
    LLVMValueRef node = LLVMGetMetadata(read, number_kind(read)), number = NULL;
    if (!node)
        return NULL;
    LLVMGetMDNodeOperands(node, &number);
    return originals->items[LLVMConstIntGetZExtValue(number)];
}

static void make_volatile(LLVMValueRef read)
{
    if (LLVMIsALoadInst(read))
        LLVMSetVolatile(read, true);
    else
        LLVMSetOperand(read, 3, ir_int(LLVMTypeOf(LLVMGetOperand(read, 3)), 1));
}

/* A new load stands for one of the reads that `function` reaches and that its copy has lost. */
static void make_lost_reads_volatile(LLVMValueRef function, LLVMValueRef copy,
                                     const ir_values *originals)
{
    clp_map kept = {0};
    FOR_BODY (at, copy)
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

static void mend_function(LLVMValueRef function, LLVMValueRef copy, const ir_values *originals)
{
    ir_values held = held_loads_find(copy);
    bool has_new_load = false;
    for (size_t i = 0; i < held.count; i++) {
        LLVMValueRef original = original_of(held.items[i], originals);
        if (original)
            make_volatile(original);
        else
            has_new_load = true;
    }
    if (has_new_load)
        make_lost_reads_volatile(function, copy, originals);
    ir_values_free(&held);
}

void spirv_keep_loads_in_place(LLVMModuleRef module)
{
    ir_values originals = shared_reads(module);
    if (!originals.count)
        return;
    LLVMModuleRef simplified = simplified_copy(module);
    FOR_FUNCTIONS (copy, simplified) {
        LLVMValueRef function = LLVMGetNamedFunction(module, ir_name(copy));
        if (function && !LLVMIsDeclaration(copy) && (ir_is_kernel(copy) || LLVMGetFirstUse(copy)))
            mend_function(function, copy, &originals);
    }
    LLVMDisposeModule(simplified);
    ir_values_free(&originals);
}
