/* Most of the work of a sine is to reduce its argument, and the cosine needs the same. LLVM cannot
 * share that once the two are inlined, since each has a loop for huge arguments. So this pass joins
 * the calls while they are still calls. sincos gives the same bits as the two functions do.
 *
 *     s = sin(x); c = cos(x);   =>   s = sincos(x, &c); */
#include "targets/nvptx/bodies.h"
#include "targets/nvptx/speed.h"

static bool calls(LLVMValueRef at, const char *name)
{
    return clp_span_is(builtin_called_by(at), name);
}

static bool has_call(LLVMValueRef function, const char *name)
{
    FOR_BODY (at, function)
        if (calls(at, name))
            return true;
    return false;
}

/* The call of cos in the same block that has the same argument, or NULL. */
static LLVMValueRef cosine_beside(LLVMValueRef sine)
{
    LLVMValueRef angle = LLVMGetOperand(sine, 0);
    if (LLVMIsAConstant(angle))
        return NULL;
    FOR_USES (use, angle) {
        LLVMValueRef user = LLVMGetUser(use);
        if (calls(user, "cos") && LLVMGetInstructionParent(user) == LLVMGetInstructionParent(sine))
            return user;
    }
    return NULL;
}

static void join(LLVMValueRef sine, LLVMValueRef cosine)
{
    builtin_signature signature;
    if (!body_read_signature(ir_callee(sine), &signature))
        return;
    body_set_name(&signature, "sincos");
    signature.params[1] = signature.params[0];
    signature.params[1].is_pointer = true;
    signature.count = 2;

    LLVMTypeRef type = LLVMTypeOf(sine);
    LLVMValueRef slot = LLVMBuildAlloca(ir_before(ir_first(ir_function_of(sine))), type, "");
    LLVMBuilderRef b = ir_before(seam_comes_before(sine, cosine) ? sine : cosine);
    LLVMValueRef args[] = {LLVMGetOperand(sine, 0), slot};
    LLVMValueRef both = builtin_call(b, &signature, type, args);
    LLVMValueRef second = LLVMBuildLoad2(b, type, slot, "");
    ir_replace(sine, both);
    ir_replace(cosine, second);
}

void nvptx_join_sines(LLVMValueRef function)
{
    if (!has_call(function, "sin") || !has_call(function, "cos"))
        return;
    seam_run_passes(function, "sroa,early-cse"); /* makes one value of equal arguments */
    ir_values sines = {0};
    FOR_BODY (at, function)
        if (calls(at, "sin"))
            ir_push(&sines, at);
    for (size_t i = 0; i < sines.count; i++) {
        LLVMValueRef cosine = cosine_beside(sines.items[i]);
        if (cosine)
            join(sines.items[i], cosine);
    }
    ir_values_free(&sines);
}
