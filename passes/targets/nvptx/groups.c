/* Defines the sub-group and work-group functions for every type, by calls of the few pieces in
 * device/groups.cl. There are two main families:
 *
 * - A mover, such as a shuffle or a broadcast, only moves bits between work-items. It is done a
 *   32-bit word at a time, by the same builtin for uint.
 * - A fold is a reduction or a scan. Its name is parsed into the arguments of one general piece:
 *
 *       sub_group_reduce_max(short x)
 *           ->  __fold_warp((uint)x, (uint)SHRT_MIN, FOLD_SIGNED_MAX, FOLD_REDUCE, WARP_SIZE) */
#include "targets/nvptx/bodies.h"
#include "targets/nvptx/device/folds.h"

#include <math.h>
#include <string.h>

#define SCRATCH "__group_scratch"
enum { WORD_BITS = 32 };

static const builtin_param UINT_PARAM = {"j", .lanes = 1};

static const char MOVERS[] =
    "sub_group_broadcast sub_group_broadcast_first sub_group_non_uniform_broadcast "
    "sub_group_shuffle sub_group_shuffle_xor sub_group_shuffle_up sub_group_shuffle_down "
    "sub_group_rotate sub_group_clustered_rotate work_group_broadcast";

/* A fold's name has one part from each of these three tables, perhaps with "logical_" before the
 * last. Of the groups, the first that matches counts. */
static const struct {
    const char *prefix, *piece;
} GROUPS[] = {{"sub_group_non_uniform_", "__fold_active"},
              {"sub_group_clustered_", "__fold_active"},
              {"sub_group_", "__fold_warp"},
              {"work_group_", "__fold_group"}};
static const char *const KINDS[] = {[FOLD_REDUCE] = "reduce_",
                                    [FOLD_INCLUSIVE] = "scan_inclusive_",
                                    [FOLD_EXCLUSIVE] = "scan_exclusive_"};
static const char *const OPERATIONS[] = {
    [FOLD_ADD] = "add", [FOLD_MUL] = "mul", [FOLD_MIN] = "min", [FOLD_MAX] = "max",
    [FOLD_AND] = "and", [FOLD_OR] = "or",   [FOLD_XOR] = "xor"};

typedef struct {
    const char *piece;
    unsigned kind, operation; /* as device/folds.h numbers them */
    bool is_logical;          /* every value but 0 counts as 1 */
} fold;

/* These two each read one part of a name into `out`. They return the rest of the name, or NULL. */
static const char *parse_group(const char *name, fold *out)
{
    for (size_t i = 0; i < CLP_COUNT(GROUPS); i++) {
        const char *rest = clp_after(name, GROUPS[i].prefix);
        if (rest) {
            out->piece = GROUPS[i].piece;
            return rest;
        }
    }
    return NULL;
}

static const char *parse_kind(const char *name, fold *out)
{
    for (unsigned kind = 0; kind < CLP_COUNT(KINDS); kind++) {
        const char *rest = clp_after(name, KINDS[kind]);
        if (rest) {
            out->kind = kind;
            return rest;
        }
    }
    return NULL;
}

static bool parse_fold(const char *name, fold *out)
{
    const char *rest = parse_group(name, out);
    if (!rest)
        return false;
    rest = parse_kind(rest, out);
    if (!rest)
        return false;
    out->is_logical = clp_starts_with(rest, "logical_");
    if (out->is_logical)
        rest += strlen("logical_");
    for (unsigned operation = 0; operation < CLP_COUNT(OPERATIONS); operation++) {
        if (clp_equal(rest, OPERATIONS[operation])) {
            out->operation = operation;
            return true;
        }
    }
    return false;
}

static double real_identity(unsigned operation)
{
    switch (operation) {
    case FOLD_MIN:
        return INFINITY;
    case FOLD_MAX:
        return -INFINITY;
    case FOLD_MUL:
        return 1;
    default:
        return 0;
    }
}

