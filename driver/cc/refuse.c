/* What Clang and the linker accept, and a form cannot hold. */
#include "cc/job.h"
#include "map.h"
#include "seam/spirv.h"

static bool has_empty_array(LLVMTypeRef type)
{
    if (type && LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return !LLVMGetArrayLength(type) || has_empty_array(LLVMGetElementType(type));
    for (unsigned i = 0; type && LLVMGetTypeKind(type) == LLVMStructTypeKind &&
                         i < LLVMCountStructElementTypes(type);
         i++)
        if (has_empty_array(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return false;
}

static bool writes_spirv(const job *j)
{
    return !j->machine && j->plan->forms[CLP_SPIRV];
}

static const char *unwritable_instruction(const job *j, LLVMValueRef at)
{
    if (!j->machine && LLVMIsACallInst(at) && LLVMIsAInlineAsm(LLVMGetCalledValue(at)))
        return "inline assembly, which SPIR and SPIR-V lack";
    const char *callee = ir_callee(at) ? ir_name(ir_callee(at)) : "";
    if (writes_spirv(j) && seam_spirv_writer() == SEAM_BACK_END &&
        (clp_starts_with(callee, "__enqueue_kernel") || clp_starts_with(callee, "__get_kernel_")))
        return "a block to enqueue, which LLVM's own SPIR-V back end cannot write; build clpipe "
               "with the SPIR-V translator, or use --emit=spir,source";
    LLVMTypeRef stepped = LLVMIsAGetElementPtrInst(at) && ir_is_pointer(LLVMTypeOf(at))
                              ? seam_pointee(LLVMTypeOf(LLVMGetOperand(at, 0)))
                              : NULL;
    if (writes_spirv(j) && stepped && LLVMGetTypeKind(stepped) == LLVMStructTypeKind &&
        has_empty_array(stepped))
        return "an array of no size, which SPIR-V lacks; give it a size, or write SPIR";
    return NULL;
}

enum { ON_PATH, CLEARED };

/* Follows a constant into its parts, and a variable into its initialiser. */
static const char *unwritable_constant(const job *j, LLVMValueRef value, pointer_map *states)
{
    size_t state;
    if (!LLVMGetNumOperands(value) || LLVMIsAFunction(value))
        return NULL;
    if (map_get(states, value, &state))
        return state == ON_PATH ? "addresses that lead back to it in its initialiser" : NULL;
    if (writes_spirv(j) && LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMPtrToInt)
        return "an address as an integer in its initialiser";
    const char *found = NULL;
    map_put(states, value, ON_PATH);
    for (unsigned i = 0; !found && i < (unsigned)LLVMGetNumOperands(value); i++)
        found = unwritable_constant(j, LLVMGetOperand(value, i), states);
    map_put(states, value, CLEARED);
    return found;
}

static exit_status refuse_variables(const job *j)
{
    pointer_map states = {0};
    exit_status status = STATUS_DONE;
    FOR_GLOBALS (global, j->module) {
        if (status || clp_starts_with(ir_name(global), "llvm."))
            continue;
        const char *what = writes_spirv(j) && has_empty_array(LLVMGlobalGetValueType(global))
                               ? "an array of no size"
                               : unwritable_constant(j, global, &states);
        if (what)
            status = fail(STATUS_BAD_INPUT,
                          "%s: '%s' has %s, which clpipe cannot write as %s; --emit=spir,source "
                          "can hold it",
                          j->inputs[0], ir_name(global), what, j->machine ? "PTX" : "SPIR-V");
    }
    map_free(&states);
    return status;
}

exit_status refuse_unwritable(const job *j)
{
    if (j->machine && LLVMGetNamedGlobal(j->module, "llvm.global_ctors"))
        return fail(STATUS_BAD_INPUT,
                    "%s: not supported for NVIDIA: constructors of global objects", j->inputs[0]);
    if (j->machine && LLVMGetFirstGlobalAlias(j->module))
        return fail(STATUS_BAD_INPUT, "%s: not supported for NVIDIA: the alias '%s'", j->inputs[0],
                    ir_name(LLVMGetFirstGlobalAlias(j->module)));
    FOR_FUNCTIONS (function, j->module)
        FOR_BODY (at, function)
            if (unwritable_instruction(j, at))
                return fail(STATUS_BAD_INPUT, "%s: '%s' has %s", j->inputs[0], ir_name(function),
                            unwritable_instruction(j, at));
    return j->machine || writes_spirv(j) ? refuse_variables(j) : STATUS_DONE;
}
