/* Replaces mul24 and mad24 with the arithmetic that the driver does for them. OpenCL defines them
 * only for factors that fit in 24 bits, but programs pass others, and keep what they get:
 *
 *   PoCL, and Intel's CPU runtime if unsigned:   mad24(a, b, c)  =>  a * b + c
 *   Intel's CPU runtime if signed:               mad24(a, b, c)  =>  cut(a) * cut(b) + c
 *
 * A cut keeps the low 24 bits, and extends their sign. */
#include "ir/builtins.h"
#include "ir/index_uses.h"
#include "seam/loops.h"
#include "targets/cpu/cpu.h"

#define SCALAR_MUL24 "_Z5mul24ii"

enum { FIRST_FACTOR, SECOND_FACTOR, ADDEND };

static LLVMValueRef build_shifts(LLVMBuilderRef b, LLVMValueRef factor)
{
    LLVMTypeRef type = LLVMTypeOf(factor);
    LLVMValueRef count = ir_int(type, ir_int_bits(type) - CUT_BITS);
    return LLVMBuildAShr(b, LLVMBuildShl(b, factor, count, ""), count, "");
}

/* Vectors seldom make addresses, so they get their shifts at once. */
static LLVMValueRef build_cut(LLVMBuilderRef b, LLVMValueRef factor)
{
    LLVMTypeRef type = LLVMTypeOf(factor);
    if (LLVMIsAConstant(factor) || ir_is_vector(type))
        return build_shifts(b, factor);
    LLVMValueRef args[] = {factor, ir_int(type, 1)};
    LLVMValueRef cut = builtin_call_pure_as(b, "mul24", args, CLP_COUNT(args), true);
    ir_add_attribute(ir_callee(cut), "speculatable");
    ir_remove_attribute(ir_callee(cut), "convergent");
    return cut;
}

LLVMValueRef cut_factor(LLVMValueRef instruction)
{
    LLVMValueRef callee = ir_callee(instruction);
    if (!callee || !LLVMIsDeclaration(callee) || !clp_equal(ir_name(callee), SCALAR_MUL24))
        return NULL;
    bool is_cut = LLVMGetOperand(instruction, SECOND_FACTOR) == ir_int(LLVMTypeOf(instruction), 1);
    return is_cut ? LLVMGetOperand(instruction, FIRST_FACTOR) : NULL;
}

static bool has_signed_factors(LLVMValueRef call)
{
    builtin_signature signature;
    return builtin_parse(ir_name(ir_callee(call)), &signature) &&
           clp_equal(signature.params[FIRST_FACTOR].scalar, "i");
}

static void expand_product(LLVMValueRef call, bool cuts_signed_factors)
{
    bool is_signed = has_signed_factors(call);
    bool may_wrap = !is_signed || !ir_is_only_signed_index(call);
    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef x = LLVMGetOperand(call, FIRST_FACTOR), y = LLVMGetOperand(call, SECOND_FACTOR);
    if (is_signed && cuts_signed_factors) {
        x = build_cut(b, x);
        y = build_cut(b, y);
    }
    LLVMValueRef result = may_wrap ? LLVMBuildMul(b, x, y, "") : LLVMBuildNSWMul(b, x, y, "");
    if (ir_input_count(call) > ADDEND) {
        LLVMValueRef addend = LLVMGetOperand(call, ADDEND);
        result =
            may_wrap ? LLVMBuildAdd(b, result, addend, "") : LLVMBuildNSWAdd(b, result, addend, "");
    }
    ir_replace(call, result);
}

static void expand_products(LLVMModuleRef module, bool cuts_signed_factors)
{
    ir_values all = {0};
    FOR_FUNCTIONS (function, module) {
        ir_values calls = LLVMIsDeclaration(function) ? ir_calls_of(function) : (ir_values){0};
        for (size_t i = 0; i < calls.count && ir_is_24_bit_product(calls.items[i]); i++)
            ir_push(&all, calls.items[i]);
        ir_values_free(&calls);
    }
    if (all.count) /* the uses of an index show only once it is out of its variable */
        ir_run_passes(module, "function(sroa)");
    for (size_t i = 0; i < all.count; i++)
        expand_product(all.items[i], cuts_signed_factors);
    ir_values_free(&all);
}

void pass_expand_full_products(LLVMModuleRef module)
{
    expand_products(module, false);
}

void pass_expand_cut_products(LLVMModuleRef module)
{
    expand_products(module, true);
}

void drop_needless_cuts(LLVMValueRef function)
{
    if (!LLVMGetNamedFunction(LLVMGetGlobalParent(function), SCALAR_MUL24))
        return;
    seam_loop_tree *tree = NULL;
    FOR_BODY_DELETING (at, function) {
        LLVMValueRef factor = cut_factor(at);
        if (!factor)
            continue;
        if (!tree)
            tree = seam_loop_tree_new(function);
        if (seam_signed_bits(tree, factor) <= CUT_BITS)
            ir_replace(at, factor);
    }
    seam_loop_tree_free(tree);
}

void pass_settle_cuts(LLVMValueRef function)
{
    drop_needless_cuts(function);
    FOR_BODY_DELETING (at, function)
        if (cut_factor(at))
            ir_replace(at, build_shifts(ir_before(at), cut_factor(at)));
}
