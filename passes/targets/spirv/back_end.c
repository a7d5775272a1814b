/* Rewrites the IR that LLVM 22's SPIR-V back end turns into invalid or wrong instructions. Most of
 * it is calls of builtins. Each function here steers round one fault, which its comment tells. A
 * build that has the translator runs none of this. */
#include "ir/builtins.h"
#include "ir/metadata.h"
#include "targets/spirv/spirv.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

/* The first values of cl_channel_order and of cl_channel_type. */
enum { FIRST_CHANNEL_ORDER = 0x10b0, FIRST_CHANNEL_TYPE = 0x10d0 };

/* The back end passes a variable as a pointer to its whole type, unless an instruction finds the
 * first byte. LLVM's builder would fold that instruction away, so it is built on a stand-in. */
static void point_at_bytes(LLVMValueRef call)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(call));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef variable = LLVMGetOperand(call, i), zero = ir_i32(context, 0);
        if (!LLVMIsAGlobalVariable(variable))
            continue;
        LLVMBuilderRef b = ir_before(call);
        LLVMValueRef stand_in = LLVMBuildFreeze(b, variable, "");
        LLVMValueRef first_byte =
            LLVMBuildInBoundsGEP2(b, LLVMInt8TypeInContext(context), stand_in, &zero, 1, "");
        LLVMSetOperand(call, i, first_byte);
        ir_replace(stand_in, variable);
    }
}

/* Computes any() with LLVMOr, or all() with LLVMAnd. Both test the top bit of each lane. */
static LLVMValueRef fold_signs(LLVMValueRef call, LLVMOpcode opcode)
{
    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef vector = LLVMGetOperand(call, 0), folded = ir_lane(b, vector, 0);
    for (unsigned i = 1; i < ir_lanes(LLVMTypeOf(vector)); i++)
        folded = LLVMBuildBinOp(b, opcode, folded, ir_lane(b, vector, i), "");
    LLVMValueRef is_set = LLVMBuildICmp(b, LLVMIntSLT, folded, ir_int(LLVMTypeOf(folded), 0), "");
    return LLVMBuildSelect(b, is_set, ir_int(LLVMTypeOf(call), 1), ir_int(LLVMTypeOf(call), 0), "");
}

/* SPIR-V numbers an image's channel orders and types from 0, and OpenCL C from `base`. */
static void add_base(LLVMValueRef call, long long base)
{
    LLVMValueRef sum = LLVMBuildAdd(ir_before(LLVMGetNextInstruction(call)), call,
                                    ir_int(LLVMTypeOf(call), base), "");
    LLVMReplaceAllUsesWith(call, sum);
    LLVMSetOperand(sum, 0, call); /* the line above has replaced the sum's own use too */
}

/* ldexp of a vector may have one exponent, and the back end wants an exponent for each lane. */
static LLVMValueRef spread_exponent(LLVMValueRef call, builtin_signature signature)
{
    LLVMBuilderRef b = ir_before(call);
    unsigned lanes = signature.params[0].lanes;
    signature.params[1].lanes = lanes;
    LLVMValueRef args[] = {LLVMGetOperand(call, 0), ir_splat(b, LLVMGetOperand(call, 1), lanes)};
    return builtin_call(b, &signature, LLVMTypeOf(call), args);
}

/* The back end takes vloada_half3 for vload_half3, which steps by three halves and not by four. So
 * the pointer takes the step, and the offset becomes 0. */
static void step_by_four(LLVMValueRef call)
{
    enum { OFFSET, POINTER };
    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef offset = LLVMGetOperand(call, OFFSET);
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(offset));
    LLVMTypeRef four =
        LLVMArrayType(LLVMHalfTypeInContext(LLVMGetTypeContext(LLVMTypeOf(call))), 4);
    LLVMValueRef indexes[] = {offset, zero};
    LLVMSetOperand(call, POINTER,
                   LLVMBuildGEP2(b, four, LLVMGetOperand(call, POINTER), indexes, 2, ""));
    LLVMSetOperand(call, OFFSET, zero);
}

