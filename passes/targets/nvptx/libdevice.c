/* Links the library that does the hard maths, such as sin and pow. device/maths.cl calls those by
 * the names that they have in the CUDA toolkit's libdevice, such as __nv_powf. With a toolkit,
 * libdevice is linked, and then adjusted where LLVM would compile it otherwise than NVIDIA's
 * compiler does. Without one, the calls are renamed to reach libclc's builtins.
 *
 * Both device/ and libdevice ask about the build options and the GPU, by calling functions that
 * have no bodies. Each such question is replaced here with its answer, a constant. */
#include "ir/builtins.h"
#include "ir/prune.h"
#include "link/link.h"
#include "seam/maths.h"
#include "targets/nvptx/nvptx.h"

#include <string.h>

#define PREFIX "__nv_" /* of libdevice's public functions */

/* A question of device/ is a function's name, and one of libdevice is the string that it passes to
 * __nvvm_reflect. An unknown question gets 0, as it does from NVIDIA's compiler. */
static unsigned answer(const nvptx_maths *maths, const char *question)
{
    const struct {
        const char *questions;
        unsigned answer;
    } rows[] = {
        {"__is_relaxed", maths->is_relaxed},
        {"__has_libdevice", maths->libdevice != NULL},
        {"__flushes_denormals __CUDA_FTZ", maths->flushes_denormals},
        {"__rounds_exactly __CUDA_PREC_DIV __CUDA_PREC_SQRT", maths->rounds_exactly},
        {"__architecture __CUDA_ARCH", maths->sm * 10},
    };
    for (size_t i = 0; i < CLP_COUNT(rows); i++)
        if (clp_has_word(rows[i].questions, question))
            return rows[i].answer;
    return 0;
}

/* The string that the call passes, or with no argument the name that it calls. */
static const char *question_of(LLVMValueRef call)
{
    if (LLVMGetNumArgOperands(call) == 0)
        return ir_name(ir_callee(call));
    LLVMValueRef variable = LLVMGetOperand(call, 0);
    while (LLVMIsAConstantExpr(variable)) /* casts of its address */
        variable = LLVMGetOperand(variable, 0);
    if (!LLVMIsAGlobalVariable(variable))
        return "";
    LLVMValueRef text = LLVMGetInitializer(variable);
    if (!text || !LLVMIsAConstantDataArray(text) || !LLVMIsConstantString(text))
        return "";
    size_t length;
    return LLVMGetAsString(text, &length);
}

/* Puts in the answers, and deletes the branches that they rule out. Such a branch may call what
 * this library or this GPU lacks, so it must go even when no optimiser runs. */
static void answer_questions(LLVMModuleRef module, const nvptx_maths *maths)
{
    static const char askers[] = "__is_relaxed __has_libdevice __flushes_denormals __nvvm_reflect "
                                 "__rounds_exactly __architecture llvm.nvvm.reflect";
    ir_values changed = {0}; /* the functions that asked */
    FOR_FUNCTIONS (function, module) {
        if (!LLVMIsDeclaration(function) || !clp_has_word(askers, ir_name(function)))
            continue;
        ir_values calls = ir_calls_of(function);
        for (size_t i = 0; i < calls.count; i++) {
            LLVMValueRef call = calls.items[i];
            LLVMValueRef caller = ir_function_of(call);
            if (!changed.count || changed.items[changed.count - 1] != caller)
                ir_push(&changed, caller);
            ir_replace(call, ir_int(LLVMTypeOf(call), answer(maths, question_of(call))));
        }
        ir_values_free(&calls);
    }
    for (size_t i = 0; i < changed.count; i++)
        seam_fold_constants(changed.items[i]);
    if (changed.count)
        pass_delete_unused(module);
    ir_values_free(&changed);
}

static ir_values calls_by_name(LLVMModuleRef module, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function)
        return (ir_values){0};
    return ir_calls_of(function);
}

