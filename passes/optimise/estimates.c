#include "optimise/estimates.h"

#include "ir/builtins.h"
#include "ir/map.h"

/* Those that Intel's CPU runtime 2026 computes in two ways. */
static bool is_estimate(LLVMValueRef at)
{
    clp_span name = builtin_called_by(at);
    return clp_span_is(name, "mad") || clp_span_is(name, "native_divide") ||
           clp_span_find(name, "_recip") || clp_span_find(name, "rsqrt");
}

/* Each work-item has private memory of its own. */
static bool starts_to_vary(LLVMValueRef at)
{
    clp_span name = builtin_called_by(at);
    if (clp_span_is(name, "get_global_id") || clp_span_is(name, "get_local_id"))
        return LLVMIsNull(LLVMGetOperand(at, 0));
    return LLVMIsAAllocaInst(at) || clp_span_find(name, "_linear_id");
}

static void add_varying(LLVMValueRef value, ir_values *varying, pointer_map *seen)
{
    if (map_get(seen, value, NULL))
        return;
    map_put(seen, value, 0);
    ir_push(varying, value);
}

bool estimates_uniforms(LLVMValueRef function)
{
    ir_values varying = {0};
    pointer_map seen = {0};
    FOR_BODY (at, function)
        if (starts_to_vary(at))
            add_varying(at, &varying, &seen);
    for (size_t i = 0; i < varying.count; i++)
        FOR_USES (use, varying.items[i])
            add_varying(LLVMGetUser(use), &varying, &seen);
    bool is_found = false;
    FOR_BODY (at, function)
        is_found |= is_estimate(at) && !map_get(&seen, at, NULL);
    ir_values_free(&varying);
    map_free(&seen);
    return is_found;
}
