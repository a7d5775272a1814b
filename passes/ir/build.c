/* Building instructions. */
#include "ir/ir.h"

#include <string.h>

static LLVMBuilderRef builder_for(LLVMValueRef value)
{
    static LLVMContextRef context;
    static LLVMBuilderRef builder;
    if (context != LLVMGetTypeContext(LLVMTypeOf(value))) {
        if (builder)
            LLVMDisposeBuilder(builder);
        context = LLVMGetTypeContext(LLVMTypeOf(value));
        builder = LLVMCreateBuilderInContext(context);
    }
    return builder;
}

LLVMBuilderRef ir_before(LLVMValueRef instruction)
{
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

/* LLVM 15 asks for strings that it may write to, and does not write to them. */
LLVMValueRef ir_inline_assembly(LLVMTypeRef type, const char *text, const char *constraints,
                                bool has_effects)
{
    return LLVMGetInlineAsm(type, (char *)text, strlen(text), (char *)constraints,
                            strlen(constraints), has_effects, false, LLVMInlineAsmDialectATT,
                            false);
}

void ir_replace(LLVMValueRef instruction, LLVMValueRef value)
{
    if (value)
        LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

static LLVMValueRef index_for(LLVMValueRef value, unsigned index)
{
    return ir_i32(LLVMGetTypeContext(LLVMTypeOf(value)), index);
}

LLVMValueRef ir_lane(LLVMBuilderRef b, LLVMValueRef vector, unsigned index)
{
    if (!ir_is_vector(LLVMTypeOf(vector)))
        return vector;
    return LLVMBuildExtractElement(b, vector, index_for(vector, index), "");
}

LLVMValueRef ir_gather(LLVMBuilderRef b, LLVMTypeRef type, const LLVMValueRef *lanes)
{
    if (!ir_is_vector(type))
        return lanes[0];
    LLVMValueRef vector = LLVMGetUndef(type);
    for (unsigned i = 0; i < ir_lanes(type); i++)
        vector = LLVMBuildInsertElement(b, vector, lanes[i], index_for(vector, i), "");
    return vector;
}

LLVMValueRef ir_splat(LLVMBuilderRef b, LLVMValueRef scalar, unsigned lanes)
{
    LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(scalar), lanes);
    LLVMValueRef none = LLVMGetUndef(type);
    LLVMValueRef first = LLVMBuildInsertElement(b, none, scalar, index_for(scalar, 0), "");
    return LLVMBuildShuffleVector(b, first, none, LLVMConstNull(ir_int_like(type, 32)), "");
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
        LLVMValueRef index = index_for(pointer, offset);
        pointer = LLVMBuildBitCast(b, pointer, LLVMPointerType(byte, space), "");
        pointer = LLVMBuildInBoundsGEP2(b, byte, pointer, &index, 1, "");
    }
    return LLVMBuildBitCast(b, pointer, LLVMPointerType(type, space), "");
}

static LLVMValueRef like_access(LLVMValueRef part, LLVMValueRef access, unsigned offset)
{
    unsigned both = LLVMGetAlignment(access) | offset;
    LLVMSetAlignment(part, both & -both);
    LLVMSetVolatile(part, LLVMGetVolatile(access));
    return part;
}

LLVMValueRef ir_load_part(LLVMBuilderRef b, LLVMValueRef access, unsigned offset, LLVMTypeRef type)
{
    LLVMValueRef address = ir_address(b, LLVMGetOperand(access, 0), offset, type);
    return like_access(LLVMBuildLoad2(b, type, address, ""), access, offset);
}

void ir_store_part(LLVMBuilderRef b, LLVMValueRef access, unsigned offset, LLVMValueRef value)
{
    LLVMValueRef address = ir_address(b, LLVMGetOperand(access, 1), offset, LLVMTypeOf(value));
    like_access(LLVMBuildStore(b, value, address), access, offset);
}

LLVMValueRef ir_move_in_one_space(LLVMValueRef move, unsigned generic, unsigned constant)
{
    enum { TO, FROM, SIZE, IS_VOLATILE };
    LLVMValueRef to = LLVMGetOperand(move, TO), from = LLVMGetOperand(move, FROM);
    if (!LLVMIsAMemMoveInst(move) || ir_space(to) == ir_space(from))
        return NULL;
    LLVMBuilderRef b = ir_before(move);
    LLVMValueRef size = LLVMGetOperand(move, SIZE), made;
    if (ir_space(from) == constant || (ir_space(to) != generic && ir_space(from) != generic)) {
        made = LLVMBuildMemCpy(b, to, 1, from, 1, size);
    } else {
        LLVMTypeRef type = LLVMTypeOf(ir_space(to) == generic ? to : from);
        to = LLVMBuildPointerCast(b, to, type, "");
        from = LLVMBuildPointerCast(b, from, type, "");
        made = LLVMBuildMemMove(b, to, 1, from, 1, size);
    }
    LLVMSetOperand(made, IS_VOLATILE, LLVMGetOperand(move, IS_VOLATILE));
    return made;
}
