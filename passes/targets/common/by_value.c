/* Passes and returns a value as an array of integers of the same size and alignment, which is
 * loaded and stored whole.
 *
 * Unions need that. Clang gives one the type of one member, and for a GPU passes values of that
 * type. A value has no padding, so whatever the other members keep there would be lost. */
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

/* Names do not survive a link, so this goes by the shape: one member, and perhaps bytes after it.
 * A struct of that shape comes to no harm. */
static bool may_be_padded_union(LLVMTargetDataRef layout, LLVMTypeRef type)
{
    unsigned count = is_struct(type) ? LLVMCountStructElementTypes(type) : 0;
    if (count == 2) {
        LLVMTypeRef tail = LLVMStructGetTypeAtIndex(type, 1);
        if (ir_int_bits(is_array(tail) ? LLVMGetElementType(tail) : tail) != 8)
            return false;
    }
    return (count == 1 || count == 2) &&
           bytes_in_value(layout, type) < LLVMABISizeOfType(layout, type);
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

static LLVMValueRef only_store(LLVMValueRef value)
{
    LLVMValueRef user = only_user(value);
    return user && LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == value ? user : NULL;
}

typedef struct {
    LLVMValueRef base;
    long long offset;
} place;

static place place_of(LLVMValueRef store)
{
    place found;
    found.base = seam_constant_base(LLVMGetModuleDataLayout(ir_module_of(store)),
                                    LLVMGetOperand(store, 1), &found.offset);
    return found;
}

/* Whether the instruction stores member `index` of `value`, which is taken out only for that. */
static bool stores_member(LLVMValueRef at, LLVMValueRef value, unsigned index)
{
    LLVMValueRef member =
        LLVMIsAStoreInst(at) ? LLVMIsAExtractValueInst(LLVMGetOperand(at, 0)) : NULL;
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
    for (unsigned i = 0; i < ir_member_count(type); i++, at = next_with_effect(at)) {
        long long offset = start.offset + (long long)LLVMOffsetOfElement(layout, type, i);
        if (!stores_member(at, value, i) || place_of(at).base != start.base ||
            place_of(at).offset != offset)
            return false;
    }
    return true;
}

/* Clang only stores an argument or a result, whole or member by member. This is the store of its
 * first byte, or NULL for a value that is used otherwise. */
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
    bool is_all = first && uses == ir_member_count(LLVMTypeOf(value));
    return is_all && stores_all_members(first, value) ? first : NULL;
}

/* For AMD, Clang may pass a struct's first member apart, and store it in the function's copy. */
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

/* Through memory, before `user`. For a value that is not in memory already. */
static LLVMValueRef reinterpret(LLVMValueRef value, LLVMTypeRef type, LLVMValueRef user)
{
    LLVMValueRef room = LLVMBuildAlloca(ir_before(ir_first(ir_function_of(user))), type, "");
    LLVMBuilderRef b = ir_before(user);
    LLVMBuildStore(b, value, room);
    return LLVMBuildLoad2(b, type, room, "");
}

/* What `user` passes on in the place of `value`. */
static LLVMValueRef load_whole(LLVMValueRef value, LLVMTypeRef type, LLVMValueRef user)
{
    if (LLVMTypeOf(value) == type)
        return value;
    if (ir_is_pointer(LLVMTypeOf(value))) /* to a struct that was passed in memory */
        return LLVMBuildLoad2(ir_before(user), type, value, "");
    return LLVMIsALoadInst(value) ? ir_load_part(ir_before(value), value, 0, type)
                                  : reinterpret(value, type, user);
}

/* Makes `whole` do the work of `value`. It is at hand from `start` on. */
static void store_whole(LLVMValueRef value, LLVMValueRef whole, LLVMValueRef start)
{
    LLVMValueRef store = first_store(value);
    if (LLVMTypeOf(value) == LLVMTypeOf(whole)) {
        LLVMReplaceAllUsesWith(value, whole);
    } else if (store) {
        ir_store_part(ir_before(store), store, 0, whole);
        for (LLVMUseRef use; (use = LLVMGetFirstUse(value));) {
            LLVMValueRef user = LLVMGetUser(use);
            if (LLVMIsAExtractValueInst(user))
                ir_replace(only_store(user), NULL);
            ir_replace(user, NULL);
        }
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

/* For a struct that was passed in memory. */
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

/* NVIDIA's back end copies such an argument member by member. */
static void mend_byval(LLVMTargetDataRef layout, LLVMValueRef function, unsigned index,
                       type_rule *rule)
{
    LLVMAttributeRef old = ir_param_attribute(function, index, "byval");
    LLVMTypeRef type = old ? LLVMGetTypeAttributeValue(old) : NULL;
    if (!type || !holds_type(layout, type, rule))
        return;
    LLVMAttributeRef whole = LLVMCreateTypeAttribute(
        LLVMGetTypeContext(type), LLVMGetEnumAttributeKind(old), whole_type(layout, type));
    LLVMAddAttributeAtIndex(function, index + 1, whole);
    ir_values calls = ir_calls_of(function);
    for (size_t i = 0; i < calls.count; i++)
        LLVMAddCallSiteAttribute(calls.items[i], index + 1, whole);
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
 * some such reads. A value has no address. */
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
