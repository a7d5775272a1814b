/* Intel's CPU runtime 2026 vectorises `for (i = 0; i <= last; i++)` wrongly: it runs on to a whole
 * number of vectors, and so writes past the buffer. That happens wherever `i` might wrap round. It
 * happens to a size_t even when the driver compiles the source, and to an int in SPIR-V before 1.4,
 * which cannot say that the int does not wrap.
 *
 * Intel's vectoriser does not see through the builtin max, so the loop's test changes:
 *
 *   before:  go on while i <= last
 *   after:   go on while max(i, last) == last
 *
 * The counter's start and step are not examined, since the driver may come to know more of them
 * than we do, by inlining or from late constants. */
#include "ir/builtins.h"
#include "legalise/legalise.h"
#include "optimise/convergence.h"
#include "optimise/loop_hints.h"

/* The operands of a comparison. */
enum { LEFT, RIGHT };

/* How to compare with max: `a <= b` is `max(a, b) == b`, and `a > b` is `max(a, b) != b`. */
typedef struct {
    LLVMIntPredicate predicate;
    bool is_signed;
    bool holds_if_equal;
    unsigned greater; /* the operand that is the maximum when the test gives `holds_if_equal` */
} ordering;

static const ordering ORDERINGS[] = {
    {LLVMIntSLE, .is_signed = true, .holds_if_equal = true, .greater = RIGHT},
    {LLVMIntSGT, .is_signed = true, .holds_if_equal = false, .greater = RIGHT},
    {LLVMIntSGE, .is_signed = true, .holds_if_equal = true, .greater = LEFT},
    {LLVMIntSLT, .is_signed = true, .holds_if_equal = false, .greater = LEFT},
    {LLVMIntULE, .is_signed = false, .holds_if_equal = true, .greater = RIGHT},
    {LLVMIntUGT, .is_signed = false, .holds_if_equal = false, .greater = RIGHT},
    {LLVMIntUGE, .is_signed = false, .holds_if_equal = true, .greater = LEFT},
    {LLVMIntULT, .is_signed = false, .holds_if_equal = false, .greater = LEFT},
};

/* The row for a test that orders two integers, or NULL. A test against a constant needs no mend,
 * because the driver turns `i <= 7` into `i < 8` itself. */
static const ordering *ordering_of(LLVMValueRef test)
{
    if (!LLVMIsAICmpInst(test))
        return NULL;
    LLVMValueRef left = LLVMGetOperand(test, LEFT), right = LLVMGetOperand(test, RIGHT);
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
    LLVMValueRef operands[] = {LLVMGetOperand(test, LEFT), LLVMGetOperand(test, RIGHT)};
    LLVMValueRef maximum = builtin_call_pure_as(b, "max", operands, 2, order->is_signed);
    LLVMIntPredicate predicate = order->holds_if_equal ? LLVMIntEQ : LLVMIntNE;
    ir_replace(test, LLVMBuildICmp(b, predicate, maximum, operands[order->greater], ""));
}

/* LLVM writes !x as `xor x, true`. */
static bool is_negation(LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMXor &&
           LLVMGetOperand(value, 1) == ir_int(LLVMTypeOf(value), 1);
}

/* The loop goes on while `condition` has the value `goes_on`. Its bound is inclusive, and needs the
 * mend, if it goes on when the compared values are equal. */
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
    /* Intel does not vectorise a loop with a barrier, and can get such a loop wrong with max. */
    if (convergence_loop_is_collective(loop))
        return;
    for (size_t i = 0; seam_loop_block(loop, i); i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(seam_loop_block(loop, i));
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
