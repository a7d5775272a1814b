/* Rewrites what LLVM 22's SPIR-V back end turns into invalid or wrong instructions. */
#include "ir/builtins.h"
#include "ir/metadata.h"
#include "targets/spirv/spirv.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

/* It passes a variable as a pointer to its whole type, unless an instruction finds the first byte.
 * The builder would fold that instruction, so it is built on a stand-in. */
static void point_at_bytes(LLVMValueRef call)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(call));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef variable = LLVMGetOperand(call, i), zero = ir_i32(context, 0);
        if (!LLVMIsAGlobalVariable(variable))
            continue;
        LLVMBuilderRef b = ir_before(call);
        LLVMValueRef stand_in = LLVMBuildFreeze(b, variable, "");
        LLVMSetOperand(
            call, i,
            LLVMBuildInBoundsGEP2(b, LLVMInt8TypeInContext(context), stand_in, &zero, 1, ""));
        ir_replace(stand_in, variable);
    }
}

/* any and all test the top bit of each lane. */
static LLVMValueRef fold_signs(LLVMValueRef call, LLVMOpcode opcode)
{
    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef vector = LLVMGetOperand(call, 0), folded = ir_lane(b, vector, 0);
    for (unsigned i = 1; i < ir_lanes(LLVMTypeOf(vector)); i++)
        folded = LLVMBuildBinOp(b, opcode, folded, ir_lane(b, vector, i), "");
    LLVMValueRef is_set = LLVMBuildICmp(b, LLVMIntSLT, folded, ir_int(LLVMTypeOf(folded), 0), "");
    return LLVMBuildSelect(b, is_set, ir_int(LLVMTypeOf(call), 1), ir_int(LLVMTypeOf(call), 0), "");
}

/* SPIR-V numbers channel orders and types from 0, and OpenCL C from these. */
static void add_base(LLVMValueRef call, long long base)
{
    LLVMValueRef sum = LLVMBuildAdd(ir_before(LLVMGetNextInstruction(call)), call,
                                    ir_int(LLVMTypeOf(call), base), "");
    LLVMReplaceAllUsesWith(call, sum);
    LLVMSetOperand(sum, 0, call);
}

/* It wants an exponent for each lane. */
static LLVMValueRef spread_exponent(LLVMValueRef call, builtin_signature s)
{
    LLVMBuilderRef b = ir_before(call);
    s.params[1].lanes = s.params[0].lanes;
    LLVMValueRef args[] = {LLVMGetOperand(call, 0),
                           ir_splat(b, LLVMGetOperand(call, 1), s.params[0].lanes)};
    return builtin_call(b, &s, LLVMTypeOf(call), args);
}

/* It takes vloada_half3 for vload_half3, which steps by three halves and not by four. */
static void step_by_four(LLVMValueRef call)
{
    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef offset = LLVMGetOperand(call, 0);
    LLVMTypeRef four =
        LLVMArrayType(LLVMHalfTypeInContext(LLVMGetTypeContext(LLVMTypeOf(call))), 4);
    LLVMValueRef indexes[] = {offset, LLVMConstNull(LLVMTypeOf(offset))};
    LLVMSetOperand(call, 1, LLVMBuildGEP2(b, four, LLVMGetOperand(call, 1), indexes, 2, ""));
    LLVMSetOperand(call, 0, indexes[1]);
}

/* It gives a plain copy a stride of 32 bits, where drivers know only a size_t. */
static LLVMValueRef copy_with_stride(LLVMValueRef call, const char *name)
{
    LLVMValueRef count = LLVMGetOperand(call, 2);
    LLVMValueRef args[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), count,
                           ir_int(LLVMTypeOf(count), 1), LLVMGetOperand(call, 3)};
    const char *first = name + strlen("_Z21async_work_group_copy"),
               *event = strstr(name, "9ocl_event");
    clp_buf strided = {0};
    clp_buf_printf(&strided, "_Z29async_work_group_strided_copy%.*s%s", (int)(event - first), first,
                   event - 1);
    LLVMValueRef made = builtin_call_mangled(ir_before(call), strided.data, LLVMTypeOf(call), args,
                                             CLP_COUNT(args));
    clp_buf_free(&strided);
    return made;
}

