/* Calls of the work-item functions, where they trouble the translator or a driver. */
#include "base/map.h"
#include "optimise/convergence.h"
#include "targets/spirv/spirv.h"

/* Kernels times calls. At this many the walk takes a few milliseconds. */
enum { MOST_STEPS = 250000 };

static bool is_work_item_function(LLVMValueRef function)
{
    clp_span base = builtin_base_name(ir_name(function));
    return LLVMIsDeclaration(function) && LLVMCountParams(function) <= 1 &&
           (clp_span_starts(base, "get_global_") || clp_span_starts(base, "get_local_") ||
            clp_span_starts(base, "get_enqueued_") || clp_span_starts(base, "get_num_") ||
            clp_span_starts(base, "get_sub_group_") || clp_span_is(base, "get_group_id") ||
            clp_span_is(base, "get_work_dim"));
}

/* A function that does `call` with its own parameters. */
static LLVMValueRef make_helper(LLVMValueRef call)
{
    LLVMModuleRef module = ir_module_of(call);
    LLVMValueRef helper =
        LLVMAddFunction(module, "clpipe.work_item", LLVMGetCalledFunctionType(call));
    LLVMSetLinkage(helper, LLVMInternalLinkage);
    LLVMSetFunctionCallConv(helper, LLVMSPIRFUNCCallConv);
    seam_copy_function_attributes(helper, ir_callee(call));
    ir_add_attribute(helper, "alwaysinline");
    LLVMBuilderRef b =
        ir_at_end(LLVMAppendBasicBlockInContext(LLVMGetModuleContext(module), helper, ""));
    LLVMValueRef dimension = LLVMGetFirstParam(helper);
    LLVMValueRef result = LLVMBuildCall2(b, LLVMGetCalledFunctionType(call), ir_callee(call),
                                         &dimension, dimension != NULL, "");
    LLVMSetInstructionCallConv(result, LLVMSPIRFUNCCallConv);
    LLVMBuildRet(b, result);
    return helper;
}

static void route_through_helper(LLVMValueRef function)
{
    ir_values calls = ir_calls_of(function);
    LLVMValueRef helper = calls.count > 1 ? make_helper(calls.items[0]) : NULL;
    for (size_t i = 0; helper && i < calls.count; i++)
        LLVMSetOperand(calls.items[i], LLVMGetNumArgOperands(calls.items[i]), helper);
    ir_values_free(&calls);
}

/* For each kernel, the translator (15 to 19) walks every use of a work-item function in the whole
 * module, which makes its time grow with the square of the kernels. Where that would show, each
 * such function is called from one small helper, which drivers inline. */
void spirv_gather_work_items(LLVMModuleRef module)
{
    uint64_t kernels = 0, calls = 0;
    FOR_FUNCTIONS (function, module) {
        kernels += ir_is_kernel(function);
        if (is_work_item_function(function))
            FOR_USES (use, function)
                calls++;
    }
    FOR_FUNCTIONS (function, module)
        if (kernels * calls > MOST_STEPS && is_work_item_function(function))
            route_through_helper(function);
}

/* PoCL 6.0 must inline each function that asks for its work-item or meets others, and aborts the
 * process where DontInline stops that. */
void spirv_let_work_items_inline(LLVMModuleRef module)
{
    ir_values pending = {0};
    clp_map seen = {0};
    FOR_FUNCTIONS (function, module)
        if (is_work_item_function(function) || convergence_is_collective(function))
            ir_push(&pending, function);
    while (pending.count) {
        LLVMValueRef function = pending.items[--pending.count];
        if (clp_map_get(&seen, function, NULL) || !LLVMGetFirstUse(function))
            continue;
        clp_map_put(&seen, function, 0);
        ir_remove_attribute(function, "optnone");
        ir_remove_attribute(function, "noinline");
        FOR_USES (use, function)
            if (LLVMIsACallInst(LLVMGetUser(use)))
                ir_push(&pending, ir_function_of(LLVMGetUser(use)));
    }
    ir_values_free(&pending);
    clp_map_free(&seen);
}
