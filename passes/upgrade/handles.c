/* Gives the handles that handle_sets.h finds their types, in three steps:
 *  1. Each member of a set changes its type in place, which leaves the module invalid.
 *  2. A function whose parameters or result have changed gets a successor of the new type.
 *  3. Each instruction is made to fit its operands. A constant gets the type that its place now
 *     asks for, a number becomes a sampler, and a call of a builtin gets the right overload. */
#include "seam/handles.h"
#include "ir/builtins.h"
#include "seam/parameters.h"
#include "seam/retype.h"
#include "upgrade/builtin_handles.h"
#include "upgrade/handle_sets.h"
#include "upgrade/upgrade.h"

#include <stdlib.h>

typedef struct {
    handle_sets sets;
    clp_map results;    /* from each function that returns a handle to the index of its set */
    worklist functions; /* whose types change */
    bool has_changed;
    clp_buf *error;
} upgrade;

static LLVMTypeRef type_of_set(const upgrade *u, size_t index, LLVMValueRef member)
{
    return handle_type(ir_context_of(member), u->sets.items[index].kind);
}

/* The function in which a member of a set is, for messages. */
static const char *place_of(const handle_set *set)
{
    for (size_t i = 0; i < set->members.all.count; i++) {
        LLVMValueRef member = set->members.all.items[i];
        if (LLVMIsAArgument(member))
            return ir_name(LLVMGetParamParent(member));
        if (LLVMIsAInstruction(member))
            return ir_name(ir_function_of(member));
    }
    return "";
}

/* Reports an instruction that treats a handle as what it no longer is. */
static bool refuse_use(const upgrade *u, const handle_row *row, LLVMValueRef at)
{
    clp_fail(u->error,
             "'%s' treats a value of type %s_t as a number or an address, and clpipe keeps that "
             "type opaque",
             ir_name(ir_function_of(at)), row->name);
    return ir_fail(u->error, "", at);
}

static bool check_set(const upgrade *u, const handle_set *set)
{
    if (!handle_is_settled(set->kind))
        return clp_fail(u->error,
                        "in '%s', a value of type %s_t is also used as another type, or against "
                        "its access qualifier",
                        place_of(set), set->kind.row->name);
    return !set->misuse || refuse_use(u, set->kind.row, set->misuse);
}

/* The type with the same arrays as `shape`, and with `handle` inside them. */
static LLVMTypeRef shaped_like(LLVMTypeRef shape, LLVMTypeRef handle)
{
    if (LLVMGetTypeKind(shape) != LLVMArrayTypeKind)
        return handle;
    return LLVMArrayType(shaped_like(LLVMGetElementType(shape), handle), LLVMGetArrayLength(shape));
}

/* Replaces a function with one of another type, and returns that. Its calls go through casts. */
static LLVMValueRef succeed(LLVMValueRef old, LLVMTypeRef type)
{
    LLVMValueRef function = seam_succeed_function(old, type);
    seam_drop_retyped_attributes(function, old);
    seam_move_blocks(old, function);
    for (unsigned i = 0; !LLVMIsDeclaration(function) && i < LLVMCountParams(old); i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(old, i), LLVMGetParam(function, i));
    LLVMReplaceAllUsesWith(old, LLVMConstPointerCast(function, LLVMTypeOf(old)));
    LLVMDeleteFunction(old);
    return function;
}

static void retype_function(const upgrade *u, LLVMValueRef function)
{
    unsigned count = LLVMCountParams(function);
    LLVMTypeRef *params = clp_zalloc(count, sizeof(LLVMTypeRef));
    for (unsigned i = 0; i < count; i++)
        params[i] = LLVMTypeOf(LLVMGetParam(function, i));
    LLVMTypeRef result = ir_result_type(function);
    size_t index;
    if (clp_map_get(&u->results, function, &index))
        result = type_of_set(u, index, function);
    bool takes_more = LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));
    function = succeed(function, LLVMFunctionType(result, params, count, takes_more));
    if (ir_is_kernel(function))
        handle_describe_arguments(function);
    free(params);
}

