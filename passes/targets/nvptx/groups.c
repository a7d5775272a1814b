/* Sub-group and work-group functions of every type, from the few in device/groups.cl. */
#include "targets/nvptx/bodies.h"
#include "targets/nvptx/device/folds.h"

#include <math.h>
#include <string.h>

#define SCRATCH "__group_scratch"

/* These only move bits, and the library has them for uint. */
static const char MOVERS[] =
    "sub_group_broadcast sub_group_broadcast_first sub_group_non_uniform_broadcast "
    "sub_group_shuffle sub_group_shuffle_xor sub_group_shuffle_up sub_group_shuffle_down "
    "sub_group_rotate sub_group_clustered_rotate work_group_broadcast";

/* A fold's name has one part from each of these three tables. */
static const char *const GROUPS[][2] = {{"sub_group_non_uniform_", "__fold_active"},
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
    unsigned kind, operation;
    bool is_logical;
} fold;

static bool parse_fold(const char *name, fold *f)
{
    const char *kind = NULL, *operation = NULL;
    for (size_t i = 0; !kind && i < CLP_COUNT(GROUPS); i++) {
        kind = clp_after(name, GROUPS[i][0]);
        f->piece = GROUPS[i][1];
    }
    for (unsigned i = 0; kind && !operation && i < CLP_COUNT(KINDS); i++) {
        operation = clp_after(kind, KINDS[i]);
        f->kind = i;
    }
    if (!operation)
        return false;
    f->is_logical = clp_starts_with(operation, "logical_");
    operation += f->is_logical ? strlen("logical_") : 0;
    for (f->operation = 0; f->operation < CLP_COUNT(OPERATIONS); f->operation++)
        if (clp_equal(operation, OPERATIONS[f->operation]))
            return true;
    return false;
}

static LLVMValueRef identity_of(const fold *f, LLVMTypeRef type)
{
    if (!ir_int_bits(type) && (f->operation == FOLD_MIN || f->operation == FOLD_MAX))
        return LLVMConstReal(type, f->operation == FOLD_MIN ? INFINITY : -INFINITY);
    if (!ir_int_bits(type))
        return LLVMConstReal(type, f->operation == FOLD_MUL);
    unsigned long long sign = 1ULL << (ir_int_bits(type) - 1);
    switch (f->operation) {
    case FOLD_MUL:
        return ir_int(type, 1);
    case FOLD_MIN:
    case FOLD_AND:
        return ir_int(type, f->is_logical ? 1 : -1);
    case FOLD_SIGNED_MIN:
        return LLVMConstInt(type, sign - 1, false);
    case FOLD_SIGNED_MAX:
        return LLVMConstInt(type, sign, false);
    default:
        return ir_int(type, 0);
    }
}

/* A number as one of the four types that the pieces take. Sets `param` to that type. */
static LLVMValueRef widen(LLVMBuilderRef b, LLVMValueRef x, bool has_sign, builtin_param *param)
{
    LLVMTypeRef type = LLVMTypeOf(x);
    bool is_wide = ir_scalar_bits(type) == 64;
    *param = (builtin_param){.lanes = 1};
    if (ir_int_bits(type)) {
        body_set_scalar(param, is_wide ? "m" : "j");
        return is_wide ? x : LLVMBuildIntCast2(b, x, ir_int_like(type, 32), has_sign, "");
    }
    body_set_scalar(param, is_wide ? "d" : "f");
    return is_wide ? x
                   : LLVMBuildFPCast(b, x, LLVMFloatTypeInContext(LLVMGetTypeContext(type)), "");
}

static void define_fold(LLVMValueRef builtin, const builtin_signature *own, fold f)
{
    LLVMValueRef params[BUILTIN_MAX_ARGS];
    LLVMBuilderRef b = body_start(builtin, params);
    LLVMValueRef x = params[0];
    LLVMTypeRef type = LLVMTypeOf(x);
    LLVMContextRef context = LLVMGetTypeContext(type);
    bool has_sign = body_is_signed(own->params);
    if (has_sign && (f.operation == FOLD_MIN || f.operation == FOLD_MAX))
        f.operation = f.operation == FOLD_MIN ? FOLD_SIGNED_MIN : FOLD_SIGNED_MAX;
    if (f.is_logical)
        x = LLVMBuildZExt(b, LLVMBuildIsNotNull(b, x, ""), type, "");

    const builtin_param word = {"j", .lanes = 1};
    builtin_signature piece = {.params = {[2] = word, word, word}, .count = 5};
    body_set_name(&piece, f.piece);
    LLVMValueRef args[] = {widen(b, x, has_sign, &piece.params[0]),
                           widen(b, identity_of(&f, type), has_sign, &piece.params[1]),
                           ir_i32(context, f.operation), ir_i32(context, f.kind),
                           own->count > 1 ? params[1] : ir_i32(context, WARP_SIZE)};
    LLVMValueRef result = builtin_call(b, &piece, LLVMTypeOf(args[0]), args);
    LLVMBuildRet(b, ir_int_bits(type) ? LLVMBuildTruncOrBitCast(b, result, type, "")
                                      : LLVMBuildFPCast(b, result, type, ""));
}

