/* What Clang and the linker accept, and a form cannot hold. */
#include "cc/job.h"
#include "ir/map.h"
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

static const char *unwritable_in_both(LLVMValueRef at)
{
    bool is_assembly = LLVMIsACallInst(at) && LLVMIsAInlineAsm(LLVMGetCalledValue(at));
    return is_assembly ? "inline assembly, which SPIR and SPIR-V lack" : NULL;
}

static const char *unwritable_in_spirv(LLVMValueRef at)
{
    const char *callee = ir_callee(at) ? ir_name(ir_callee(at)) : "";
    if (seam_spirv_writer() == SEAM_BACK_END &&
        (clp_starts_with(callee, "__enqueue_kernel") || clp_starts_with(callee, "__get_kernel_")))
        return "a block to enqueue, which LLVM's own SPIR-V back end cannot write; build clpipe "
               "with the SPIR-V translator, or use --emit=spir,source";
    LLVMTypeRef stepped = LLVMIsAGetElementPtrInst(at) && ir_is_pointer(LLVMTypeOf(at))
                              ? seam_pointee(LLVMTypeOf(LLVMGetOperand(at, 0)))
                              : NULL;
    if (stepped && LLVMGetTypeKind(stepped) == LLVMStructTypeKind && has_empty_array(stepped))
        return "an array of no size, which SPIR-V lacks; give it a size, or write SPIR";
    return NULL;
}

static exit_status refuse_instructions(job *j, unsigned forms,
                                       const char *(*unwritable)(LLVMValueRef))
{
    if (!job_writes(j, forms))
        return STATUS_DONE;
    FOR_FUNCTIONS (function, j->module)
        FOR_BODY (at, function)
            if (unwritable(at))
                return leave_out(j, forms, "'%s' has %s", ir_name(function), unwritable(at));
    return STATUS_DONE;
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
    if (!j->machine && LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMPtrToInt)
        return "an address as an integer in its initialiser";
    const char *found = NULL;
    map_put(states, value, ON_PATH);
    for (unsigned i = 0; !found && i < (unsigned)LLVMGetNumOperands(value); i++)
        found = unwritable_constant(j, LLVMGetOperand(value, i), states);
    map_put(states, value, CLEARED);
    return found;
}

static exit_status refuse_variables(job *j, unsigned forms)
{
    pointer_map states = {0};
    exit_status status = STATUS_DONE;
    FOR_GLOBALS (global, j->module) {
        if (!job_writes(j, forms) || clp_starts_with(ir_name(global), "llvm."))
            continue;
        const char *what = !j->machine && has_empty_array(LLVMGlobalGetValueType(global))
                               ? "an array of no size"
                               : unwritable_constant(j, global, &states);
        if (what)
            status = leave_out(j, forms,
                               "'%s' has %s, which clpipe cannot write as %s; --emit=spir,source "
                               "can hold it",
                               ir_name(global), what, j->machine ? "PTX" : "SPIR-V");
    }
    map_free(&states);
    return status;
}

static exit_status refuse_for_nvidia(job *j)
{
    if (LLVMGetNamedGlobal(j->module, "llvm.global_ctors"))
        return leave_out(j, NVIDIA_FORMS,
                         "not supported for NVIDIA: constructors of global objects");
    if (LLVMGetFirstGlobalAlias(j->module))
        return leave_out(j, NVIDIA_FORMS, "not supported for NVIDIA: the alias '%s'",
                         ir_name(LLVMGetFirstGlobalAlias(j->module)));
    return refuse_variables(j, NVIDIA_FORMS);
}

exit_status refuse_unwritable(job *j)
{
    if (j->machine)
        return refuse_for_nvidia(j);
    exit_status status = refuse_instructions(j, PORTABLE_FORMS, unwritable_in_both);
    if (!status)
        status = refuse_instructions(j, FORM(CLP_SPIRV), unwritable_in_spirv);
    return status ? status : refuse_variables(j, FORM(CLP_SPIRV));
}
