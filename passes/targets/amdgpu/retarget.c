/* SPIR as AMDGPU. They number three address spaces differently. On the GPU, private and local
 * pointers have 32 bits and their null is not 0, and kernels get structs and images otherwise. */
#include "ir/metadata.h"
#include "legalise/legalise.h"
#include "seam/retype.h"
#include "targets/amdgpu/amdgpu.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

static bool is_narrow(LLVMTypeRef type, unsigned private_space)
{
    return ir_is_pointer(type) && (LLVMGetPointerAddressSpace(type) == private_space ||
                                   LLVMGetPointerAddressSpace(type) == IR_LOCAL);
}

/* What takes the place of an instruction that has a narrow pointer in memory, or NULL. */
static LLVMValueRef widen(LLVMValueRef at, LLVMTypeRef wide)
{
    LLVMBuilderRef b = ir_before(at);
    LLVMValueRef first = LLVMGetNumOperands(at) ? LLVMGetOperand(at, 0) : NULL;
    if (LLVMIsAAllocaInst(at) && is_narrow(LLVMGetAllocatedType(at), IR_PRIVATE))
        return LLVMBuildArrayAlloca(b, wide, first, "");
    if (LLVMIsALoadInst(at) && is_narrow(LLVMTypeOf(at), IR_PRIVATE))
        return LLVMBuildAddrSpaceCast(b, ir_load_part(b, at, 0, wide), LLVMTypeOf(at), "");
    if (LLVMIsAGetElementPtrInst(at) && LLVMGetNumOperands(at) == 2 &&
        is_narrow(LLVMGetGEPSourceElementType(at), IR_PRIVATE))
        return LLVMBuildGEP2(b, wide, first, (LLVMValueRef[]){LLVMGetOperand(at, 1)}, 1, "");
    if (LLVMIsAStoreInst(at) && is_narrow(LLVMTypeOf(first), IR_PRIVATE))
        LLVMSetOperand(at, 0,
                       LLVMIsNull(first) ? LLVMConstNull(wide)
                                         : LLVMBuildAddrSpaceCast(b, first, wide, ""));
    return NULL;
}

/* The input has counted bytes with 64 bits for each pointer, so in memory all become generic. */
static void widen_stored_pointers(LLVMModuleRef module)
{
    LLVMTypeRef wide = LLVMPointerTypeInContext(LLVMGetModuleContext(module), IR_GENERIC);
    ir_run_passes(module, "function(sroa)");
    FOR_FUNCTIONS (function, module)
        FOR_BODY_DELETING (at, function) {
            LLVMValueRef made = widen(at, wide);
            if (made)
                ir_replace(at, made);
        }
}

/* Address 0 is a valid one in private and local memory. A cast of the generic null is theirs. */
static void mend_nulls(LLVMValueRef function)
{
    LLVMValueRef null = LLVMConstNull(
        LLVMPointerTypeInContext(LLVMGetTypeContext(LLVMTypeOf(function)), AMDGPU_GENERIC));
    FOR_BODY (at, function)
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(at); i++) {
            LLVMValueRef operand = LLVMGetOperand(at, i);
            if (LLVMIsAConstantExpr(operand) && LLVMGetConstOpcode(operand) == LLVMAddrSpaceCast &&
                LLVMIsAConstantPointerNull(LLVMGetOperand(operand, 0)))
                LLVMSetOperand(at, i, operand = LLVMConstNull(LLVMTypeOf(operand)));
            if (LLVMIsAConstantPointerNull(operand) &&
                is_narrow(LLVMTypeOf(operand), AMDGPU_PRIVATE))
                LLVMSetOperand(at, i, LLVMConstAddrSpaceCast(null, LLVMTypeOf(operand)));
        }
}

static bool is_in_constant_memory(LLVMValueRef kernel, unsigned index)
{
    const char *type = md_text(md_of_function(kernel, "kernel_arg_base_type"), index);
    bool is_image = clp_starts_with(type, "image") && !strchr(type, '*') &&
                    ir_is_pointer(LLVMTypeOf(LLVMGetParam(kernel, index)));
    return is_image || ir_param_attribute(kernel, index, "byval");
}

