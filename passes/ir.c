#include "ir.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>
#include <string.h>

void ir_push(ir_values *list, LLVMValueRef value)
{
    if (clp_reserve(&list->items, &list->capacity, list->count + 1, sizeof(LLVMValueRef)))
        list->items[list->count++] = value;
}

void ir_values_free(ir_values *list)
{
    free(list->items);
    *list = (ir_values){0};
}

ir_values ir_calls_of(LLVMValueRef function)
{
    ir_values calls = {0};
    FOR_USES (use, function)
        if (ir_callee(LLVMGetUser(use)) == function)
            ir_push(&calls, LLVMGetUser(use));
    return calls;
}

static LLVMValueRef first_from(LLVMBasicBlockRef block)
{
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef ir_first(LLVMValueRef function)
{
    return first_from(LLVMGetFirstBasicBlock(function));
}

LLVMValueRef ir_next(LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    return next ? next : first_from(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

LLVMModuleRef ir_module_of(LLVMValueRef instruction)
{
    return LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)));
}

const char *ir_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

void ir_set_name(LLVMValueRef value, const char *name)
{
    LLVMSetValueName2(value, name, strlen(name));
}

bool ir_is_kernel(LLVMValueRef function)
{
    unsigned convention = LLVMGetFunctionCallConv(function);
    return convention == LLVMSPIRKERNELCallConv || convention == LLVMPTXKernelCallConv;
}

LLVMValueRef ir_callee(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
}

size_t ir_function_size(LLVMValueRef function)
{
    size_t size = 0;
    FOR_BODY (instruction, function)
        size += !LLVMIsADbgInfoIntrinsic(instruction);
    return size;
}

static void write_to_buf(void *buf, const char *data, size_t size)
{
    clp_buf_add(buf, data, size);
}

seam_writer ir_writer(clp_buf *buf)
{
    return (seam_writer){write_to_buf, buf};
}

bool ir_fail(clp_buf *error, const char *what, LLVMValueRef value)
{
    char *text = LLVMPrintValueToString(value);
    clp_fail(error, "%s: %.300s", what, text + strspn(text, " "));
    LLVMDisposeMessage(text);
    return false;
}

static const LLVMAttributeIndex WHOLE_FUNCTION = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;

static unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool ir_has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, WHOLE_FUNCTION, attribute_kind(name)) != NULL;
}

void ir_add_attribute(LLVMValueRef function, const char *name)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(function, WHOLE_FUNCTION,
                            LLVMCreateEnumAttribute(context, attribute_kind(name), 0));
}

void ir_remove_attribute(LLVMValueRef function, const char *name)
{
    LLVMRemoveEnumAttributeAtIndex(function, WHOLE_FUNCTION, attribute_kind(name));
}

bool ir_is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

bool ir_is_pointer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

LLVMTypeRef ir_scalar(LLVMTypeRef type)
{
    return ir_is_vector(type) ? LLVMGetElementType(type) : type;
}

unsigned ir_lanes(LLVMTypeRef type)
{
    return ir_is_vector(type) ? LLVMGetVectorSize(type) : 1;
}

unsigned ir_int_bits(LLVMTypeRef type)
{
    type = ir_scalar(type);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

unsigned ir_scalar_bits(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(ir_scalar(type))) {
    case LLVMHalfTypeKind:
        return 16;
    case LLVMFloatTypeKind:
        return 32;
    case LLVMDoubleTypeKind:
        return 64;
    default:
        return ir_int_bits(type);
    }
}

LLVMTypeRef ir_shaped(LLVMTypeRef scalar, LLVMTypeRef shape)
{
    return ir_is_vector(shape) ? LLVMVectorType(scalar, ir_lanes(shape)) : scalar;
}

LLVMTypeRef ir_int_like(LLVMTypeRef shape, unsigned bits)
{
    return ir_shaped(LLVMIntTypeInContext(LLVMGetTypeContext(shape), bits), shape);
}

LLVMValueRef ir_int(LLVMTypeRef type, long long value)
{
    unsigned bits = ir_int_bits(type);
    unsigned long long pattern = (unsigned long long)value;
    if (bits < 64)
        pattern &= (1ULL << bits) - 1;
    LLVMValueRef scalar = LLVMConstInt(ir_scalar(type), pattern, bits > 64);
    if (!ir_is_vector(type))
        return scalar;
    ir_values lanes = {0};
    while (lanes.count < ir_lanes(type))
        ir_push(&lanes, scalar);
    LLVMValueRef vector = LLVMConstVector(lanes.items, ir_lanes(type));
    ir_values_free(&lanes);
    return vector;
}

LLVMValueRef ir_i32(LLVMContextRef context, unsigned value)
{
    return LLVMConstInt(LLVMInt32TypeInContext(context), value, false);
}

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
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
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

void ir_run_passes(LLVMModuleRef module, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    if (LLVMRunPasses(module, passes, NULL, options))
        abort(); /* the names are our own constants */
    LLVMDisposePassBuilderOptions(options);
}

void ir_sweep(LLVMValueRef function)
{
    for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
         block = LLVMGetPreviousBasicBlock(block))
        for (LLVMValueRef at = LLVMGetLastInstruction(block), previous; at; at = previous) {
            previous = LLVMGetPreviousInstruction(at);
            if (seam_is_dead(at))
                LLVMInstructionEraseFromParent(at);
        }
}

void ir_expand_constants(LLVMValueRef instruction, bool (*wanted)(LLVMValueRef expression))
{
    for (unsigned i = 0, count = (unsigned)LLVMGetNumOperands(instruction); i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (!LLVMIsAConstantExpr(operand) || !wanted(operand))
            continue;
        LLVMValueRef place = instruction;
        if (LLVMIsAPHINode(instruction))
            place = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(instruction, i));
        LLVMValueRef expanded = seam_expand_constant(operand, place);
        LLVMSetOperand(instruction, i, expanded);
        ir_expand_constants(expanded, wanted);
    }
}
