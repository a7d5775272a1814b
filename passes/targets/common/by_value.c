/* Passes and returns a value as an array of integers of the same size and alignment, which is
 * loaded and stored whole:
 *
 *     before:  define void @f({ { i8, i32 } } %u)
 *     after:   define void @f([2 x i32] %u)
 *
 * Unions need that. Clang gives a union the type of one member, and for a GPU passes values of that
 * type. A value in LLVM has no padding, so whatever the other members keep there would be lost.
 *
 * A function's type cannot change, so a new function takes over the body and the calls. Below,
 * "whole" always means the array of integers that stands for a value. */
#include "seam/parameters.h"
#include "seam/retype.h"
#include "targets/common/mends.h"

#include <stdlib.h>

static bool is_struct(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

static bool is_array(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

/* The size of a type without its padding. */
static uint64_t bytes_in_value(LLVMTargetDataRef layout, LLVMTypeRef type)
{
    if (is_array(type))
        return LLVMGetArrayLength(type) * bytes_in_value(layout, LLVMGetElementType(type));
    if (!is_struct(type))
        return LLVMStoreSizeOfType(layout, type);
    uint64_t bytes = 0;
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        bytes += bytes_in_value(layout, LLVMStructGetTypeAtIndex(type, i));
    return bytes;
}

/* The names of types do not survive a link, so a union is known by its shape: one member, and
 * perhaps bytes after it. A struct of that shape comes to no harm. */
static bool may_be_padded_union(LLVMTargetDataRef layout, LLVMTypeRef type)
{
    if (!is_struct(type))
        return false;
    unsigned count = LLVMCountStructElementTypes(type);
    if (count != 1 && count != 2)
        return false;
    if (count == 2) {
        LLVMTypeRef tail = LLVMStructGetTypeAtIndex(type, 1);
        LLVMTypeRef element = is_array(tail) ? LLVMGetElementType(tail) : tail;
        if (ir_int_bits(element) != 8)
            return false;
    }
    return bytes_in_value(layout, type) < LLVMABISizeOfType(layout, type);
}

static bool holds_type(LLVMTargetDataRef layout, LLVMTypeRef type, type_rule *rule)
{
    if (is_array(type))
        return holds_type(layout, LLVMGetElementType(type), rule);
    for (unsigned i = 0; is_struct(type) && i < LLVMCountStructElementTypes(type); i++)
        if (holds_type(layout, LLVMStructGetTypeAtIndex(type, i), rule))
            return true;
    return rule(layout, type);
}

/* An array with the size and alignment of `type`. Above 8 bytes, a vector gives that alignment. */
static LLVMTypeRef whole_type(LLVMTargetDataRef layout, LLVMTypeRef type)
{
    LLVMContextRef context = LLVMGetTypeContext(type);
    unsigned alignment = LLVMABIAlignmentOfType(layout, type);
    LLVMTypeRef piece = alignment > 8
                            ? LLVMVectorType(LLVMInt32TypeInContext(context), alignment / 4)
                            : LLVMIntTypeInContext(context, alignment * 8);
    return LLVMArrayType(piece, (unsigned)(LLVMABISizeOfType(layout, type) / alignment));
}

static LLVMValueRef only_user(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

/* The instruction that stores `value`, if nothing else uses the value. Otherwise NULL. */
static LLVMValueRef only_store(LLVMValueRef value)
{
    LLVMValueRef user = only_user(value);
    if (!user || !LLVMIsAStoreInst(user) || LLVMGetOperand(user, IR_STORE_VALUE) != value)
        return NULL;
    return user;
}

/* Where a store writes: a pointer, and a constant number of bytes after it. */
typedef struct {
    LLVMValueRef base;
    long long offset;
} place;

static place place_of(LLVMValueRef store)
{
    CLP_ASSERT(LLVMIsAStoreInst(store));
    place found;
    found.base = seam_constant_base(LLVMGetModuleDataLayout(ir_module_of(store)),
                                    LLVMGetOperand(store, IR_STORE_POINTER), &found.offset);
    return found;
}

/* Whether the instruction stores member `index` of `value`, which is taken out only for that. */
static bool stores_member(LLVMValueRef at, LLVMValueRef value, unsigned index)
{
    if (!LLVMIsAStoreInst(at))
        return false;
    LLVMValueRef member = LLVMIsAExtractValueInst(LLVMGetOperand(at, IR_STORE_VALUE));
    return member && LLVMGetOperand(member, 0) == value && LLVMGetNumIndices(member) == 1 &&
           LLVMGetIndices(member)[0] == index && only_store(member);
}

static LLVMValueRef next_with_effect(LLVMValueRef at)
{
    do
        at = LLVMGetNextInstruction(at);
    while (LLVMIsAGetElementPtrInst(at) || LLVMIsAExtractValueInst(at));
    return at;
}

/* Whether `first` starts a run of stores that put each member in its place in one struct. */
static bool stores_all_members(LLVMValueRef first, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir_module_of(first));
    place start = place_of(first);
    LLVMValueRef at = first;
    for (unsigned i = 0; i < ir_member_count(type); i++) {
        long long offset = start.offset + (long long)LLVMOffsetOfElement(layout, type, i);
        if (!stores_member(at, value, i) || place_of(at).base != start.base ||
            place_of(at).offset != offset)
            return false;
        at = next_with_effect(at);
    }
    return true;
}

/* All that Clang does with an argument or a result is to store it, whole or member by member.
 * Returns the store of the value's first byte, or NULL for a value that is used in another way. */
static LLVMValueRef first_store(LLVMValueRef value)
{
    if (only_store(value) || !is_struct(LLVMTypeOf(value)))
        return only_store(value);
    LLVMValueRef first = NULL;
    unsigned uses = 0;
    FOR_USES (use, value) {
        LLVMValueRef store = only_store(LLVMGetUser(use));
        if (store && stores_member(store, value, 0))
            first = store;
        uses++;
    }
    if (!first || uses != ir_member_count(LLVMTypeOf(value)) || !stores_all_members(first, value))
        return NULL;
    return first;
}

/* For AMD, Clang may pass a struct's first member as a parameter of its own, and store it in the
 * function's copy of the struct. Returns whether `parameter` is such a member, with padding, of a
 * type that the rule accepts. */
static bool is_padded_member(LLVMTargetDataRef layout, LLVMValueRef parameter, type_rule *rule)
{
    LLVMTypeRef type = LLVMTypeOf(parameter);
    LLVMValueRef store = first_store(parameter);
    if (!store || bytes_in_value(layout, type) == LLVMABISizeOfType(layout, type))
        return false;
    place copy = place_of(store);
    return LLVMIsAAllocaInst(copy.base) && copy.offset == 0 &&
           rule(layout, LLVMGetAllocatedType(copy.base));
}

static LLVMTypeRef mended_type(LLVMTargetDataRef layout, LLVMValueRef function, type_rule *rule)
{
    LLVMTypeRef old = LLVMGlobalGetValueType(function), result = LLVMGetReturnType(old);
    unsigned count = LLVMCountParams(function);
    LLVMTypeRef *types = clp_zalloc(count, sizeof(LLVMTypeRef));
    LLVMGetParamTypes(old, types);
    for (unsigned i = 0; i < count; i++)
        if (holds_type(layout, types[i], rule) ||
            is_padded_member(layout, LLVMGetParam(function, i), rule))
            types[i] = whole_type(layout, types[i]);
    if (holds_type(layout, result, rule))
        result = whole_type(layout, result);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, LLVMIsFunctionVarArg(old));
    free(types);
    return type;
}

/* Gives `value` another type by storing and loading it before `user`. This is for a value that is
 * not in memory already. */
static LLVMValueRef reinterpret(LLVMValueRef value, LLVMTypeRef type, LLVMValueRef user)
{
    LLVMValueRef room = LLVMBuildAlloca(ir_before(ir_first(ir_function_of(user))), type, "");
    LLVMBuilderRef b = ir_before(user);
    LLVMBuildStore(b, value, room);
    return LLVMBuildLoad2(b, type, room, "");
}

/* Returns `value` as a whole of type `type`, for `user` to pass on or return. */
static LLVMValueRef load_whole(LLVMValueRef value, LLVMTypeRef type, LLVMValueRef user)
{
    if (LLVMTypeOf(value) == type)
        return value;
    if (ir_is_pointer(LLVMTypeOf(value))) /* to a struct that was passed in memory */
        return LLVMBuildLoad2(ir_before(user), type, value, "");
    if (LLVMIsALoadInst(value))
        return ir_load_part(ir_before(value), value, 0, type);
    return reinterpret(value, type, user);
}

/* Deletes the stores of a value that first_store has accepted. */
static void delete_stores(LLVMValueRef value)
{
    while (LLVMGetFirstUse(value)) {
        LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(value));
        if (LLVMIsAExtractValueInst(user))
            ir_replace(only_store(user), NULL);
        else
            CLP_ASSERT(LLVMIsAStoreInst(user));
        ir_replace(user, NULL);
    }
}

