/* Two passes over the calls of the work-item functions, such as get_global_id. One keeps the
 * translator fast on a module with many kernels, and the other keeps PoCL from aborting. */
#include "ir/worklist.h"
#include "optimise/convergence.h"
#include "targets/spirv/spirv.h"

/* The steps of the translator's walk, which are kernels times calls. At this many the walk takes a
 * few milliseconds. */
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

/* Makes a function that calls what `call` does, and passes on its own parameter if it has one. */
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
                                         &dimension, LLVMCountParams(helper), "");
    LLVMSetInstructionCallConv(result, LLVMSPIRFUNCCallConv);
    LLVMBuildRet(b, result);
    return helper;
}

static void route_through_helper(LLVMValueRef function)
{
    ir_values calls = ir_calls_of(function);
    if (calls.count > 1) {
        LLVMValueRef helper = make_helper(calls.items[0]);
        for (size_t i = 0; i < calls.count; i++) {
            unsigned callee_operand = LLVMGetNumArgOperands(calls.items[i]);
            LLVMSetOperand(calls.items[i], callee_operand, helper);
        }
    }
    ir_values_free(&calls);
}

/* For each kernel, the translator (15 to 19) walks every use of a work-item function in the whole
 * module, which makes its time grow with the square of the kernels. Where that would show, each
 * such function is called from one small helper, which drivers inline. */
void spirv_gather_work_items(LLVMModuleRef module)
{
    uint64_t kernels = 0, calls = 0;
    FOR_FUNCTIONS (function, module) {
        if (ir_is_kernel(function))
            kernels++;
        if (is_work_item_function(function))
            FOR_USES (use, function)
                calls++;
    }
    if (kernels * calls <= MOST_STEPS)
        return;
    FOR_FUNCTIONS (function, module)
        if (is_work_item_function(function))
            route_through_helper(function);
}

/* PoCL 6.0 must inline each function that, itself or through its callees, calls a work-item
 * function or a collective one such as a barrier. It aborts the process where SPIR-V's DontInline
 * stops that. So such functions lose the attributes that become DontInline. */
void spirv_let_work_items_inline(LLVMModuleRef module)
{
    worklist functions = {0};
    FOR_FUNCTIONS (function, module)
        if (is_work_item_function(function) || convergence_is_collective(function))
            worklist_add(&functions, function);
    for (size_t i = 0; i < functions.all.count; i++) {
        LLVMValueRef function = functions.all.items[i];
        if (!LLVMGetFirstUse(function))
            continue;
        ir_remove_attribute(function, "optnone");
        ir_remove_attribute(function, "noinline");
        FOR_USES (use, function)
            if (LLVMIsACallInst(LLVMGetUser(use)))
                worklist_add(&functions, ir_function_of(LLVMGetUser(use)));
    }
    worklist_free(&functions);
}
