#include "ir/build.h"

#include "ir/types.h"
#include "ir/walk.h"

#include <string.h>

/* A builder belongs to one context, so it is made again for a value of another context. */
static LLVMBuilderRef builder_for(LLVMValueRef value)
{
    static LLVMContextRef context;
    static LLVMBuilderRef builder;
    if (context != ir_context_of(value)) {
        if (builder)
            LLVMDisposeBuilder(builder);
        context = ir_context_of(value);
        builder = LLVMCreateBuilderInContext(context);
    }
    return builder;
}

LLVMBuilderRef ir_before(LLVMValueRef instruction)
{
    CLP_ASSERT(LLVMIsAInstruction(instruction));
    LLVMBuilderRef b = builder_for(instruction);
    LLVMPositionBuilderBefore(b, instruction);
    return b;
}

LLVMBuilderRef ir_at_end(LLVMBasicBlockRef block)
{
    LLVMBuilderRef b = builder_for(LLVMBasicBlockAsValue(block));
    LLVMPositionBuilderAtEnd(b, block);
    LLVMSetCurrentDebugLocation2(b, NULL);
    return b;
}

LLVMValueRef ir_function_at(LLVMBuilderRef b)
{
    return LLVMGetBasicBlockParent(LLVMGetInsertBlock(b));
}

LLVMValueRef ir_fma(LLVMBuilderRef b, LLVMValueRef x, LLVMValueRef y, LLVMValueRef addend)
{
    LLVMValueRef args[] = {x, y, addend};
    LLVMTypeRef type = LLVMTypeOf(x);
    unsigned id = LLVMLookupIntrinsicID("llvm.fma", strlen("llvm.fma"));
    LLVMValueRef fma =
        LLVMGetIntrinsicDeclaration(LLVMGetGlobalParent(ir_function_at(b)), id, &type, 1);
    return LLVMBuildCall2(b, LLVMGlobalGetValueType(fma), fma, args, 3, "");
}

void ir_fuse(LLVMValueRef call)
{
    ir_replace(call, ir_fma(ir_before(call), LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                            LLVMGetOperand(call, 2)));
}

LLVMValueRef ir_inline_assembly(LLVMTypeRef type, const char *text, const char *constraints,
                                bool has_effects)
{
    const bool aligns_stack = false, can_throw = false;
    /* LLVM 15 declares the strings without const, but does not write to them. */
    return LLVMGetInlineAsm(type, (char *)text, strlen(text), (char *)constraints,
                            strlen(constraints), has_effects, aligns_stack, LLVMInlineAsmDialectATT,
                            can_throw);
}

void ir_replace(LLVMValueRef instruction, LLVMValueRef value)
{
    CLP_ASSERT(LLVMIsAInstruction(instruction));
    if (value)
        LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

LLVMValueRef ir_lane(LLVMBuilderRef b, LLVMValueRef vector, unsigned index)
{
    if (!ir_is_vector(LLVMTypeOf(vector)))
        return vector;
    return LLVMBuildExtractElement(b, vector, ir_i32(ir_context_of(vector), index), "");
}

LLVMValueRef ir_gather(LLVMBuilderRef b, LLVMTypeRef type, const LLVMValueRef *lanes)
{
    if (!ir_is_vector(type))
        return lanes[0];
    LLVMContextRef context = LLVMGetTypeContext(type);
    LLVMValueRef vector = LLVMGetUndef(type);
    for (unsigned i = 0; i < ir_lanes(type); i++)
        vector = LLVMBuildInsertElement(b, vector, lanes[i], ir_i32(context, i), "");
    return vector;
}

LLVMValueRef ir_splat(LLVMBuilderRef b, LLVMValueRef scalar, unsigned lanes)
{
    LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(scalar), lanes);
    LLVMValueRef undefined = LLVMGetUndef(type);
    LLVMValueRef first_lane = ir_i32(ir_context_of(scalar), 0);
    LLVMValueRef in_first_lane = LLVMBuildInsertElement(b, undefined, scalar, first_lane, "");
    LLVMValueRef all_from_first = LLVMConstNull(ir_int_like(type, 32));
    return LLVMBuildShuffleVector(b, in_first_lane, undefined, all_from_first, "");
}