/* The value that the operation ignores, which an exclusive scan gives its first work-item. */
static LLVMValueRef identity_of(const fold *wanted, LLVMTypeRef type)
{
    if (ir_int_bits(type) == 0)
        return LLVMConstReal(type, real_identity(wanted->operation));
    unsigned long long sign_bit = 1ULL << (ir_int_bits(type) - 1);
    switch (wanted->operation) {
    case FOLD_MUL:
        return ir_int(type, 1);
    case FOLD_MIN:
    case FOLD_AND:
        return ir_int(type, wanted->is_logical ? 1 : -1);
    case FOLD_SIGNED_MIN:
        return LLVMConstInt(type, sign_bit - 1, false);
    case FOLD_SIGNED_MAX:
        return LLVMConstInt(type, sign_bit, false);
    default:
        return ir_int(type, 0);
    }
}

/* Converts a number to one of the four types that the pieces take: uint, ulong, float and double.
 * Sets `param` to that type. */
static LLVMValueRef widen(LLVMBuilderRef b, LLVMValueRef x, bool is_signed, builtin_param *param)
{
    LLVMTypeRef type = LLVMTypeOf(x);
    bool is_integer = ir_int_bits(type) > 0;
    *param = (builtin_param){.lanes = 1};
    if (ir_scalar_bits(type) == 64) {
        body_set_scalar(param, is_integer ? "m" : "d");
        return x;
    }
    if (is_integer) {
        body_set_scalar(param, "j");
        return LLVMBuildIntCast2(b, x, ir_int_like(type, WORD_BITS), is_signed, "");
    }
    body_set_scalar(param, "f");
    return LLVMBuildFPCast(b, x, LLVMFloatTypeInContext(LLVMGetTypeContext(type)), "");
}

static void define_fold(LLVMValueRef builtin, const builtin_signature *own, fold wanted)
{
    enum { VALUE, IDENTITY, OPERATION, KIND, CLUSTER, COUNT }; /* the parameters of a piece */
    LLVMValueRef params[BUILTIN_MAX_ARGS];
    LLVMBuilderRef b = body_start(builtin, params);
    LLVMValueRef x = params[0];
    LLVMTypeRef type = LLVMTypeOf(x);
    LLVMContextRef context = LLVMGetTypeContext(type);
    bool is_signed = body_is_signed(&own->params[0]);
    if (is_signed && wanted.operation == FOLD_MIN)
        wanted.operation = FOLD_SIGNED_MIN;
    if (is_signed && wanted.operation == FOLD_MAX)
        wanted.operation = FOLD_SIGNED_MAX;
    if (wanted.is_logical)
        x = LLVMBuildZExt(b, LLVMBuildIsNotNull(b, x, ""), type, "");

    builtin_signature piece = {
        .params = {[OPERATION] = UINT_PARAM, [KIND] = UINT_PARAM, [CLUSTER] = UINT_PARAM},
        .count = COUNT};
    body_set_name(&piece, wanted.piece);
    bool is_clustered = own->count > 1;
    LLVMValueRef args[COUNT];
    args[VALUE] = widen(b, x, is_signed, &piece.params[VALUE]);
    args[IDENTITY] = widen(b, identity_of(&wanted, type), is_signed, &piece.params[IDENTITY]);
    args[OPERATION] = ir_i32(context, wanted.operation);
    args[KIND] = ir_i32(context, wanted.kind);
    args[CLUSTER] = is_clustered ? params[1] : ir_i32(context, WARP_SIZE);

    LLVMValueRef result = builtin_call(b, &piece, LLVMTypeOf(args[VALUE]), args);
    if (ir_int_bits(type))
        result = LLVMBuildTruncOrBitCast(b, result, type, "");
    else
        result = LLVMBuildFPCast(b, result, type, "");
    LLVMBuildRet(b, result);
}

static void define_all_equal(LLVMValueRef builtin)
{
    LLVMValueRef args[BUILTIN_MAX_ARGS];
    LLVMBuilderRef b = body_start(builtin, args);
    builtin_signature piece = {"__all_equal", .count = 1};
    args[0] = widen(b, args[0], false, &piece.params[0]);
    LLVMBuildRet(b, builtin_call(b, &piece, body_result_type(builtin), args));
}

/* Casts the value to one long integer, pads that to whole words, moves each word, and casts back.
 * `piece` comes as the builtin's own signature. */
