/* Gives device/maths.cl its library: the CUDA toolkit's libdevice, or else libclc. */
#include "ir/builtins.h"
#include "optimise/prune.h"
#include "seam/maths.h"
#include "targets/nvptx/nvptx.h"

#include <stdio.h>
#include <string.h>

#define PREFIX "__nv_"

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
        {"__CUDA_PREC_DIV __CUDA_PREC_SQRT", maths->rounds_exactly},
        {"__CUDA_ARCH", maths->sm * 10},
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
                                 "llvm.nvvm.reflect";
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

/* LLVM 15 takes these for plain operations, and then fuses or approximates them, rounds a half the
 * other way, or assumes that a number fits. */
static void protect_instructions(LLVMModuleRef module)
{
    /* clang-format off */
    static const char *const rows[][2] = {
        {"add.rn.f", "add.rn.f32"},   {"add.rn.ftz.f", "add.rn.ftz.f32"}, {"add.rn.d", "add.rn.f64"},
        {"mul.rn.f", "mul.rn.f32"},   {"mul.rn.ftz.f", "mul.rn.ftz.f32"}, {"mul.rn.d", "mul.rn.f64"},
        {"div.rn.f", "div.rn.f32"},   {"div.rn.ftz.f", "div.rn.ftz.f32"},
        {"rcp.rn.f", "rcp.rn.f32"},   {"rcp.rn.ftz.f", "rcp.rn.ftz.f32"},
        {"sqrt.rn.f", "sqrt.rn.f32"}, {"sqrt.rn.ftz.f", "sqrt.rn.ftz.f32"},
        {"round.f", "cvt.rni.f32.f32"}, {"round.d", "cvt.rni.f64.f64"},
        {"f2i.rz", "cvt.rzi.s32.f32"},  {"d2i.rz", "cvt.rzi.s32.f64"}, {"d2ll.rz", "cvt.rzi.s64.f64"},
    };
    /* clang-format on */
    for (size_t i = 0; i < CLP_COUNT(rows); i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "llvm.nvvm.%s", rows[i][0]);
        LLVMValueRef intrinsic = LLVMGetNamedFunction(module, name);
        ir_values calls = intrinsic ? ir_calls_of(intrinsic) : (ir_values){0};
        for (size_t k = 0; k < calls.count; k++) {
            LLVMValueRef call = calls.items[k];
            LLVMValueRef operands[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1)};
            ir_replace(call, nvptx_instruction(ir_before(call), rows[i][1], LLVMTypeOf(call),
                                               operands, LLVMGetNumArgOperands(call)));
        }
        ir_values_free(&calls);
    }
}

static bool is_wanted(LLVMValueRef function)
{
    return LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
           clp_starts_with(ir_name(function), PREFIX);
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
    return nvptx_link_libclc(module, error);
}

bool nvptx_link_maths(LLVMModuleRef module, const nvptx_maths *maths, bool *is_used, clp_buf *error)
{
    answer_questions(module, maths);
    *is_used = false;
    FOR_FUNCTIONS (function, module)
        *is_used |= is_wanted(function);
    if (!*is_used)
        return true;
    if (!maths->libdevice)
        return link_libclc_instead(module, error);
    if (!nvptx_link_file(module, maths->libdevice, error))
        return false;
    answer_questions(module, maths);
    protect_instructions(module);
    return true;
}
