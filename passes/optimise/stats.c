#include "optimise/stats.h"

#include "base/map.h"
#include "ir/builtins.h"
#include "optimise/loop_hints.h"

typedef struct {
    kernel_stats stats;
    LLVMTargetDataRef layout;
    clp_map seen; /* the constants that have been visited, functions and variables among them */
} counter;

static bool is_access(LLVMValueRef at)
{
    static const char *const builtins[] = {"vload", "vstore", "atom", "read_image", "write_image"};
    LLVMValueRef callee = ir_callee(at);
    if (callee &&
        clp_span_starts_any(builtin_base_name(ir_name(callee)), builtins, CLP_COUNT(builtins)))
        return true;
    return LLVMIsALoadInst(at) || LLVMIsAStoreInst(at) || LLVMIsAMemIntrinsic(at) ||
           LLVMIsAAtomicRMWInst(at) || LLVMIsAAtomicCmpXchgInst(at);
}

static void count_loop(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    counter *c = user;
    (void)tree, (void)loop;
    c->stats.counts[STAT_LOOPS]++;
}

static void visit_operands(counter *c, LLVMValueRef user);

static void count_function(counter *c, LLVMValueRef function)
{
    uint64_t *counts = c->stats.counts;
    counts[STAT_INSTRUCTIONS] += ir_function_size(function);
    loop_visit_function(function, count_loop, c);
    FOR_BODY (at, function) {
        if (is_access(at))
            counts[STAT_ACCESSES]++;
        if (LLVMIsAAllocaInst(at))
            counts[STAT_PRIVATE_BYTES] += LLVMABISizeOfType(c->layout, LLVMGetAllocatedType(at));
        visit_operands(c, at);
    }
}

/* Counts the function or the local variable that an operand is or leads to, the first time. */
static void visit(counter *c, LLVMValueRef value)
{
    if (!value || !LLVMIsAConstant(value) || clp_map_get(&c->seen, value, NULL))
        return;
    clp_map_put(&c->seen, value, 0);
    if (LLVMIsAConstantExpr(value))
        visit_operands(c, value);
    else if (LLVMIsAFunction(value))
        count_function(c, value);
    else if (LLVMIsAGlobalVariable(value) && ir_space(value) == IR_LOCAL)
        c->stats.counts[STAT_LOCAL_BYTES] +=
            LLVMABISizeOfType(c->layout, LLVMGlobalGetValueType(value));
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