static void define_mover(LLVMValueRef builtin, builtin_signature piece)
{
    LLVMValueRef args[BUILTIN_MAX_ARGS];
    LLVMBuilderRef b = body_start(builtin, args);
    LLVMTypeRef type = LLVMTypeOf(args[0]);
    LLVMContextRef context = LLVMGetTypeContext(type);
    unsigned bits = ir_scalar_bits(type) * ir_lanes(type);
    unsigned word_count = (bits + WORD_BITS - 1) / WORD_BITS;
    LLVMTypeRef word = LLVMIntTypeInContext(context, WORD_BITS);
    LLVMTypeRef exact = LLVMIntTypeInContext(context, bits);
    LLVMTypeRef padded = LLVMIntTypeInContext(context, word_count * WORD_BITS);
    LLVMTypeRef words = word_count > 1 ? LLVMVectorType(word, word_count) : word;

    LLVMValueRef value = LLVMBuildBitCast(b, args[0], exact, "");
    value = LLVMBuildZExtOrBitCast(b, value, padded, "");
    value = LLVMBuildBitCast(b, value, words, "");

    LLVMValueRef moved[2 * NVPTX_MOST_LANES]; /* a lane has two words at most */
    piece.params[0] = UINT_PARAM;
    for (unsigned i = 0; i < word_count; i++) {
        args[0] = ir_lane(b, value, i);
        moved[i] = builtin_call(b, &piece, word, args);
    }

    value = LLVMBuildBitCast(b, ir_gather(b, words, moved), padded, "");
    value = LLVMBuildTruncOrBitCast(b, value, exact, "");
    LLVMBuildRet(b, LLVMBuildBitCast(b, value, type, ""));
}

/* Defines the function that gives the work-group pieces their local memory, with a slot for each
 * warp. device/groups.cl cannot, since OpenCL C declares local memory only in kernels. */
static void define_scratch(LLVMModuleRef module)
{
    enum { MOST_WARPS = 32 }; /* in a group */
    if (LLVMGetNamedFunction(module, SCRATCH))
        return;
    LLVMTypeRef slot = LLVMInt64TypeInContext(LLVMGetModuleContext(module));
    LLVMTypeRef slots = LLVMArrayType(slot, MOST_WARPS);
    LLVMValueRef memory = ir_add_variable(module, "__group_slots", IR_LOCAL, LLVMGetUndef(slots));
    LLVMValueRef function =
        LLVMAddFunction(module, SCRATCH, LLVMFunctionType(LLVMTypeOf(memory), NULL, 0, false));
    LLVMSetAlignment(memory, sizeof(uint64_t));
    LLVMBuildRet(body_start(function, NULL), memory);
}

/* libclc lacks the asynchronous copies and prefetch for vectors of three, which OpenCL copies as
 * vectors of four. `three` points at the "Dv3_" in the builtin's mangled name. */
static void define_copy(LLVMValueRef builtin, const char *three)
{
    LLVMValueRef args[BUILTIN_MAX_ARGS];
    LLVMBuilderRef b = body_start(builtin, args);
    const char *symbol = ir_name(builtin);
    clp_buf name = {0};
    clp_buf_printf(&name, "%.*sDv4_%s", (int)(three - symbol), symbol, three + strlen("Dv3_"));
    LLVMValueRef result = builtin_call_mangled(b, name.data, body_result_type(builtin), args,
                                               LLVMCountParams(builtin));
    body_return(b, builtin, result);
    clp_buf_free(&name);
}

static void define(LLVMValueRef builtin, const char *name)
{
    const char *three = strstr(ir_name(builtin), "Dv3_");
    if (three && (clp_starts_with(name, "async_work_group_") || clp_equal(name, "prefetch")))
        define_copy(builtin, three);
    if (clp_starts_with(name, "work_group_") && !clp_equal(name, "work_group_barrier"))
        define_scratch(LLVMGetGlobalParent(builtin));

    builtin_signature own;
    if (!body_read_signature(builtin, &own))
        return;
    const builtin_param *value = &own.params[0];
    if (value->is_pointer || value->lanes > NVPTX_MOST_LANES)
        return;
    bool is_vector = value->lanes > 1;
    bool is_uint = !is_vector && body_is_scalar(value, "j"); /* the library has its movers */
    fold wanted;
    if (clp_has_word(MOVERS, name) && !is_uint)
        define_mover(builtin, own);
    else if (!is_vector && parse_fold(name, &wanted))
        define_fold(builtin, &own, wanted);
    else if (!is_vector && clp_equal(name, "sub_group_non_uniform_all_equal"))
        define_all_equal(builtin);
}

void nvptx_define_groups(LLVMModuleRef module)
{
    body_each_missing(module, define);
}