/* Turns intrinsics into inline PTX, where libdevice relies on getting that very instruction. LLVM
 * 15 takes most of them for plain operations, and then fuses them, rounds a tie the other way, or
 * assumes that a number fits. For copysign it writes five instructions. */
static void keep_instructions(LLVMModuleRef module)
{
    static const struct {
        const char *intrinsic, *opcode;
    } rows[] = {
        {"llvm.nvvm.add.rn.f", "add.rn.f32"},     {"llvm.nvvm.add.rn.ftz.f", "add.rn.ftz.f32"},
        {"llvm.nvvm.mul.rn.f", "mul.rn.f32"},     {"llvm.nvvm.mul.rn.ftz.f", "mul.rn.ftz.f32"},
        {"llvm.nvvm.add.rn.d", "add.rn.f64"},     {"llvm.nvvm.mul.rn.d", "mul.rn.f64"},
        {"llvm.nvvm.round.f", "cvt.rni.f32.f32"}, {"llvm.nvvm.round.d", "cvt.rni.f64.f64"},
        {"llvm.nvvm.f2i.rz", "cvt.rzi.s32.f32"},  {"llvm.nvvm.d2i.rz", "cvt.rzi.s32.f64"},
        {"llvm.nvvm.d2ll.rz", "cvt.rzi.s64.f64"}, {"llvm.copysign.f32", "copysign.f32"},
        {"llvm.copysign.f64", "copysign.f64"},
    };
    for (size_t i = 0; i < CLP_COUNT(rows); i++) {
        /* PTX has the operands of copysign in the other order. */
        bool is_swapped = clp_starts_with(rows[i].opcode, "copysign");
        ir_values calls = calls_by_name(module, rows[i].intrinsic);
        for (size_t k = 0; k < calls.count; k++) {
            LLVMValueRef call = calls.items[k];
            unsigned count = LLVMGetNumArgOperands(call);
            LLVMValueRef operands[2] = {0};
            for (unsigned n = 0; n < count && n < CLP_COUNT(operands); n++)
                operands[n] = LLVMGetOperand(call, is_swapped ? 1 - n : n);
            LLVMBuilderRef b = ir_before(call);
            ir_replace(call,
                       nvptx_instruction(b, rows[i].opcode, LLVMTypeOf(call), operands, count));
        }
        ir_values_free(&calls);
    }
}

/* Turns an intrinsic for the correctly rounded division into a plain one, which the build options
 * may make faster. libdevice's atan2 uses it, and stays within OpenCL's limit with any division. */
static void use_usual_division(LLVMModuleRef module, const char *intrinsic)
{
    ir_values calls = calls_by_name(module, intrinsic);
    for (size_t i = 0; i < calls.count; i++) {
        LLVMValueRef call = calls.items[i];
        LLVMValueRef dividend = LLVMGetOperand(call, 0);
        LLVMValueRef divisor = LLVMGetOperand(call, 1);
        ir_replace(call, LLVMBuildFDiv(ir_before(call), dividend, divisor, ""));
    }
    ir_values_free(&calls);
}

static bool is_from_libdevice(LLVMValueRef function)
{
    return clp_starts_with(ir_name(function), PREFIX) ||
           clp_starts_with(ir_name(function), "__internal_");
}

/* libdevice is written for NVIDIA's compiler, and counts on two of its habits:
 *
 * - It fuses a product with a sum only if the product has no other use. pow works out the rounding
 *   error of a product that has more uses, so such a product must stay as it is.
 * - Where a function works out two results and selects one, as for a small and a large x, it
 *   branches instead. */
static void imitate_nvidias_compiler(LLVMValueRef function)
{
    enum { INSTRUCTIONS_WORTH_A_BRANCH = 5 };
    static const seam_maths fusing = {.contraction = true};
    FOR_BODY (instruction, function) {
        LLVMUseRef use = LLVMGetFirstUse(instruction);
        bool has_one_use = use && !LLVMGetNextUse(use);
        if (LLVMGetInstructionOpcode(instruction) != LLVMFMul || !has_one_use)
            continue;
        seam_allow_maths(instruction, &fusing);
        LLVMOpcode next = LLVMGetInstructionOpcode(LLVMGetUser(use));
        if (next == LLVMFAdd || next == LLVMFSub)
            seam_allow_maths(LLVMGetUser(use), &fusing);
    }
    seam_branch_on_selects(function, INSTRUCTIONS_WORTH_A_BRANCH);
}