static void rewrite(LLVMValueRef call, const char *name)
{
    builtin_signature s;
    LLVMValueRef made = NULL;
    bool is_plain = builtin_parse(name, &s) && s.count && s.count == LLVMGetNumArgOperands(call);
    if (!LLVMGetIntrinsicID(ir_callee(call)))
        point_at_bytes(call);
    if (clp_span_starts(builtin_base_name(name), "get_image_channel_"))
        add_base(call, strstr(name, "_order") ? 0x10b0 : 0x10d0);
    else if (clp_starts_with(name, "_Z21async_work_group_copy") && strstr(name, "9ocl_event"))
        made = copy_with_stride(call, name);
    else if (is_plain && clp_equal(s.name, "vloada_half3"))
        step_by_four(call);
    else if (is_plain && clp_equal(s.name, "ldexp") && s.params[0].lanes > s.params[1].lanes)
        made = spread_exponent(call, s);
    else if (is_plain && clp_has_word("any all", s.name))
        made = fold_signs(call, clp_equal(s.name, "any") ? LLVMOr : LLVMAnd);
    else if (is_plain && clp_starts_with(s.name, "convert_"))
        made = spirv_lower_conversion(call, &s);
    if (made)
        ir_replace(call, made);
}

/* It writes LLVM's list of constructors as a variable. SPIR-V marks each as an initialiser. */
static void mark_constructors(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef list = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    if (!list)
        return;
    LLVMValueRef entries = LLVMGetInitializer(list);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(entries); i++) {
        LLVMValueRef mode[] = {LLVMGetOperand(LLVMGetOperand(entries, i), 1),
                               ir_i32(context, SpvExecutionModeInitializer)};
        LLVMSetLinkage(mode[0], LLVMExternalLinkage);
        LLVMAddNamedMetadataOperand(module, "spirv.ExecutionMode", md_node(context, mode, 2));
    }
    LLVMDeleteGlobal(list);
}

/* It aborts on a null event in a phi, and can store one. */
static void load_null_events(LLVMValueRef function, LLVMValueRef phi)
{
    LLVMTypeRef type = LLVMTypeOf(phi);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        if (!clp_starts_with(seam_handle_name(type), "event") || !LLVMIsAConstant(value))
            continue;
        LLVMValueRef room = LLVMBuildAlloca(ir_before(ir_first(function)), type, "");
        LLVMBuilderRef b = ir_before(LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i)));
        LLVMBuildStore(b, LLVMConstNull(type), room);
        LLVMSetOperand(phi, i, LLVMBuildLoad2(b, type, room, ""));
    }
}

/* A block holds the address of its function, which SPIR-V cannot, and which Clang never reads. */
static void drop_block_address(LLVMValueRef function)
{
    ir_values casts = {0};
    if (!ir_is_kernel(function) && strstr(ir_name(function), "_block_invoke"))
        FOR_USES (use, function)
            if (LLVMIsAConstantExpr(LLVMGetUser(use)))
                ir_push(&casts, LLVMGetUser(use));
    for (size_t i = 0; i < casts.count; i++)
        LLVMReplaceAllUsesWith(casts.items[i], LLVMConstNull(LLVMTypeOf(casts.items[i])));
    ir_values_free(&casts);
}

void spirv_prepare_for_back_end(LLVMModuleRef module)
{
    mark_constructors(module);
    ir_values calls = {0};
    FOR_FUNCTIONS (function, module) {
        drop_block_address(function);
        FOR_BODY (at, function)
            if (LLVMIsAPHINode(at))
                load_null_events(function, at);
            else if (ir_callee(at) && LLVMIsDeclaration(ir_callee(at)))
                ir_push(&calls, at);
    }
    for (size_t i = 0; i < calls.count; i++)
        rewrite(calls.items[i], ir_name(ir_callee(calls.items[i])));
    ir_values_free(&calls);
}
