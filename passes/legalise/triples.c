/* Intel's CPU runtime 2026 garbles a vector of three that crosses a call. Its optimiser also makes
 * such calls, by passing what a function loads in place of a pointer. It inlines every function
 * that it may, so none of these must forbid that. */
#include "legalise/legalise.h"

#include "base/map.h"

static bool is_triple(LLVMTypeRef type)
{
    return ir_is_vector(type) && ir_lanes(type) == 3;
}

static bool takes(LLVMValueRef function, bool (*is_wanted)(LLVMTypeRef))
{
    for (LLVMValueRef param = LLVMGetFirstParam(function); param; param = LLVMGetNextParam(param))
        if (is_wanted(LLVMTypeOf(param)))
            return true;
    return false;
}

static bool loads_triples(LLVMValueRef function)
{
    FOR_BODY (instruction, function)
        if (LLVMIsALoadInst(instruction) && is_triple(LLVMTypeOf(instruction)))
            return true;
    return false;
}

static void let_inline(LLVMValueRef function)
{
    if (!ir_has_attribute(function, "optnone"))
        ir_remove_attribute(function, "noinline");
}

/* A caller that hands its own pointer on has the load too, once the function is inlined. */
static void let_readers_inline(LLVMModuleRef module)
{
    ir_values pending = {0};
    clp_map seen = {0};
    FOR_FUNCTIONS (function, module)
        if (loads_triples(function))
            ir_push(&pending, function);
    while (pending.count) {
        LLVMValueRef function = pending.items[--pending.count];
        if (clp_map_get(&seen, function, NULL) || !takes(function, ir_is_pointer))
            continue;
        clp_map_put(&seen, function, 0);
        let_inline(function);
        FOR_USES (use, function)
            if (LLVMIsACallInst(LLVMGetUser(use)))
                ir_push(&pending, ir_function_of(LLVMGetUser(use)));
    }
    ir_values_free(&pending);
    clp_map_free(&seen);
}

void legalise_triples(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
        if (is_triple(result) || takes(function, is_triple))
            let_inline(function);
    }
    let_readers_inline(module);
}