/* Makes `whole` take the place of `value`, an old parameter or result, which is left unused.
 * `whole` is defined before the instruction `start`. */
static void store_whole(LLVMValueRef value, LLVMValueRef whole, LLVMValueRef start)
{
    LLVMValueRef store = first_store(value);
    if (LLVMTypeOf(value) == LLVMTypeOf(whole)) {
        LLVMReplaceAllUsesWith(value, whole);
    } else if (store) {
        ir_store_part(ir_before(store), store, 0, whole);
        delete_stores(value);
    } else if (LLVMGetFirstUse(value)) {
        LLVMReplaceAllUsesWith(value, reinterpret(whole, LLVMTypeOf(value), start));
    }
}

static void mend_call(LLVMValueRef call, LLVMValueRef function)
{
    ir_values arguments = {0};
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        ir_push(&arguments,
                load_whole(LLVMGetOperand(call, i), LLVMTypeOf(LLVMGetParam(function, i)), call));
    store_whole(call, seam_call_instead(call, function, arguments.items), call);
    ir_replace(call, NULL);
    ir_values_free(&arguments);
}

/* Parameter `index` of `old` pointed to a struct in memory, and `function` gets a value in its
 * place. The body still needs an address, so the value is stored in a new variable. */
static void store_in_copy(LLVMValueRef old, unsigned index, LLVMValueRef function)
{
    LLVMBuilderRef b = ir_before(ir_first(function));
    LLVMValueRef whole = LLVMGetParam(function, index);
    LLVMValueRef copy = LLVMBuildAlloca(b, LLVMTypeOf(whole), "");
    LLVMAttributeRef aligned = ir_param_attribute(old, index, "align");
    if (aligned && LLVMGetEnumAttributeValue(aligned) > LLVMGetAlignment(copy))
        LLVMSetAlignment(copy, (unsigned)LLVMGetEnumAttributeValue(aligned));
    LLVMBuildStore(b, whole, copy);
    LLVMReplaceAllUsesWith(LLVMGetParam(old, index), copy);
}

