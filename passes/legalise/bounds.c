/* Intel's CPU runtime 2026 runs `for (i = 0; i <= last; i++)` on to a whole number of vectors, and
 * so writes past the buffer. That happens wherever `i` might wrap round: to a size_t from source
 * too, and to an int in SPIR-V before 1.4, which cannot say that it does not wrap.
 *
 * So such a loop goes on while `max(i, last) == last`. Intel's vectoriser does not see through the
 * builtin. The counter's start and step are not examined, since the driver may come to know more of
 * them than we do, by inlining or from late constants. */
#include "ir/builtins.h"
#include "legalise/legalise.h"
#include "optimise/convergence.h"
#include "optimise/loop_hints.h"

typedef struct {
    LLVMIntPredicate predicate;
    bool is_signed;
    bool holds_if_equal;
    unsigned greater; /* the operand that is the maximum when the test gives `holds_if_equal` */
} ordering;

static const ordering ORDERINGS[] = {
    {LLVMIntSLE, true, true, 1},  {LLVMIntSGT, true, false, 1},  {LLVMIntSGE, true, true, 0},
    {LLVMIntSLT, true, false, 0}, {LLVMIntULE, false, true, 1},  {LLVMIntUGT, false, false, 1},
    {LLVMIntUGE, false, true, 0}, {LLVMIntULT, false, false, 0},
};

/* NULL unless `test` orders two integers. With a constant, the driver makes the test strict. */
static const ordering *ordering_of(LLVMValueRef test)
{
    if (!LLVMIsAICmpInst(test))
        return NULL;
    LLVMValueRef left = LLVMGetOperand(test, 0), right = LLVMGetOperand(test, 1);
    if (ir_int_bits(LLVMTypeOf(left)) < 8 || LLVMIsConstant(left) || LLVMIsConstant(right))
        return NULL;
    for (size_t i = 0; i < CLP_COUNT(ORDERINGS); i++)
        if (ORDERINGS[i].predicate == LLVMGetICmpPredicate(test))
            return &ORDERINGS[i];
    return NULL;
}

static void test_with_max(LLVMValueRef test, const ordering *order)
{
    LLVMBuilderRef b = ir_before(test);
    LLVMValueRef operands[] = {LLVMGetOperand(test, 0), LLVMGetOperand(test, 1)};
    LLVMValueRef maximum = builtin_call_pure_as(b, "max", operands, 2, order->is_signed);
    LLVMIntPredicate predicate = order->holds_if_equal ? LLVMIntEQ : LLVMIntNE;
    ir_replace(test, LLVMBuildICmp(b, predicate, maximum, operands[order->greater], ""));
}

static bool is_negation(LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMXor &&
           LLVMGetOperand(value, 1) == ir_int(LLVMTypeOf(value), 1);
}

/* The loop goes on while `condition` has the value `goes_on`. */
static void rewrite_condition(LLVMValueRef condition, bool goes_on)
{
    while (is_negation(condition)) {
        condition = LLVMGetOperand(condition, 0);
        goes_on = !goes_on;
    }
    const ordering *order = ordering_of(condition);
    if (order && order->holds_if_equal == goes_on)
        test_with_max(condition, order);
}

static void rewrite_exits(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    (void)user;
    (void)tree;
    /* Intel does not vectorise a loop with a barrier, and can get one wrong that calls max. */
    if (convergence_loop_is_collective(loop))
        return;
    LLVMBasicBlockRef block;
    for (size_t i = 0; (block = seam_loop_block(loop, i)); i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
            continue;
        bool stays_if_true = seam_loop_contains(loop, LLVMGetSuccessor(branch, 0));
        bool stays_if_false = seam_loop_contains(loop, LLVMGetSuccessor(branch, 1));
        if (stays_if_true != stays_if_false)
            rewrite_condition(LLVMGetCondition(branch), stays_if_true);
    }
}

void legalise_bounds(LLVMValueRef function)
{
    loop_visit_function(function, rewrite_exits, NULL);
}
