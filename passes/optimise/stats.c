#include "optimise/stats.h"

#include "base/map.h"
#include "ir/builtins.h"
#include "optimise/loop_hints.h"

typedef struct {
    kernel_stats stats;
    LLVMTargetDataRef layout;
    clp_map seen;
} counter;

static bool is_access(LLVMValueRef at)
{
    static const char *const builtins[] = {"vload", "vstore", "atom", "read_image", "write_image"};
    for (size_t i = 0; ir_callee(at) && i < CLP_COUNT(builtins); i++)
        if (clp_span_starts(builtin_base_name(ir_name(ir_callee(at))), builtins[i]))
            return true;
    return LLVMIsALoadInst(at) || LLVMIsAStoreInst(at) || LLVMIsAMemIntrinsic(at) ||
           LLVMIsAAtomicRMWInst(at) || LLVMIsAAtomicCmpXchgInst(at);
}

static void count_loop(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    (void)tree, (void)loop;
    ((counter *)user)->stats.counts[STAT_LOOPS]++;
}

static void visit_operands(counter *c, LLVMValueRef user);

/* Counts a function or a local variable, once. */
static void visit(counter *c, LLVMValueRef value)
{
    uint64_t *counts = c->stats.counts;
    if (!value || !LLVMIsAConstant(value) || clp_map_get(&c->seen, value, NULL))
        return;
    clp_map_put(&c->seen, value, 0);
    if (LLVMIsAConstantExpr(value))
        visit_operands(c, value);
    if (LLVMIsAGlobalVariable(value) && ir_space(value) == IR_LOCAL)
        counts[STAT_LOCAL_BYTES] += LLVMABISizeOfType(c->layout, LLVMGlobalGetValueType(value));
    if (!LLVMIsAFunction(value))
        return;
    counts[STAT_INSTRUCTIONS] += ir_function_size(value);
    loop_visit_function(value, count_loop, c);
    FOR_BODY (at, value) {
        counts[STAT_ACCESSES] += is_access(at);
        if (LLVMIsAAllocaInst(at))
            counts[STAT_PRIVATE_BYTES] += LLVMABISizeOfType(c->layout, LLVMGetAllocatedType(at));
        visit_operands(c, at);
    }
}

static void visit_operands(counter *c, LLVMValueRef user)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        visit(c, LLVMGetOperand(user, (unsigned)i));
}

kernel_stats stats_of(LLVMValueRef kernel)
{
    counter c = {.layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel))};
    visit(&c, kernel);
    clp_map_free(&c.seen);
    return c.stats;
}