/* Replaces the function `old` with a function of that type, and mends its body and its calls. */
static void change_type(LLVMValueRef old, LLVMTypeRef type)
{
    LLVMValueRef function = seam_succeed_function(old, type);
    seam_drop_retyped_attributes(function, old);
    seam_move_blocks(old, function);
    for (unsigned i = 0; i < LLVMCountParams(old); i++)
        if (ir_param_attribute(old, i, "byval") && !ir_param_attribute(function, i, "byval"))
            store_in_copy(old, i, function);
        else
            store_whole(LLVMGetParam(old, i), LLVMGetParam(function, i), ir_first(function));
    FOR_BODY (at, function)
        if (LLVMIsAReturnInst(at) && LLVMGetNumOperands(at))
            LLVMSetOperand(at, 0, load_whole(LLVMGetOperand(at, 0), LLVMGetReturnType(type), at));
    ir_values calls = ir_calls_of(old);
    for (size_t i = 0; i < calls.count; i++)
        mend_call(calls.items[i], function);
    ir_values_free(&calls);
    LLVMReplaceAllUsesWith(old, function);
    LLVMDeleteFunction(old);
}

/* NVIDIA's back end copies a `byval` argument member by member, which loses the padding too. So the
 * attribute gets the whole type, in the function and in its calls. */
static void mend_byval(LLVMTargetDataRef layout, LLVMValueRef function, unsigned index,
                       type_rule *rule)
{
    LLVMAttributeRef old = ir_param_attribute(function, index, "byval");
    if (!old)
        return;
    LLVMTypeRef type = LLVMGetTypeAttributeValue(old);
    if (!holds_type(layout, type, rule))
        return;
    LLVMAttributeRef whole = LLVMCreateTypeAttribute(
        LLVMGetTypeContext(type), LLVMGetEnumAttributeKind(old), whole_type(layout, type));
    LLVMAttributeIndex position = index + 1; /* 0 stands for the result */
    LLVMAddAttributeAtIndex(function, position, whole);
    ir_values calls = ir_calls_of(function);
    for (size_t i = 0; i < calls.count; i++)
        LLVMAddCallSiteAttribute(calls.items[i], position, whole);
    ir_values_free(&calls);
}

void gpu_pass_as_integers(LLVMModuleRef module, type_rule *rule)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (LLVMIsDeclaration(function))
            continue;
        for (unsigned i = 0; i < LLVMCountParams(function); i++)
            mend_byval(layout, function, i, rule);
        LLVMTypeRef type = mended_type(layout, function, rule);
        if (type != LLVMGlobalGetValueType(function))
            change_type(function, type);
    }
}

void gpu_pass_unions_whole(LLVMModuleRef module)
{
    gpu_pass_as_integers(module, may_be_padded_union);
}

static LLVMTypeRef type_without_byval(LLVMTargetDataRef layout, LLVMValueRef function)
{
    LLVMTypeRef old = LLVMGlobalGetValueType(function);
    unsigned count = LLVMCountParams(function);
    LLVMTypeRef *types = clp_zalloc(count, sizeof(LLVMTypeRef));
    LLVMGetParamTypes(old, types);
    for (unsigned i = 0; i < count; i++) {
        LLVMAttributeRef passed = ir_param_attribute(function, i, "byval");
        if (passed && LLVMABISizeOfType(layout, LLVMGetTypeAttributeValue(passed)))
            types[i] = whole_type(layout, LLVMGetTypeAttributeValue(passed));
    }
    LLVMTypeRef type = LLVMFunctionType(LLVMGetReturnType(old), types, count, false);
    free(types);
    return type;
}

/* LLVM 22 lets a helper read a struct through the address of its parameter, and ptxas 13.0 drops
 * some such reads. A struct that is passed as a value has no address. */
void gpu_pass_structs_as_integers(LLVMModuleRef module)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (LLVMIsDeclaration(function) || ir_is_kernel(function))
            continue;
        LLVMTypeRef type = type_without_byval(LLVMGetModuleDataLayout(module), function);
        if (type != LLVMGlobalGetValueType(function))
            change_type(function, type);
    }
}