/* A sampler at a program's scope is a variable in SPIR 1.2, and today a constant at each use. */
static LLVMValueRef known_number(LLVMValueRef number)
{
    if (!LLVMIsALoadInst(number))
        return number;
    LLVMValueRef variable = LLVMIsAGlobalVariable(LLVMGetOperand(number, IR_LOAD_POINTER));
    if (!variable || !LLVMIsGlobalConstant(variable))
        return number;
    LLVMValueRef start = LLVMGetInitializer(variable);
    return start && LLVMTypeOf(start) == LLVMTypeOf(number) ? start : number;
}

static bool is_cast_of_all_ones(LLVMValueRef value)
{
    if (!ir_is_expression(value, LLVMIntToPtr))
        return false;
    LLVMValueRef number = LLVMGetOperand(value, 0);
    return number == LLVMConstAllOnes(LLVMTypeOf(number));
}

/* Builds `value` as a handle of `type`, before the instruction. NULL if it cannot be one. */
static LLVMValueRef as_handle(LLVMValueRef value, LLVMTypeRef type, LLVMValueRef before)
{
    const handle_row *row = handle_kind_of_type(type).row;
    LLVMTypeRef old = LLVMTypeOf(value);
    if (LLVMIsUndef(value))
        return LLVMGetUndef(type);
    if (row->family == HANDLE_SAMPLER && old == LLVMInt32TypeInContext(ir_context_of(value))) {
        LLVMValueRef number = known_number(value);
        LLVMValueRef call =
            builtin_call_mangled(ir_before(before), BUILTIN_MAKE_SAMPLER, type, &number, 1);
        seam_refit_call(call, ir_callee(call));
        return call;
    }
    if (handle_null_is_all_ones(type) && is_cast_of_all_ones(value))
        return LLVMConstNull(type);
    if (!LLVMIsAConstantPointerNull(value))
        return NULL;
    /* An image's type has no null in every LLVM, and no program can use a null image. */
    return row->family == HANDLE_IMAGE ? LLVMGetUndef(type) : LLVMConstNull(type);
}

/* A phi's operand is made in the block from which it comes. */
static bool fit_operand(upgrade *u, LLVMValueRef at, unsigned index, LLVMTypeRef type)
{
    LLVMValueRef value = LLVMGetOperand(at, index);
    if (LLVMTypeOf(value) == type)
        return true;
    LLVMValueRef before = at;
    if (LLVMIsAPHINode(at))
        before = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(at, index));
    LLVMValueRef handle = as_handle(value, type, before);
    if (!handle)
        return refuse_use(u, handle_kind_of_type(type).row, at);
    u->has_changed = true;
    LLVMSetOperand(at, index, handle);
    /* A block that comes to a phi by several edges must bring one value. */
    for (unsigned i = index + 1; LLVMIsAPHINode(at) && i < LLVMCountIncoming(at); i++)
        if (LLVMGetIncomingBlock(at, i) == LLVMGetIncomingBlock(at, index))
            LLVMSetOperand(at, i, handle);
    return true;
}

/* Constants that are stored through a pointer to handles become handles. Data of other types may
 * share the memory, and is stored as before. */
static bool fit_stores(upgrade *u, LLVMValueRef pointer, LLVMTypeRef type)
{
    bool holds_numbers =
        handle_storage_type(pointer) == LLVMInt32TypeInContext(ir_context_of(pointer));
    FOR_USES (use, pointer) {
        LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
        if (!store || LLVMGetOperand(store, IR_STORE_POINTER) != pointer)
            continue;
        LLVMValueRef value = LLVMGetOperand(store, IR_STORE_VALUE);
        bool is_handle =
            holds_numbers || (LLVMIsAConstant(value) && ir_is_pointer(LLVMTypeOf(value)));
        if (is_handle && !fit_operand(u, store, IR_STORE_VALUE, type))
            return false;
    }
    return true;
}

