/* LLVM 22's back end guesses what a pointer points to from its uses, and lets that guess overrule
 * the IR. It then declares a variable too small, or steps through an array by the wrong size, all
 * in valid SPIR-V. So each variable and each step (a getelementptr) gets its true size in its name:
 *
 *     before:  %a = alloca [4 x i32], align 4
 *     after:   %"a clpipe.size 16 4 " = alloca [4 x i32], align 4
 *
 * The name comes out as an OpName, which back_end_sizes.c compares with the type. */
#include "targets/spirv/spirv.h"

#include <inttypes.h>

/* The back end's type for an array or a struct that holds a pointer does not match the indexes into
 * it. So a step over such a type is made in bytes. */
static bool steps_over_pointers(LLVMValueRef value)
{
    bool is_step = LLVMIsAGetElementPtrInst(value) ||
                   (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
    return is_step && ir_holds_pointer(LLVMGetGEPSourceElementType(value));
}

static LLVMValueRef step_in_bytes(LLVMValueRef step)
{
    LLVMValueRef offset = seam_gep_offset(step);
    LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(step)));
    LLVMValueRef made =
        LLVMBuildGEP2(ir_before(step), byte, LLVMGetOperand(step, 0), &offset, 1, "");
    ir_replace(step, made);
    return made;
}

static void note_size(LLVMValueRef value, LLVMTypeRef type, uint64_t count, unsigned alignment)
{
    uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(ir_module_of(value)), type) * count;
    clp_buf name = {0};
    clp_buf_printf(&name, "%s" SPIRV_SIZE_NOTE "%" PRIu64 " %u ", ir_name(value), size, alignment);
    ir_set_name(value, name.data);
    clp_buf_free(&name);
}

static void note_instruction(LLVMValueRef at)
{
    if (steps_over_pointers(at))
        at = step_in_bytes(at);
    if (LLVMIsAAllocaInst(at)) {
        uint64_t count = seam_constant_bits(LLVMGetOperand(at, 0), 0);
        note_size(at, LLVMGetAllocatedType(at), count, LLVMGetAlignment(at));
    } else if (LLVMIsAGetElementPtrInst(at) && LLVMGetNumOperands(at) == 2) { /* one index */
        note_size(at, LLVMGetGEPSourceElementType(at), 1, 0);
    }
}

void spirv_note_sizes(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        FOR_BODY (at, function)
            ir_expand_constants(at, steps_over_pointers);
        FOR_BODY_DELETING (at, function) {
            note_instruction(at);
        }
    }
}