static void define_all_equal(LLVMValueRef builtin)
{
    LLVMValueRef args[BUILTIN_MAX_ARGS];
    LLVMBuilderRef b = body_start(builtin, args);
    builtin_signature piece = {"__all_equal", .count = 1};
    args[0] = widen(b, args[0], false, piece.params);
    LLVMBuildRet(b, builtin_call(b, &piece, body_result_type(builtin), args));
}

/* Moves the value as 32-bit words. */
static void define_mover(LLVMValueRef builtin, builtin_signature piece)
{
    LLVMValueRef args[BUILTIN_MAX_ARGS], moved[2 * NVPTX_MOST_LANES];
    LLVMBuilderRef b = body_start(builtin, args);
    LLVMTypeRef type = LLVMTypeOf(args[0]);
    LLVMContextRef context = LLVMGetTypeContext(type);
    unsigned bits = ir_scalar_bits(type) * ir_lanes(type), count = (bits + 31) / 32;
    LLVMTypeRef word = LLVMInt32TypeInContext(context), exact = LLVMIntTypeInContext(context, bits);
    LLVMTypeRef padded = LLVMIntTypeInContext(context, count * 32);
    LLVMTypeRef words = count > 1 ? LLVMVectorType(word, count) : word;
    LLVMValueRef all =
        LLVMBuildZExtOrBitCast(b, LLVMBuildBitCast(b, args[0], exact, ""), padded, "");
    all = LLVMBuildBitCast(b, all, words, "");
    piece.params[0] = (builtin_param){"j", .lanes = 1};
    for (unsigned i = 0; i < count; i++) {
        args[0] = ir_lane(b, all, i);
        moved[i] = builtin_call(b, &piece, word, args);
    }
    all = LLVMBuildBitCast(b, ir_gather(b, words, moved), padded, "");
    LLVMBuildRet(b, LLVMBuildBitCast(b, LLVMBuildTruncOrBitCast(b, all, exact, ""), type, ""));
}

/* OpenCL C cannot declare local memory outside a kernel. A group has 32 warps at most. */
static void define_scratch(LLVMModuleRef module)
{
    if (LLVMGetNamedFunction(module, SCRATCH))
        return;
    LLVMTypeRef slots = LLVMArrayType(LLVMInt64TypeInContext(LLVMGetModuleContext(module)), 32);
    LLVMValueRef memory = ir_add_variable(module, "__group_slots", IR_LOCAL, LLVMGetUndef(slots));
    LLVMValueRef function =
        LLVMAddFunction(module, SCRATCH, LLVMFunctionType(LLVMTypeOf(memory), NULL, 0, false));
    LLVMValueRef none[BUILTIN_MAX_ARGS];
    LLVMSetAlignment(memory, sizeof(uint64_t));
    LLVMBuildRet(body_start(function, none), memory);
}

/* libclc lacks these for vectors of three, which OpenCL copies as vectors of four. */
static void define_copy(LLVMValueRef builtin, const char *three)
{
    LLVMValueRef args[BUILTIN_MAX_ARGS];
    LLVMBuilderRef b = body_start(builtin, args);
    const char *symbol = ir_name(builtin);
    clp_buf name = {0};
    clp_buf_printf(&name, "%.*sDv4_%s", (int)(three - symbol), symbol, three + strlen("Dv3_"));
    body_return(b, builtin,
                builtin_call_mangled(b, name.data, body_result_type(builtin), args,
                                     LLVMCountParams(builtin)));
    clp_buf_free(&name);
}

static void define(LLVMValueRef builtin, const char *name)
{
    builtin_signature own;
    fold f;
    const char *three = strstr(ir_name(builtin), "Dv3_");
    if (three && (clp_starts_with(name, "async_work_group_") || clp_equal(name, "prefetch")))
        define_copy(builtin, three);
    if (clp_starts_with(name, "work_group_") && !clp_equal(name, "work_group_barrier"))
        define_scratch(LLVMGetGlobalParent(builtin));
    if (!builtin_parse(ir_name(builtin), &own) || !own.count ||
        own.count != LLVMCountParams(builtin) || own.params[0].is_pointer ||
        own.params[0].lanes > NVPTX_MOST_LANES)
        return;
    bool is_vector = own.params[0].lanes > 1;
    if (clp_has_word(MOVERS, name) && (is_vector || !body_is_scalar(own.params, "j")))
        define_mover(builtin, own);
    else if (!is_vector && parse_fold(name, &f))
        define_fold(builtin, &own, f);
    else if (!is_vector && clp_equal(name, "sub_group_non_uniform_all_equal"))
        define_all_equal(builtin);
}

void nvptx_define_groups(LLVMModuleRef module)
{
    body_each_missing(module, define);
}