/* This may replace a global variable. */
static void retype_storage(LLVMValueRef pointer, LLVMTypeRef handle)
{
    LLVMTypeRef old = handle_storage_type(pointer);
    if (!old || shaped_like(old, handle) == old)
        return;
    if (LLVMIsAInstruction(pointer))
        seam_change_storage_type(pointer, shaped_like(old, handle));
    else if (!LLVMIsDeclaration(pointer))
        ir_retype_variable(pointer, LLVMGetUndef(shaped_like(old, handle)));
}

static void retype_handle(upgrade *u, size_t index, LLVMValueRef member)
{
    if (LLVMIsAFunction(member)) {
        clp_map_put(&u->results, member, index);
        worklist_add(&u->functions, member);
        return;
    }
    seam_change_type(member, type_of_set(u, index, member));
    if (LLVMIsAArgument(member))
        worklist_add(&u->functions, LLVMGetParamParent(member));
}

static bool retype_set(upgrade *u, size_t index)
{
    const handle_set *set = &u->sets.items[index];
    const ir_values *members = &set->members.all;
    for (size_t i = 0; i < members->count; i++)
        if (handle_set_depth(set, members->items[i]) == 0)
            retype_handle(u, index, members->items[i]);
    for (size_t i = 0; i < members->count; i++) {
        LLVMValueRef pointer = members->items[i];
        if (handle_set_depth(set, pointer) != 1 || LLVMIsAFunction(pointer))
            continue;
        LLVMTypeRef type = type_of_set(u, index, pointer);
        if (!fit_stores(u, pointer, type))
            return false;
        retype_storage(pointer, type);
    }
    return true;
}

/* Makes the operands from `first` on handles of `type`. Does nothing if that is no handle's. */
static bool fit_operands(upgrade *u, LLVMValueRef at, unsigned first, LLVMTypeRef type)
{
    if (!handle_kind_of_type(type).row)
        return true;
    for (unsigned i = first; i < ir_operand_count(at); i++)
        if (!fit_operand(u, at, i, type))
            return false;
    return true;
}

/* Makes an argument a handle of the kind, unless it is one already, with any access. */
static bool fit_argument(upgrade *u, LLVMValueRef call, unsigned index, handle_kind kind)
{
    handle_kind given = handle_kind_of_type(LLVMTypeOf(LLVMGetOperand(call, index)));
    if (!kind.row || (given.row == kind.row && handle_is_settled(given)))
        return true;
    return fit_operand(u, call, index, handle_type(ir_context_of(call), handle_settle(kind, 0)));
}

/* SPIR's headers said that reading an image touches no memory. That is wrong for one that can also
 * be written. */
static void drop_purity(LLVMValueRef function_or_call)
{
    ir_remove_attribute(function_or_call, "readnone");
    ir_remove_attribute(function_or_call, "memory");
}

/* Returns the builtin that the call should have, by the kind of its first argument. That is
 * declared if need be, and may still have the wrong type. */
static LLVMValueRef choose_overload(LLVMValueRef call, LLVMValueRef old)
{
    handle_kind first = handle_kind_of_type(LLVMTypeOf(LLVMGetOperand(call, 0)));
    clp_buf name = {0};
    builtin_name_for(ir_name(old), first, &name);
    LLVMValueRef function = LLVMGetNamedFunction(ir_module_of(call), name.data);
    if (!function) {
        function = LLVMAddFunction(ir_module_of(call), name.data, LLVMGlobalGetValueType(old));
        LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
        seam_copy_function_attributes(function, old);
    }
    if (function != old && first.accesses == HANDLE_READ_WRITE) {
        drop_purity(function);
        drop_purity(call);
    }
    clp_buf_free(&name);
    return function;
}

static bool fit_builtin_call(upgrade *u, LLVMValueRef call, const builtin_handles *handles)
{
    LLVMValueRef old = ir_final_callee(call), function = old;
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count && i < BUILTIN_HANDLE_PARAMS; i++)
        if (!handles->params[i].is_pointed_to && !fit_argument(u, call, i, handles->params[i].kind))
            return false;
    if (count && handles->params[0].kind.row && !handles->params[0].is_pointed_to)
        function = choose_overload(call, old);
    seam_refit_call(call, function);
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    if (function != old) {
        seam_drop_dead_constant_users(old);
        if (!LLVMGetFirstUse(old))
            LLVMDeleteFunction(old);
    }
    if (LLVMIsDeclaration(function) && LLVMGlobalGetValueType(function) != type)
        succeed(function, type);
    return true;
}