LLVMValueRef ir_select(LLVMBuilderRef b, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no)
{
    if (LLVMIsAConstantInt(condition))
        return LLVMIsNull(condition) ? no : yes;
    return LLVMBuildSelect(b, condition, yes, no, "");
}

LLVMValueRef ir_address(LLVMBuilderRef b, LLVMValueRef pointer, unsigned offset, LLVMTypeRef type)
{
    unsigned space = ir_space(pointer);
    if (offset) {
        LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetTypeContext(type));
        LLVMValueRef index = ir_i32(ir_context_of(pointer), offset);
        pointer = LLVMBuildBitCast(b, pointer, LLVMPointerType(byte, space), "");
        pointer = LLVMBuildInBoundsGEP2(b, byte, pointer, &index, 1, "");
    }
    return LLVMBuildBitCast(b, pointer, LLVMPointerType(type, space), "");
}

/* The greatest power of two that divides both numbers: the lowest bit that is set in either. */
static unsigned common_alignment(unsigned alignment, unsigned offset)
{
    unsigned either = alignment | offset;
    return either & -either;
}

static void inherit_from_access(LLVMValueRef part, LLVMValueRef access, unsigned offset)
{
    LLVMSetAlignment(part, common_alignment(LLVMGetAlignment(access), offset));
    LLVMSetVolatile(part, LLVMGetVolatile(access));
}

LLVMValueRef ir_load_part(LLVMBuilderRef b, LLVMValueRef access, unsigned offset, LLVMTypeRef type)
{
    CLP_ASSERT(LLVMIsALoadInst(access));
    LLVMValueRef address = ir_address(b, LLVMGetOperand(access, IR_LOAD_POINTER), offset, type);
    LLVMValueRef load = LLVMBuildLoad2(b, type, address, "");
    inherit_from_access(load, access, offset);
    return load;
}

void ir_store_part(LLVMBuilderRef b, LLVMValueRef access, unsigned offset, LLVMValueRef value)
{
    CLP_ASSERT(LLVMIsAStoreInst(access));
    LLVMValueRef pointer = LLVMGetOperand(access, IR_STORE_POINTER);
    LLVMValueRef address = ir_address(b, pointer, offset, LLVMTypeOf(value));
    LLVMValueRef store = LLVMBuildStore(b, value, address);
    inherit_from_access(store, access, offset);
}

LLVMValueRef ir_move_in_one_space(LLVMValueRef move, unsigned generic, unsigned constant)
{
    if (!LLVMIsAMemMoveInst(move))
        return NULL;
    LLVMValueRef to = LLVMGetOperand(move, IR_COPY_TO);
    LLVMValueRef from = LLVMGetOperand(move, IR_COPY_FROM);
    LLVMValueRef size = LLVMGetOperand(move, IR_COPY_SIZE);
    if (ir_space(to) == ir_space(from))
        return NULL;

    /* Named spaces are disjoint, and a generic pointer can point into any of them but constant. */
    bool has_generic_side = ir_space(to) == generic || ir_space(from) == generic;
    bool may_overlap = has_generic_side && ir_space(from) != constant;
    const unsigned alignment = 1;
    LLVMBuilderRef b = ir_before(move);
    LLVMValueRef made;
    if (may_overlap) {
        LLVMTypeRef generic_type = LLVMTypeOf(ir_space(to) == generic ? to : from);
        to = LLVMBuildPointerCast(b, to, generic_type, "");
        from = LLVMBuildPointerCast(b, from, generic_type, "");
        made = LLVMBuildMemMove(b, to, alignment, from, alignment, size);
    } else {
        made = LLVMBuildMemCpy(b, to, alignment, from, alignment, size);
    }
    LLVMSetOperand(made, IR_COPY_IS_VOLATILE, LLVMGetOperand(move, IR_COPY_IS_VOLATILE));
    return made;
}
