/* Inlines as NVIDIA's own compiler does: every call, until its caller is very large.
 *
 * LLVM's inliner weighs a callee against the few instructions of a CPU's call. On a GPU a call
 * costs far more. The arrays that it is passed must live in memory, where they could have been
 * registers, and every value that lives across it takes a register from the callee. So before the
 * inliner runs on a function, this marks its calls as ones that must be inlined, those of the
 * smallest callees first, while the function stays within the target's budget. The rest are left to
 * LLVM's own judgement. */
#include "base/map.h"
#include "optimise/growth.h"

#include <stdlib.h>

typedef struct {
    LLVMValueRef call;
    size_t growth;   /* the instructions that inlining it adds to the program */
    size_t position; /* among the function's calls, so that equal ones keep their order */
} call_site;

typedef struct {
    call_site *items;
    size_t count, capacity;
} call_sites;

static bool may_inline(LLVMValueRef call)
{
    LLVMValueRef callee = ir_callee(call);
    if (!callee || LLVMIsDeclaration(callee) || callee == ir_function_of(call))
        return false;
    return !ir_has_attribute(callee, "noinline") && !ir_has_attribute(call, "noinline");
}

/* `sizes` has the callees that were counted before. */
static size_t growth_by(LLVMValueRef callee, clp_map *sizes)
{
    bool goes_once_inlined = ir_is_internal(callee) && !LLVMGetNextUse(LLVMGetFirstUse(callee));
    if (goes_once_inlined)
        return 0;
    size_t size;
    if (!clp_map_get(sizes, callee, &size)) {
        size = ir_function_size(callee);
        clp_map_put(sizes, callee, size);
    }
    return size;
}

static call_sites sites_in(LLVMValueRef caller)
{
    call_sites sites = {0};
    clp_map sizes = {0};
    FOR_BODY (call, caller) {
        if (!may_inline(call))
            continue;
        clp_reserve(&sites.items, &sites.capacity, sites.count + 1, sizeof(call_site));
        sites.items[sites.count] =
            (call_site){call, growth_by(ir_callee(call), &sizes), sites.count};
        sites.count++;
    }
    clp_map_free(&sizes);
    return sites;
}

static int by_growth(const void *first, const void *second)
{
    const call_site *a = first, *b = second;
    if (a->growth != b->growth)
        return a->growth < b->growth ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

static void mark_calls(LLVMValueRef caller, size_t budget)
{
    call_sites sites = sites_in(caller);
    if (!sites.count)
        return;
    qsort(sites.items, sites.count, sizeof(call_site), by_growth);
    size_t size = ir_function_size(caller);
    for (size_t i = 0; i < sites.count; i++) {
        const call_site *site = &sites.items[i];
        size += site->growth;
        if (site->growth && size > budget)
            break;
        ir_add_attribute(site->call, "alwaysinline");
    }
    free(sites.items);
}

void inline_budget_apply(const limits *limits, size_t budget, const seam_pass *pass)
{
    if (!budget || limits->inline_threshold != NO_LIMIT || !clp_equal(pass->name, "inline"))
        return;
    for (size_t i = 0; seam_pass_cycle_function(pass, i); i++) {
        LLVMValueRef caller = seam_pass_cycle_function(pass, i);
        if (!ir_has_attribute(caller, "optnone") && !ir_has_attribute(caller, "optsize"))
            mark_calls(caller, budget);
    }
}