/* What the body gets for a parameter of the new kernel. A struct is the work-item's own copy. */
static LLVMValueRef pass_on(LLVMBuilderRef b, LLVMValueRef kernel, LLVMValueRef body,
                            unsigned index)
{
    LLVMValueRef param = LLVMGetParam(kernel, index);
    LLVMAttributeRef by_value = ir_param_attribute(body, index, "byval");
    LLVMTypeRef wanted = LLVMTypeOf(LLVMGetParam(body, index));
    if (!by_value)
        return LLVMTypeOf(param) == wanted ? param : LLVMBuildAddrSpaceCast(b, param, wanted, "");
    LLVMTypeRef type = LLVMGetTypeAttributeValue(by_value);
    LLVMContextRef context = LLVMGetTypeContext(type);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    LLVMAttributeRef aligned = ir_param_attribute(body, index, "align");
    unsigned alignment = aligned ? (unsigned)LLVMGetEnumAttributeValue(aligned)
                                 : LLVMABIAlignmentOfType(layout, type);
    LLVMRemoveEnumAttributeAtIndex(kernel, index + 1, LLVMGetEnumAttributeKind(by_value));
    LLVMRemoveEnumAttributeAtIndex(body, index + 1, LLVMGetEnumAttributeKind(by_value));
    LLVMAddAttributeAtIndex(
        kernel, index + 1,
        LLVMCreateTypeAttribute(context, LLVMGetEnumAttributeKindForName("byref", 5), type));
    LLVMSetParamAlignment(param, alignment);
    LLVMValueRef copy = LLVMBuildAlloca(b, type, "");
    LLVMSetAlignment(copy, alignment);
    LLVMBuildMemCpy(
        b, copy, alignment, param, alignment,
        ir_int(LLVMInt64TypeInContext(context), (long long)LLVMABISizeOfType(layout, type)));
    return copy;
}

static void mend_parameters(LLVMValueRef body)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(body));
    unsigned count = LLVMCountParams(body);
    LLVMTypeRef *types = clp_zalloc(count, sizeof(LLVMTypeRef));
    for (unsigned i = 0; i < count; i++)
        types[i] = is_in_constant_memory(body, i)
                       ? LLVMPointerTypeInContext(context, AMDGPU_CONSTANT)
                       : LLVMTypeOf(LLVMGetParam(body, i));
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context), types, count, false);
    free(types);
    if (type == LLVMGlobalGetValueType(body))
        return;
    LLVMValueRef kernel = seam_succeed_function(body, type);
    LLVMBuilderRef b = ir_at_end(LLVMAppendBasicBlockInContext(context, kernel, ""));
    ir_values args = {0};
    for (unsigned i = 0; i < count; i++)
        ir_push(&args, pass_on(b, kernel, body, i));
    LLVMBuildCall2(b, LLVMGlobalGetValueType(body), body, args.items, count, "");
    LLVMBuildRetVoid(b);
    ir_values_free(&args);
    LLVMSetLinkage(body, LLVMInternalLinkage);
    ir_inline_everywhere(body);
}

static bool check(LLVMModuleRef module, clp_buf *error)
{
    char *problem = NULL;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &problem))
        clp_fail(error,
                 "this IR cannot be mapped to AMD's address spaces, so give the source: %.*s",
                 (int)strcspn(problem, "\n"), problem);
    LLVMDisposeMessage(problem);
    return !error->size;
}

bool amdgpu_retarget(LLVMModuleRef *module, clp_buf *error)
{
    static const unsigned spaces[] = {[IR_PRIVATE] = AMDGPU_PRIVATE,
                                      [IR_GLOBAL] = IR_GLOBAL,
                                      [IR_CONSTANT] = AMDGPU_CONSTANT,
                                      [IR_LOCAL] = IR_LOCAL,
                                      [IR_GENERIC] = AMDGPU_GENERIC};
    if (LLVMPointerSize(LLVMGetModuleDataLayout(*module)) != 8)
        return clp_fail(error, "AMD's code has 64-bit addresses, and the input has 32-bit ones");
    if (!gpu_leave_spir(module, error))
        return false;
    LLVMStripModuleDebugInfo(*module);
    widen_stored_pointers(*module);
    legalise_three_halves(*module); /* so that the builtins that it calls are noted */
    amdgpu_note_spir_builtins(*module);
    seam_map_spaces(*module, &(seam_space_map){spaces, CLP_COUNT(spaces), .image_space = IR_GLOBAL,
                                               .sampler_space = AMDGPU_CONSTANT,
                                               .generic_members = 1 << IR_PRIVATE | 1 << IR_LOCAL});
    /* SPIR's layout, and the space of variables, until the machine gives its own. */
    clp_buf layout = {0};
    clp_buf_printf(&layout, "%s-A%d", LLVMGetDataLayoutStr(*module), AMDGPU_PRIVATE);
    LLVMSetDataLayout(*module, layout.data);
    clp_buf_free(&layout);
    gpu_set_conventions(*module, LLVMSPIRKERNELCallConv); /* so that nothing calls a kernel */
    for (LLVMValueRef function = LLVMGetFirstFunction(*module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        mend_nulls(function);
        if (ir_is_kernel(function) && !LLVMIsDeclaration(function))
            mend_parameters(function);
    }
    return check(*module, error);
}
