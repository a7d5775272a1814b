/* A sampler is made by a call that takes a constant. An optimiser may merge two such calls into one
 * on a chosen number, which no driver has to understand. */
#include "base/map.h"
#include "legalise/legalise.h"

#define MAKE_SAMPLER "__translate_sampler_initializer"

/* The fields of the number: normalised coordinates in bit 0, then addressing, then the filter. */
enum { ADDRESSING = 0xe, LAST_ADDRESSING = 8, END_OF_FILTERS = 0x30 };

/* Follows selects and phis to their constants. Of any other value, only some bits may be known. */
static bool may_be(LLVMValueRef number, unsigned bits, clp_map *seen)
{
    if (LLVMIsAConstantInt(number))
        return seam_constant_bits(number, 0) == bits;
    if (LLVMIsUndef(number) || clp_map_get(seen, number, NULL))
        return false;
    if (!LLVMIsASelectInst(number) && !LLVMIsAPHINode(number))
        return seam_may_equal(number, bits);
    clp_map_put(seen, number, 0);
    for (int i = LLVMIsASelectInst(number) ? 1 : 0; i < LLVMGetNumOperands(number); i++)
        if (may_be(LLVMGetOperand(number, (unsigned)i), bits, seen))
            return true;
    return false;
}

static bool is_possible(LLVMValueRef number, unsigned bits)
{
    clp_map seen = {0};
    bool result = (bits & ADDRESSING) <= LAST_ADDRESSING && may_be(number, bits, &seen);
    clp_map_free(&seen);
    return result;
}

/* A choice among the samplers that the number can be. */
static LLVMValueRef choose_among_constants(LLVMValueRef call)
{
    LLVMValueRef number = LLVMGetOperand(call, 0), chosen = NULL;
    LLVMBuilderRef b = ir_before(call);
    for (unsigned bits = 0; bits < END_OF_FILTERS; bits++) {
        if (!is_possible(number, bits))
            continue;
        LLVMValueRef constant = ir_int(LLVMTypeOf(number), bits), made = LLVMInstructionClone(call);
        LLVMSetOperand(made, 0, constant);
        LLVMInsertIntoBuilder(b, made);
        chosen = chosen ? LLVMBuildSelect(b, LLVMBuildICmp(b, LLVMIntEQ, number, constant, ""),
                                          made, chosen, "")
                        : made;
    }
    return chosen;
}

bool legalise_samplers(LLVMModuleRef module, clp_buf *error)
{
    LLVMValueRef maker = LLVMGetNamedFunction(module, MAKE_SAMPLER);
    if (!maker || LLVMCountParams(maker) != 1 || !ir_int_bits(LLVMTypeOf(LLVMGetParam(maker, 0))))
        return true;
    ir_values calls = ir_calls_of(maker);
    bool ok = true;
    for (size_t i = 0; ok && i < calls.count; i++) {
        if (LLVMIsConstant(LLVMGetOperand(calls.items[i], 0)))
            continue;
        LLVMValueRef chosen = choose_among_constants(calls.items[i]);
        if (chosen)
            ir_replace(calls.items[i], chosen);
        else
            ok = ir_fail(error, "the number is no sampler's", calls.items[i]);
    }
    ir_values_free(&calls);
    return ok;
}
