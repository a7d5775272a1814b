#include "optimise/fusing.h"

#include "seam/maths.h"
#include "seam/passes.h"

#define PINNED_ATTRIBUTE "clpipe-pinned-products"
enum { LEFT, RIGHT, ADDEND }; /* operands of a sum or a product, and of llvm.fma */
enum { HALF_BITS = 16 };

bool fusing_is_sum(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMFAdd || opcode == LLVMFSub;
}

bool fusing_is_product(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value) == LLVMFMul;
}

bool fusing_is_pinned(LLVMValueRef function)
{
    return ir_text_attribute(function, PINNED_ATTRIBUTE).size > 0;
}

bool fusing_is_lone_term(LLVMValueRef product)
{
    CLP_ASSERT(fusing_is_product(product));
    FOR_USES (use, product) {
        LLVMValueRef sum = LLVMGetUser(use);
        if (!fusing_is_sum(sum) ||
            LLVMGetInstructionParent(sum) != LLVMGetInstructionParent(product))
            return false;
        if (fusing_is_product(LLVMGetOperand(sum, LEFT)) &&
            fusing_is_product(LLVMGetOperand(sum, RIGHT)))
            return false;
    }
    return true;
}

/* Where sums may be reordered, the optimiser does better with plain products. And not every GPU
 * has an instruction that fuses halves. */
static bool may_fuse(LLVMValueRef at)
{
    seam_maths allowed = seam_maths_of(at);
    return allowed.contraction && !allowed.rewrites && ir_scalar_bits(LLVMTypeOf(at)) > HALF_BITS;
}

/* The builder folds constants, so what it has made may be no instruction. */
static LLVMValueRef with_flags(LLVMValueRef made, seam_maths allowed)
{
    if (LLVMIsAInstruction(made))
        seam_allow_maths(made, &allowed);
    return made;
}

/* Replaces the sum, whose operand on that side is a product. The product may be left unused. */
static void fuse_operand(LLVMValueRef sum, unsigned side)
{
    LLVMValueRef product = LLVMGetOperand(sum, side);
    LLVMValueRef factor = LLVMGetOperand(product, LEFT);
    LLVMValueRef addend = LLVMGetOperand(sum, side == LEFT ? RIGHT : LEFT);
    seam_maths allowed = seam_maths_of(sum);
    LLVMBuilderRef b = ir_before(sum);
    if (LLVMGetInstructionOpcode(sum) == LLVMFSub) {
        if (side == LEFT)
            addend = with_flags(LLVMBuildFNeg(b, addend, ""), allowed);
        else
            factor = with_flags(LLVMBuildFNeg(b, factor, ""), allowed);
    }
    LLVMValueRef fused = ir_fma(b, factor, LLVMGetOperand(product, RIGHT), addend);
    ir_replace(sum, with_flags(fused, allowed));
}

/* Fuses into each sum the first of its products that `is_wanted` accepts. */
static void fuse_sums(LLVMValueRef function, bool (*is_wanted)(LLVMValueRef product))
{
    FOR_BODY_DELETING (at, function) {
        if (!fusing_is_sum(at) || !may_fuse(at))
            continue;
        for (unsigned side = LEFT; side <= RIGHT; side++) {
            LLVMValueRef product = LLVMGetOperand(at, side);
            if (!fusing_is_product(product) || !may_fuse(product) || !is_wanted(product))
                continue;
            fuse_operand(at, side);
            if (!LLVMGetFirstUse(product))
                ir_replace(product, NULL);
            break;
        }
    }
}

/* Clang keeps each variable in memory, so a product with a second use is also assigned to one. */
static bool is_only_an_operand(LLVMValueRef product)
{
    return !LLVMGetNextUse(LLVMGetFirstUse(product));
}

void pass_fuse_expressions(LLVMValueRef function)
{
    fuse_sums(function, is_only_an_operand);
}

