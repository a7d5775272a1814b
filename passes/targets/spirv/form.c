#include "targets/spirv/form.h"
#include "spirv/words.h"

#include "ir/builtins.h"
#include "seam/spirv.h"
#include "targets/spirv/limits.h"
#include "targets/spirv/spirv.h"
#include "upgrade/handle_kinds.h"

#include <stdlib.h>
#include <string.h>

static bool has_empty_array(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return !LLVMGetArrayLength(type) || has_empty_array(LLVMGetElementType(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return false;
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        if (has_empty_array(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return false;
}

/* Whether the instruction steps through a typed pointer to a struct with an array of no size. */
static bool steps_into_empty_array(LLVMValueRef at)
{
    if (!LLVMIsAGetElementPtrInst(at) || !ir_is_pointer(LLVMTypeOf(at)))
        return false;
    LLVMTypeRef stepped = seam_pointee(LLVMTypeOf(LLVMGetOperand(at, 0)));
    return stepped && LLVMGetTypeKind(stepped) == LLVMStructTypeKind && has_empty_array(stepped);
}

/* The translator of LLVM 15 crashes on a sum of halves. The back end of LLVM 22 leaves a minimum or
 * a maximum as a call of a function that no driver has. */
static const char *real_atomic_fault(LLVMValueRef call, clp_span name)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(call));
    if (kind != LLVMHalfTypeKind && kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)
        return NULL;
    bool is_sum =
        clp_span_starts(name, "atomic_fetch_add") || clp_span_starts(name, "atomic_fetch_sub");
    bool is_bound =
        clp_span_starts(name, "atomic_fetch_min") || clp_span_starts(name, "atomic_fetch_max");
    if (is_sum && kind == LLVMHalfTypeKind)
        return "an atomic sum of halves, which clpipe cannot write as SPIR-V; use "
               "--emit=spir,source";
    if (is_bound && seam_spirv_writer() == SEAM_BACK_END)
        return "an atomic minimum or maximum of reals, which LLVM's own SPIR-V back end cannot "
               "write; "
               "build clpipe with the SPIR-V translator, or use --emit=spir,source";
    return NULL;
}

static const char *call_fault(LLVMValueRef call, const char *callee)
{
    enum { MIPMAP_WRITE_ARGUMENTS = 4 }; /* an image, coordinates, a level and a colour */
    bool uses_back_end = seam_spirv_writer() == SEAM_BACK_END;
    if (uses_back_end &&
        (clp_starts_with(callee, "__enqueue_kernel") || clp_starts_with(callee, "__get_kernel_")))
        return "a block to enqueue, which LLVM's own SPIR-V back end cannot write; build clpipe "
               "with the SPIR-V translator, or use --emit=spir,source";
    if (clp_span_starts(builtin_base_name(callee), "write_image") &&
        LLVMGetNumArgOperands(call) == MIPMAP_WRITE_ARGUMENTS)
        return "a write to one level of an image, which SPIR-V's validator refuses; use "
               "--emit=spir,source";
    if (strstr(callee, "_msaa") && builtin_is_known(callee))
        return "a multisampled image, which SPIR-V's validator refuses; use --emit=spir,source";
    return real_atomic_fault(call, builtin_base_name(callee));
}

static const char *instruction_fault(LLVMValueRef at)
{
    /* Intel's CPU runtime 2026 takes SPIR-V's null for a valid reservation. */
    if (handle_uses_null(at, "reserve_id"))
        return "CLK_NULL_RESERVE_ID, which drivers misread in SPIR-V; use --emit=spir,source";
    LLVMValueRef callee = ir_callee(at);
    if (callee)
        return call_fault(at, ir_name(callee));
    if (steps_into_empty_array(at))
        return "an array of no size, which SPIR-V lacks; give it a size, or write SPIR";
    return NULL;
}

static const char *constant_fault(LLVMValueRef value)
{
    if (LLVMIsAGlobalVariable(value) && has_empty_array(LLVMGlobalGetValueType(value)))
        return "an array of no size";
    bool is_number = LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMPtrToInt;
    return is_number ? "an address as an integer in its initialiser" : NULL;
}

void spirv_form_refuse(target_code *code, clp_form_set forms)
{
    target_check_instructions(code, forms, instruction_fault);
    target_check_variables(code, forms, "SPIR-V", constant_fault);
}

/* Lists the SPIR-V extensions that --spirv-ext names, and those that the profile's OpenCL
 * extensions need. */
static void list_extensions(const target_options *options, clp_list *extensions)
{
    static const struct {
        const char *opencl, *spirv;
    } needed[] = {
        {"cl_intel_subgroups", "SPV_INTEL_subgroups"},
        {"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions"},
        {"cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product"},
        {"cl_khr_kernel_clock", "SPV_KHR_shader_clock"},
        {"cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate"},
        {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_add"},
        {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_min_max"},
    };
    for (size_t i = 0; i < options->flags->count; i++) {
        const char *names = clp_after(options->flags->items[i], "--spirv-ext=");
        if (names)
            clp_list_split(extensions, names, ",");
    }
    for (size_t i = 0; i < CLP_COUNT(needed); i++)
        if (clp_list_has(options->profile, needed[i].opencl))
            clp_list_add(extensions, needed[i].spirv);
}

/* Sets the version in `how`, for a module that needs SPIR-V 1.`needed`. Returns false if the user
 * or the device rules that version out. It then completes `reason`, which already names what needs
 * the version. */
static bool choose_version(const target_options *options, unsigned needed, spirv_target *how,
                           clp_buf *reason)
{
    enum { PORTABLE = 2, HIGHEST = 4 };
    const char *asked = clp_list_value(options->flags, "--spirv-version=1.");
    const char *of_device = clp_list_value(options->profile, "spirv=");
    const char *limit = asked ? asked : of_device;
    how->is_exact = asked != NULL;
    if (!limit) {
        how->minor = needed > PORTABLE ? needed : PORTABLE;
        return true;
    }
    how->minor = (unsigned)strtoul(limit, NULL, 10);
    if (how->minor > HIGHEST)
        how->minor = HIGHEST;
    if (needed <= how->minor)
        return true;
    return clp_fail(reason, " needs SPIR-V 1.%u, and %s 1.%u; give --spirv-version=1.%u", needed,
                    asked ? "--spirv-version asks for" : "the device takes up to", how->minor,
                    needed);
}

/* Validates the words, and adds their image if SPIR-V itself is wanted. Words that only pass a
 * limit of SPIR-V refuse `forms`. Returns false for any other error, which is a bug in clpipe. */
static bool add_words(target_code *code, clp_form_set forms, clp_span words,
                      const clp_list *features, clp_buf *error)
{
    if (!spirv_validate(words, error)) {
        if (!spirv_only_passes_limits(words))
            return false;
        target_refuse(code, forms, "the program passes a limit of SPIR-V: %.*s",
                      (int)strcspn(error->data, "\n"), error->data);
        return true;
    }
    clp_buf image = {0};
    bool ok = true;
    if (code->options.wants_text)
        ok = spirv_disassemble(words, &image, error);
    else
        clp_buf_add(&image, words.data, words.size);
    if (ok && code->forms & CLP_FORM_BIT(CLP_SPIRV))
        target_add_image(code, CLP_SPIRV, &image, features);
    clp_buf_free(&image);
    return ok;
}

/* Reports that the writer failed or wrote invalid SPIR-V, and keeps the words for --save-temps. */
static target_status report_bug(target_code *code, const clp_buf *words, const clp_buf *error)
{
    code->invalid.form = CLP_SPIRV;
    clp_buf_add(&code->invalid.data, words->data, words->size);
    return target_fail(code, TARGET_BUG, "no valid SPIR-V came out: %.600s", clp_buf_str(error));
}

target_status spirv_form_write(target_code *code, clp_form_set forms, const clp_list *features,
                               clp_buf *words)
{
    CLP_ASSERT(code->forms & forms && words->size == 0);
    clp_list extensions = {0};
    clp_buf cause = {0}, error = {0};
    list_extensions(&code->options, &extensions);
    spirv_target how = {.computes_halves = clp_list_has(features, "cl_khr_fp16"),
                        .extensions = &extensions,
                        .object_options = code->options.is_object ? code->options.build : NULL};
    unsigned needed = spirv_needed_minor(code->module, &cause);
    target_status status = TARGET_DONE;
    if (!choose_version(&code->options, needed, &how, &cause)) {
        target_refuse(code, forms, "%s", cause.data);
    } else if (!spirv_fit_limits(code->module, &error)) {
        target_refuse(code, forms, "%s", error.data);
    } else if (!spirv_write(code->module, &how, words, &error)) {
        status = report_bug(code, words, &error);
    } else {
        if (words_minor(clp_buf_span(words)) < needed)
            words_set_minor(words, needed);
        if (!add_words(code, forms, clp_buf_span(words), features, &error))
            status = report_bug(code, words, &error);
    }
    clp_list_free(&extensions);
    clp_buf_free(&cause);
    clp_buf_free(&error);
    return status;
}