/* Whether the module calls this function of libdevice, and has no body for it. */
static bool is_wanted(LLVMValueRef function)
{
    return LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
           clp_starts_with(ir_name(function), PREFIX);
}

const char *nvptx_wanted_of_libdevice(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (is_wanted(function))
            return ir_name(function);
    return NULL;
}

/* Renames __nv_powf to the mangled name of pow(float, float), and so on. A function that matches no
 * builtin keeps its name, and is refused later. */
static void name_as_builtin(LLVMValueRef function)
{
    const char *name = clp_after(ir_name(function), PREFIX);
    CLP_ASSERT(name);
    bool is_float = ir_scalar_bits(LLVMGetReturnType(LLVMGlobalGetValueType(function))) == 32;
    int length = (int)strlen(name);
    if (is_float)
        length--; /* drops the last f */
    clp_buf mangled = {0};
    clp_buf_printf(&mangled, "_Z%d%.*s", length, length, name);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        clp_buf_putc(&mangled, is_float ? 'f' : 'd');
    if (builtin_base_name(mangled.data).size)
        ir_set_name(function, mangled.data);
    clp_buf_free(&mangled);
}

/* Makes no load through this pointer, or through one that is derived from it, count as aligned. */
static void drop_alignment(LLVMValueRef pointer)
{
    FOR_USES (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsALoadInst(user))
            LLVMSetAlignment(user, 1);
        else if (LLVMIsAGetElementPtrInst(user) || LLVMIsAConstantExpr(user) ||
                 LLVMIsACastInst(user))
            drop_alignment(user);
    }
}

/* Renames the builtins that have bodies so far. Otherwise the device library's pow would take the
 * place of libclc's, which it is about to call, and libclc's functions would call back into ours.
 */
static void free_builtin_names(LLVMModuleRef module)
{
    clp_buf name = {0};
    FOR_FUNCTIONS (function, module) {
        if (LLVMIsDeclaration(function) || ir_is_kernel(function) ||
            builtin_base_name(ir_name(function)).size == 0)
            continue;
        clp_buf_truncate(&name, 0);
        clp_buf_printf(&name, "nvptx.%s", ir_name(function));
        ir_set_name(function, name.data);
    }
    clp_buf_free(&name);
}

static bool link_libclc_instead(LLVMModuleRef module, clp_buf *error)
{
    free_builtin_names(module);
    FOR_FUNCTIONS (function, module)
        if (is_wanted(function))
            name_as_builtin(function);
    bool ok = nvptx_link_libclc(module, error);
    /* For the sine of a large double, libclc loads vectors from any byte of this table as if they
     * were aligned, which stops the GPU. */
    LLVMValueRef bits_of_pi = LLVMGetNamedGlobal(module, "PIBITS_TBL");
    if (bits_of_pi)
        drop_alignment(bits_of_pi);
    return ok;
}

bool nvptx_link_maths(LLVMModuleRef module, const nvptx_maths *maths, bool *is_used, clp_buf *error)
{
    answer_questions(module, maths);
    *is_used = nvptx_wanted_of_libdevice(module) != NULL;
    if (!*is_used)
        return true;
    if (!maths->libdevice)
        return link_libclc_instead(module, error);
    if (!link_library_file(module, maths->libdevice, error))
        return false;
    answer_questions(module, maths); /* now those of libdevice */
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function) && is_from_libdevice(function))
            imitate_nvidias_compiler(function);
    keep_instructions(module);
    use_usual_division(module, "llvm.nvvm.div.rn.f");
    use_usual_division(module, "llvm.nvvm.div.rn.ftz.f");
    return true;
}
