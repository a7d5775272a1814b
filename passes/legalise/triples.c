/* Intel's CPU runtime 2026 garbles a *triple*, a vector of three lanes, that is passed to a
 * function or returned from one. It inlines every function that it may, which avoids the fault. So
 * this step removes `noinline` from the functions that pass triples.
 *
 * That runtime's optimiser also makes such functions itself: where a function loads through a
 * pointer parameter, it passes the loaded value instead. So a function that takes a pointer and
 * loads a triple loses `noinline` too. */
#include "legalise/legalise.h"

#include "base/map.h"

static bool is_triple(LLVMTypeRef type)
{
    return ir_is_vector(type) && ir_lanes(type) == 3;
}

/* Whether the function has a parameter whose type `is_wanted` accepts. */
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

/* LLVM requires noinline wherever there is optnone. */
static void let_inline(LLVMValueRef function)
{
    if (!ir_has_attribute(function, "optnone"))
        ir_remove_attribute(function, "noinline");
}

/* Once a function that loads a triple is inlined, its caller has the load, and may have handed on a
 * pointer parameter of its own. So this goes on up through the callers that take pointers. */
static void let_readers_inline(LLVMModuleRef module)
{
    ir_values pending = {0};
    clp_map seen = {0};
    FOR_FUNCTIONS (function, module)
        if (loads_triples(function))
            ir_push(&pending, function);
    while (pending.count) {
        pending.count--;
        LLVMValueRef function = pending.items[pending.count];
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
    FOR_FUNCTIONS (function, module)
        if (is_triple(ir_result_type(function)) || takes(function, is_triple))
            let_inline(function);
    let_readers_inline(module);
}
