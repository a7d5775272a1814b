/* Turns a SPIR module into one for AMDGPU, for inputs that are IR and so cannot be compiled again.
 * The two differ in three ways:
 *  - They give the private, constant and generic address spaces different numbers.
 *  - On the GPU, private and local pointers are *narrow*: they have 32 bits, and their null is not
 * 0.
 *  - On the GPU, a kernel gets its structs and images as pointers to constant memory. */
#include "ir/metadata.h"
#include "legalise/legalise.h"
#include "seam/handles.h"
#include "seam/retype.h"
#include "targets/amdgpu/amdgpu.h"
#include "upgrade/handle_kinds.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

/* Whether the type is a pointer of SPIR's that will become narrow. */
static bool will_be_narrow(LLVMTypeRef type)
{
    return amdgpu_is_narrow_pointer(type, IR_PRIVATE);
}

/* Makes a store of such a pointer store the type `wide`. */
static void widen_store(LLVMValueRef store, LLVMTypeRef wide)
{
    LLVMValueRef pointer = LLVMGetOperand(store, 0);
    if (LLVMIsNull(pointer))
        LLVMSetOperand(store, 0, LLVMConstNull(wide));
    else
        LLVMSetOperand(store, 0, LLVMBuildAddrSpaceCast(ir_before(store), pointer, wide, ""));
}

/* If the instruction allocates, loads, steps over or stores such a pointer, this makes it work on
 * the type `wide`. It may delete the instruction. */
static void widen(LLVMValueRef at, LLVMTypeRef wide)
{
    LLVMBuilderRef b = ir_before(at);
    if (LLVMIsAAllocaInst(at) && will_be_narrow(LLVMGetAllocatedType(at))) {
        ir_replace(at, LLVMBuildArrayAlloca(b, wide, LLVMGetOperand(at, 0), ""));
    } else if (LLVMIsALoadInst(at) && will_be_narrow(LLVMTypeOf(at))) {
        LLVMValueRef loaded = ir_load_part(b, at, 0, wide);
        ir_replace(at, LLVMBuildAddrSpaceCast(b, loaded, LLVMTypeOf(at), ""));
    } else if (LLVMIsAGetElementPtrInst(at) && LLVMGetNumOperands(at) == 2 &&
               will_be_narrow(LLVMGetGEPSourceElementType(at))) {
        LLVMValueRef index = LLVMGetOperand(at, 1);
        ir_replace(at, LLVMBuildGEP2(b, wide, LLVMGetOperand(at, 0), &index, 1, ""));
    } else if (LLVMIsAStoreInst(at) && will_be_narrow(LLVMTypeOf(LLVMGetOperand(at, 0)))) {
        widen_store(at, wide);
    }
}

/* The input's sizes and offsets count 64 bits for each pointer. So a pointer that is kept in memory
 * becomes a generic one, which has 64 bits on the GPU too. */
static void widen_stored_pointers(LLVMModuleRef module)
{
    LLVMTypeRef wide = LLVMPointerTypeInContext(LLVMGetModuleContext(module), IR_GENERIC);
    ir_run_passes(module, "function(sroa)");
    FOR_FUNCTIONS (function, module)
        FOR_BODY_DELETING (at, function) {
            widen(at, wide);
        }
}

static bool is_cast_of_null(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMAddrSpaceCast &&
           LLVMIsAConstantPointerNull(LLVMGetOperand(value, 0));
}

/* Address 0 is valid in private and local memory, so the null of those spaces must be written as a
 * cast of the generic null. The null of any other space is a plain 0. */
static void mend_nulls(LLVMValueRef function)
{
    LLVMValueRef generic_null = LLVMConstNull(
        LLVMPointerTypeInContext(LLVMGetTypeContext(LLVMTypeOf(function)), AMDGPU_GENERIC));
    FOR_BODY (at, function)
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(at); i++) {
            LLVMValueRef operand = LLVMGetOperand(at, i);
            LLVMTypeRef type = LLVMTypeOf(operand);
            if (is_cast_of_null(operand)) {
                operand = LLVMConstNull(type);
                LLVMSetOperand(at, i, operand);
            }
            if (LLVMIsAConstantPointerNull(operand) &&
                amdgpu_is_narrow_pointer(type, AMDGPU_PRIVATE))
                LLVMSetOperand(at, i, LLVMConstAddrSpaceCast(generic_null, type));
        }
}

