#include "optimise/estimates.h"

#include "ir/builtins.h"
#include "ir/worklist.h"

/* Whether the instruction calls one of the builtins that Intel's CPU runtime 2026 computes in two
 * ways. */
static bool is_estimate(LLVMValueRef at)
{
    clp_span name = builtin_called_by(at);
    return clp_span_is(name, "mad") || clp_span_is(name, "native_divide") ||
           clp_span_find(name, "_recip") || clp_span_find(name, "rsqrt");
}

/* Whether the result differs between neighbouring work-items, whatever the operands are: an id in
 * dimension 0, a linear id, or private memory, of which each work-item has its own. */
static bool starts_to_vary(LLVMValueRef at)
{
    clp_span name = builtin_called_by(at);
    if (clp_span_is(name, "get_global_id") || clp_span_is(name, "get_local_id"))
        return LLVMIsNull(LLVMGetOperand(at, 0));
    return LLVMIsAAllocaInst(at) || clp_span_find(name, "_linear_id");
}

bool estimates_uniforms(LLVMValueRef function)
{
    worklist varying = {0};
    FOR_BODY (at, function)
        if (starts_to_vary(at))
            worklist_add(&varying, at);
    /* Whatever uses a varying value varies too. */
    for (size_t i = 0; i < varying.all.count; i++)
        FOR_USES (use, varying.all.items[i])
            worklist_add(&varying, LLVMGetUser(use));
    bool is_found = false;
    FOR_BODY (at, function)
        is_found |= is_estimate(at) && !worklist_has(&varying, at);
    worklist_free(&varying);
    return is_found;
}