/* The back end gives async_work_group_copy a stride of 32 bits, where drivers know only a size_t.
 * So the call becomes async_work_group_strided_copy, with a stride of 1. */
static LLVMValueRef copy_with_stride(LLVMValueRef call, const char *name)
{
    enum { TO, FROM, COUNT, EVENT };
    LLVMValueRef count = LLVMGetOperand(call, COUNT);
    LLVMValueRef args[] = {LLVMGetOperand(call, TO), LLVMGetOperand(call, FROM), count,
                           ir_int(LLVMTypeOf(count), 1), LLVMGetOperand(call, EVENT)};
    const char *parameters = name + strlen("_Z21async_work_group_copy");
    const char *event = strstr(name, "9ocl_event");
    CLP_ASSERT(event);
    /* The letter before the event is the count's type. It is written twice, once for the stride. */
    const char *count_type = event - 1;
    clp_buf strided = {0};
    clp_buf_printf(&strided, "_Z29async_work_group_strided_copy%.*s%s", (int)(event - parameters),
                   parameters, count_type);
    LLVMValueRef made = builtin_call_mangled(ir_before(call), strided.data, LLVMTypeOf(call), args,
                                             CLP_COUNT(args));
    clp_buf_free(&strided);
    return made;
}

/* Mends a call of the declared function `name`, in place or by replacing the call. */
static void rewrite(LLVMValueRef call, const char *name)
{
    builtin_signature signature;
    LLVMValueRef made = NULL;
    bool has_signature = builtin_parse(name, &signature) && signature.count &&
                         signature.count == LLVMGetNumArgOperands(call);
    if (!LLVMGetIntrinsicID(ir_callee(call)))
        point_at_bytes(call);
    if (clp_span_starts(builtin_base_name(name), "get_image_channel_"))
        add_base(call, strstr(name, "_order") ? FIRST_CHANNEL_ORDER : FIRST_CHANNEL_TYPE);
    else if (clp_starts_with(name, "_Z21async_work_group_copy") && strstr(name, "9ocl_event"))
        made = copy_with_stride(call, name);
    else if (!has_signature)
        return;
    else if (clp_equal(signature.name, "vloada_half3"))
        step_by_four(call);
    else if (clp_equal(signature.name, "ldexp") &&
             signature.params[0].lanes > signature.params[1].lanes)
        made = spread_exponent(call, signature);
    else if (clp_has_word("any all", signature.name))
        made = fold_signs(call, clp_equal(signature.name, "any") ? LLVMOr : LLVMAnd);
    else if (clp_starts_with(signature.name, "convert_"))
        made = spirv_lower_conversion(call, &signature);
    if (made)
        ir_replace(call, made);
}

/* The back end writes LLVM's list of constructors as a plain variable. SPIR-V wants each
 * constructor marked with the execution mode Initializer. */
static void mark_constructors(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef list = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    if (!list)
        return;
    LLVMValueRef entries = LLVMGetInitializer(list);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(entries); i++) {
        LLVMValueRef constructor = LLVMGetOperand(LLVMGetOperand(entries, i), 1);
        LLVMValueRef mode[] = {constructor, ir_i32(context, SpvExecutionModeInitializer)};
        LLVMSetLinkage(constructor, LLVMExternalLinkage);
        LLVMAddNamedMetadataOperand(module, "spirv.ExecutionMode", md_node(context, mode, 2));
    }
    LLVMDeleteGlobal(list);
}

/* The back end aborts on a null event in a phi. It can store a null event, so the phi gets the
 * value through a variable. */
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

/* An OpenCL C block holds the address of its function. SPIR-V has no such addresses, and Clang's
 * code never reads that member, so it becomes null. */
static void drop_block_address(LLVMValueRef function)
{
    if (ir_is_kernel(function) || !strstr(ir_name(function), "_block_invoke"))
        return;
    ir_values casts = {0};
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