/* Whether the kernel's parameter is an image, or a struct that is passed by value. */
static bool is_in_constant_memory(LLVMValueRef kernel, unsigned index)
{
    const char *type = md_text(md_of_function(kernel, "kernel_arg_base_type"), index);
    bool is_image = clp_starts_with(type, "image") && !strchr(type, '*') &&
                    ir_is_pointer(LLVMTypeOf(LLVMGetParam(kernel, index)));
    return is_image || ir_param_attribute(kernel, index, "byval");
}

/* The new kernel gets the struct of parameter `index` by reference, in constant memory. The body
 * may write to its struct, so this builds and returns a copy for the work-item. */
static LLVMValueRef copy_struct(LLVMBuilderRef b, LLVMValueRef kernel, LLVMValueRef body,
                                unsigned index)
{
    LLVMValueRef param = LLVMGetParam(kernel, index);
    LLVMAttributeRef by_value = ir_param_attribute(body, index, "byval");
    CLP_ASSERT(by_value && ir_space(param) == AMDGPU_CONSTANT);
    LLVMTypeRef type = LLVMGetTypeAttributeValue(by_value);
    LLVMContextRef context = LLVMGetTypeContext(type);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    unsigned alignment = ir_param_alignment(body, index, LLVMABIAlignmentOfType(layout, type));

    LLVMAttributeIndex position = index + 1; /* 0 stands for the result */
    unsigned by_reference = LLVMGetEnumAttributeKindForName("byref", strlen("byref"));
    LLVMRemoveEnumAttributeAtIndex(kernel, position, LLVMGetEnumAttributeKind(by_value));
    LLVMRemoveEnumAttributeAtIndex(body, position, LLVMGetEnumAttributeKind(by_value));
    LLVMAddAttributeAtIndex(kernel, position, LLVMCreateTypeAttribute(context, by_reference, type));
    LLVMSetParamAlignment(param, alignment);

    LLVMValueRef copy = LLVMBuildAlloca(b, type, "");
    LLVMSetAlignment(copy, alignment);
    LLVMValueRef size =
        ir_int(LLVMInt64TypeInContext(context), (long long)LLVMABISizeOfType(layout, type));
    LLVMBuildMemCpy(b, copy, alignment, param, alignment, size);
    return copy;
}

/* Returns what the body gets for parameter `index` of the new kernel. */
static LLVMValueRef pass_on(LLVMBuilderRef b, LLVMValueRef kernel, LLVMValueRef body,
                            unsigned index)
{
    if (ir_param_attribute(body, index, "byval"))
        return copy_struct(b, kernel, body, index);
    LLVMValueRef param = LLVMGetParam(kernel, index);
    LLVMTypeRef wanted = LLVMTypeOf(LLVMGetParam(body, index));
    if (LLVMTypeOf(param) == wanted)
        return param;
    return LLVMBuildAddrSpaceCast(b, param, wanted, "");
}

/* Where a kernel's parameters must change, a new kernel takes its name and calls it, and that call
 * is inlined. `body` is the old kernel. */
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
    clp_buf problem = {0};
    if (!ir_verify(module, &problem))
        clp_fail(error, "this IR cannot be mapped to AMD's address spaces, so give the source: %s",
                 problem.data);
    clp_buf_free(&problem);
    return !error->size;
}

/* The null would become a 0, which ROCm's library takes for a valid reservation. */
static bool has_null_reservation(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        FOR_BODY (at, function)
            if (handle_uses_null(at, "reserve_id"))
                return true;
    return false;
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
    if (seam_has_target_types() && has_null_reservation(*module))
        return clp_fail(error, "AMD's code can have CLK_NULL_RESERVE_ID only from source");
    if (!gpu_leave_spir(module, error))
        return false;
    LLVMStripModuleDebugInfo(*module);
    widen_stored_pointers(*module);
    legalise_three_halves(*module); /* so that the builtins that it calls are noted */
    amdgpu_note_spir_builtins(*module);
    seam_map_spaces(*module, &(seam_space_map){spaces, CLP_COUNT(spaces), .image_space = IR_GLOBAL,
                                               .sampler_space = AMDGPU_CONSTANT,
                                               .generic_members = 1 << IR_PRIVATE | 1 << IR_LOCAL});
    /* Until the machine gives its own layout, the module keeps SPIR's. "-A" adds the address space
     * of variables. */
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
