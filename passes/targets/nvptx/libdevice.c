/* Gives device/maths.cl its library: the CUDA toolkit's libdevice, or else libclc. */
#include "ir/builtins.h"
#include "ir/prune.h"
#include "link/link.h"
#include "seam/maths.h"
#include "targets/nvptx/nvptx.h"

#include <string.h>

#define PREFIX "__nv_"
enum { WORTH_A_BRANCH = 5 }; /* instructions */

/* What device/maths.cl asks by a function's name, and libdevice by the argument of __nvvm_reflect.
 * To a question that it does not know, NVIDIA's compiler too says 0. */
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

static const char *question_of(LLVMValueRef call)
{
    if (!LLVMGetNumArgOperands(call))
        return ir_name(ir_callee(call));
    LLVMValueRef text = LLVMGetOperand(call, 0);
    while (LLVMIsAConstantExpr(text))
        text = LLVMGetOperand(text, 0);
    text = LLVMIsAGlobalVariable(text) ? LLVMGetInitializer(text) : NULL;
    return text && LLVMIsAConstantDataArray(text) && LLVMIsConstantString(text)
               ? LLVMGetAsString(text, &(size_t){0})
               : "";
}

/* A branch that is not taken may call what this library or this GPU lacks, so it must go even when
 * no optimiser runs. */
static void answer_questions(LLVMModuleRef module, const nvptx_maths *maths)
{
    static const char askers[] = "__is_relaxed __has_libdevice __flushes_denormals __nvvm_reflect "
                                 "__rounds_exactly __architecture llvm.nvvm.reflect";
    ir_values changed = {0};
    FOR_FUNCTIONS (function, module) {
        if (!LLVMIsDeclaration(function) || !clp_has_word(askers, ir_name(function)))
            continue;
        ir_values calls = ir_calls_of(function);
        for (size_t i = 0; i < calls.count; i++) {
            LLVMValueRef call = calls.items[i], caller = ir_function_of(call);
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

/* LLVM 15 takes most of these for plain operations, and then fuses them, rounds a
 * half the other way, or assumes that a number fits. For copysign it writes five instructions. */
static void keep_instructions(LLVMModuleRef module)
{
    /* PTX has the operands of copysign in the other order. */
    static const char *const rows[][2] = {
        {"llvm.nvvm.add.rn.f", "add.rn.f32"},     {"llvm.nvvm.add.rn.ftz.f", "add.rn.ftz.f32"},
        {"llvm.nvvm.mul.rn.f", "mul.rn.f32"},     {"llvm.nvvm.mul.rn.ftz.f", "mul.rn.ftz.f32"},
        {"llvm.nvvm.add.rn.d", "add.rn.f64"},     {"llvm.nvvm.mul.rn.d", "mul.rn.f64"},
        {"llvm.nvvm.round.f", "cvt.rni.f32.f32"}, {"llvm.nvvm.round.d", "cvt.rni.f64.f64"},
        {"llvm.nvvm.f2i.rz", "cvt.rzi.s32.f32"},  {"llvm.nvvm.d2i.rz", "cvt.rzi.s32.f64"},
        {"llvm.nvvm.d2ll.rz", "cvt.rzi.s64.f64"}, {"llvm.copysign.f32", "copysign.f32"},
        {"llvm.copysign.f64", "copysign.f64"},
    };
    for (size_t i = 0; i < CLP_COUNT(rows); i++) {
        LLVMValueRef intrinsic = LLVMGetNamedFunction(module, rows[i][0]);
        ir_values calls = intrinsic ? ir_calls_of(intrinsic) : (ir_values){0};
        bool is_swapped = strstr(rows[i][1], "copysign");
        for (size_t k = 0; k < calls.count; k++) {
            LLVMValueRef call = calls.items[k];
            LLVMValueRef operands[] = {LLVMGetOperand(call, is_swapped),
                                       LLVMGetOperand(call, !is_swapped)};
            ir_replace(call, nvptx_instruction(ir_before(call), rows[i][1], LLVMTypeOf(call),
                                               operands, LLVMGetNumArgOperands(call)));
        }
        ir_values_free(&calls);
    }
}

/* atan2 is within OpenCL's limit with whichever division the options ask for. */
static void use_usual_division(LLVMModuleRef module, const char *name)
{
    LLVMValueRef intrinsic = LLVMGetNamedFunction(module, name);
    ir_values calls = intrinsic ? ir_calls_of(intrinsic) : (ir_values){0};
    for (size_t i = 0; i < calls.count; i++) {
        LLVMValueRef call = calls.items[i];
        ir_replace(call, LLVMBuildFDiv(ir_before(call), LLVMGetOperand(call, 0),
                                       LLVMGetOperand(call, 1), ""));
    }
    ir_values_free(&calls);
}

static bool is_libdevices(LLVMValueRef function)
{
    return clp_starts_with(ir_name(function), PREFIX) ||
           clp_starts_with(ir_name(function), "__internal_");
}

/* libdevice is written for NVIDIA's compiler. That fuses a plain product that has one use; pow
 * works out the rounding error of one that has more. And where a function works out two results and
 * selects one, as for a small and a large x, that compiler branches. */
static void tune(LLVMValueRef function)
{
    static const seam_maths fusing = {.contraction = true};
    FOR_BODY (instruction, function) {
        LLVMUseRef use = LLVMGetFirstUse(instruction);
        if (LLVMGetInstructionOpcode(instruction) != LLVMFMul || !use || LLVMGetNextUse(use))
            continue;
        seam_allow_maths(instruction, &fusing);
        LLVMOpcode next = LLVMGetInstructionOpcode(LLVMGetUser(use));
        if (next == LLVMFAdd || next == LLVMFSub)
            seam_allow_maths(LLVMGetUser(use), &fusing);
    }
    seam_branch_on_selects(function, WORTH_A_BRANCH);
}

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

/* __nv_powf becomes pow(float, float). A name that is no builtin's stays, and is refused later. */
static void name_as_builtin(LLVMValueRef function)
{
    const char *name = clp_after(ir_name(function), PREFIX);
    bool is_float = ir_scalar_bits(LLVMGetReturnType(LLVMGlobalGetValueType(function))) == 32;
    int length = (int)strlen(name) - is_float;
    clp_buf mangled = {0};
    clp_buf_printf(&mangled, "_Z%d%.*s", length, length, name);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        clp_buf_putc(&mangled, is_float ? 'f' : 'd');
    if (builtin_base_name(mangled.data).size)
        ir_set_name(function, mangled.data);
    clp_buf_free(&mangled);
}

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

/* Our builtins give up their names, so that libclc's neither yield to them nor call them back. */
static bool link_libclc_instead(LLVMModuleRef module, clp_buf *error)
{
    clp_buf name = {0};
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function) && !ir_is_kernel(function) &&
            builtin_base_name(ir_name(function)).size) {
            clp_buf_truncate(&name, 0);
            clp_buf_printf(&name, "nvptx.%s", ir_name(function));
            ir_set_name(function, name.data);
        }
    clp_buf_free(&name);
    FOR_FUNCTIONS (function, module)
        if (is_wanted(function))
            name_as_builtin(function);
    bool ok = nvptx_link_libclc(module, error);
    /* For the sine of a large double it loads vectors from any byte of this, which stops the GPU.
     */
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
    answer_questions(module, maths);
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function) && is_libdevices(function))
            tune(function);
    keep_instructions(module);
    use_usual_division(module, "llvm.nvvm.div.rn.f");
    use_usual_division(module, "llvm.nvvm.div.rn.ftz.f");
    return true;
}