/* The back end writes a product without `contract` as mul.rn, which ptxas does not fuse either. */
static void pin(LLVMValueRef at)
{
    seam_maths allowed = seam_maths_of(at);
    allowed.contraction = false;
    LLVMValueRef pinned = LLVMBuildBinOp(ir_before(at), LLVMGetInstructionOpcode(at),
                                         LLVMGetOperand(at, LEFT), LLVMGetOperand(at, RIGHT), "");
    ir_replace(at, with_flags(pinned, allowed));
}

static bool is_used_in_other_block(LLVMValueRef at)
{
    FOR_USES (use, at)
        if (LLVMGetInstructionParent(LLVMGetUser(use)) != LLVMGetInstructionParent(at))
            return true;
    return false;
}

/* Whether another product has the same factors, as one in each arm of a branch may. */
static bool has_twin(LLVMValueRef product)
{
    LLVMValueRef left = LLVMGetOperand(product, LEFT), right = LLVMGetOperand(product, RIGHT);
    LLVMValueRef variable = LLVMIsAConstant(left) ? right : left;
    if (LLVMIsAConstant(variable))
        return false;
    FOR_USES (use, variable) {
        LLVMValueRef other = LLVMGetUser(use);
        if (other == product || !fusing_is_product(other))
            continue;
        LLVMValueRef first = LLVMGetOperand(other, LEFT), second = LLVMGetOperand(other, RIGHT);
        if ((first == left && second == right) || (first == right && second == left))
            return true;
    }
    return false;
}

/* Pins the products that the driver may keep in another block than their sums, where it does not
 * always fuse them. It moves twins to one place. And our instcombine would move a product to its
 * user, or make one of a quotient. */
static void pin_those_far_from_users(LLVMValueRef function)
{
    ir_values far = {0};
    FOR_BODY (at, function) {
        bool may_be_product = fusing_is_product(at) || LLVMGetInstructionOpcode(at) == LLVMFDiv;
        if (may_be_product && may_fuse(at) && (is_used_in_other_block(at) || has_twin(at)))
            ir_push(&far, at);
    }
    for (size_t i = 0; i < far.count; i++)
        pin(far.items[i]);
    ir_values_free(&far);
}

/* The driver's back end turns fma(x, -1, y) into a difference, which may then get a product. LLVM's
 * optimiser does that only for a factor of 1. It puts a constant factor on the right. */
static void unfuse_negations(LLVMValueRef function)
{
    FOR_BODY_DELETING (at, function) {
        if (!ir_calls(at, "llvm.fma.") || !may_fuse(at) ||
            LLVMGetOperand(at, RIGHT) != LLVMConstReal(LLVMTypeOf(at), -1))
            continue;
        LLVMValueRef difference =
            LLVMBuildFSub(ir_before(at), LLVMGetOperand(at, ADDEND), LLVMGetOperand(at, LEFT), "");
        ir_replace(at, with_flags(difference, seam_maths_of(at)));
    }
}

static bool has_lone_term(LLVMValueRef function)
{
    FOR_BODY (at, function)
        if (fusing_is_product(at) && fusing_is_lone_term(at))
            return true;
    return false;
}

void pass_pin_products(LLVMValueRef function)
{
    /* These bring a product to its sum through memory, past a factor of 1, or out of a division by
     * a power of two, and they join equal products. */
    seam_run_passes(function, "early-cse<memssa>,dse");
    pin_those_far_from_users(function);
    seam_run_passes(function, "instcombine");
    unfuse_negations(function);
    /* A product that the driver moves out of a loop is not always fused. Nor is one that it
     * shares with an equal product on another path. */
    if (has_lone_term(function))
        seam_run_passes(function, "loop-mssa(loop-rotate,licm),gvn");
    fuse_sums(function, fusing_is_lone_term);
    FOR_BODY_DELETING (at, function)
        if (fusing_is_product(at) && may_fuse(at))
            pin(at);
    ir_set_text_attribute(function, PINNED_ATTRIBUTE, "true");
}