static bool fit_call(upgrade *u, LLVMValueRef call)
{
    LLVMValueRef function = ir_final_callee(call);
    builtin_handles handles;
    if (!function || LLVMGetIntrinsicID(function))
        return true;
    if (builtin_handles_of(function, &handles))
        return fit_builtin_call(u, call, &handles);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call) && i < LLVMCountParams(function); i++)
        if (!fit_argument(u, call, i, handle_kind_of_type(LLVMTypeOf(LLVMGetParam(function, i)))))
            return false;
    seam_refit_call(call, function);
    return true;
}

/* What gave a handle another type, or froze it, has nothing left to do. */
static bool fit_cast(upgrade *u, LLVMValueRef cast)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    if (!handle_kind_of_type(LLVMTypeOf(cast)).row)
        return true;
    if (LLVMIsAConstant(source) && !fit_operand(u, cast, 0, LLVMTypeOf(cast)))
        return false;
    source = LLVMGetOperand(cast, 0);
    if (LLVMTypeOf(source) == LLVMTypeOf(cast))
        ir_replace(cast, source);
    return true;
}

/* This may delete the instruction. */
static bool fit_instruction(upgrade *u, LLVMValueRef at)
{
    switch (LLVMGetInstructionOpcode(at)) {
    case LLVMCall:
        return fit_call(u, at);
    case LLVMPHI:
        return fit_operands(u, at, 0, LLVMTypeOf(at));
    case LLVMSelect:
        return fit_operands(u, at, IR_SELECT_YES, LLVMTypeOf(at));
    case LLVMRet:
        return fit_operands(u, at, 0, ir_result_type(ir_function_of(at)));
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
    case LLVMFreeze:
        return fit_cast(u, at);
    default:
        return true;
    }
}

/* The bodies are listed first, since fitting a call may delete and add declarations. */
static bool fit_module(upgrade *u, LLVMModuleRef module)
{
    ir_values instructions = {0};
    FOR_FUNCTIONS (function, module)
        FOR_BODY (at, function)
            ir_push(&instructions, at);
    bool ok = true;
    for (size_t i = 0; ok && i < instructions.count; i++)
        ok = fit_instruction(u, instructions.items[i]);
    ir_values_free(&instructions);
    return ok;
}

/* Typed pointers can hold handles in ways that the sets do not follow, such as in a struct. */
static bool finish(LLVMModuleRef module, clp_buf *error)
{
    clp_buf problem = {0};
    bool is_valid = ir_verify(module, &problem);
    if (!is_valid)
        clp_fail(error, "the IR keeps an image or a sampler where OpenCL C does not allow one: %s",
                 problem.data);
    clp_buf_free(&problem);
    FOR_FUNCTIONS (function, module)
        if (is_valid)
            ir_sweep(function); /* for the loads that known_number has passed by */
    return is_valid;
}

bool upgrade_handles(LLVMModuleRef module, clp_buf *error)
{
    upgrade u = {.sets = handle_sets_part(module), .error = error};
    bool ok = true;
    for (size_t i = 0; ok && i < u.sets.count; i++)
        ok = check_set(&u, &u.sets.items[i]);
    for (size_t i = 0; ok && i < u.sets.count; i++)
        ok = retype_set(&u, i);
    for (size_t i = 0; ok && i < u.functions.all.count; i++)
        retype_function(&u, u.functions.all.items[i]);
    if (ok)
        ok = fit_module(&u, module);
    if (ok && (u.sets.count || u.has_changed))
        ok = finish(module, error);
    handle_sets_free(&u.sets);
    clp_map_free(&u.results);
    worklist_free(&u.functions);
    return ok;
}
