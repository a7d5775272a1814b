/* A sampler is made by a call that takes a constant. An optimiser may merge two such calls into one
 * on a chosen number, which no driver has to understand. */
#include "legalise/legalise.h"

#define MAKE_SAMPLER "__translate_sampler_initializer"

/* The fields of the number: normalised coordinates in bit 0, then addressing, then the filter. */
enum { ADDRESSING = 0xe, LAST_ADDRESSING = 8, END_OF_FILTERS = 0x30 };

void legalise_keep_samplers_apart(LLVMModuleRef module)
{
    LLVMValueRef maker = LLVMGetNamedFunction(module, MAKE_SAMPLER);
    if (maker)
        ir_add_attribute(maker, "nomerge");
}

/* For IR that another optimiser has had: a choice among the samplers that the number can be. */
static LLVMValueRef choose_among_constants(LLVMValueRef call)
{
    LLVMValueRef number = LLVMGetOperand(call, 0), chosen = NULL;
    LLVMBuilderRef b = ir_before(call);
    for (unsigned bits = 0; bits < END_OF_FILTERS; bits++) {
        if ((bits & ADDRESSING) > LAST_ADDRESSING || !seam_may_equal(number, bits))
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
