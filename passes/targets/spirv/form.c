#include "targets/spirv/form.h"

#include "ir/builtins.h"
#include "seam/spirv.h"
#include "targets/spirv/limits.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>
#include <string.h>

static bool has_empty_array(LLVMTypeRef type)
{
    if (type && LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return !LLVMGetArrayLength(type) || has_empty_array(LLVMGetElementType(type));
    for (unsigned i = 0; type && LLVMGetTypeKind(type) == LLVMStructTypeKind &&
                         i < LLVMCountStructElementTypes(type);
         i++)
        if (has_empty_array(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return false;
}

/* Older Clangs write an image as a pointer to a named struct, which opaque pointers forget. */
static bool lacks_handle_types(LLVMValueRef call, const char *callee)
{
    return LLVMGetNumArgOperands(call) && strstr(callee, "ocl_image") && builtin_is_known(callee) &&
           ir_is_pointer(LLVMTypeOf(LLVMGetOperand(call, 0)));
}

static const char *instruction_fault(LLVMValueRef at)
{
    const char *callee = ir_callee(at) ? ir_name(ir_callee(at)) : "";
    if (seam_spirv_writer() == SEAM_BACK_END &&
        (clp_starts_with(callee, "__enqueue_kernel") || clp_starts_with(callee, "__get_kernel_")))
        return "a block to enqueue, which LLVM's own SPIR-V back end cannot write; build clpipe "
               "with the SPIR-V translator, or use --emit=spir,source";
    if (seam_spirv_writer() == SEAM_BACK_END && *callee && lacks_handle_types(at, callee))
        return "an image or sampler that is a plain pointer, as in IR from Clang 16 or older, "
               "which "
               "LLVM's own SPIR-V back end cannot write; give clpipe the source";
    if (clp_span_starts(builtin_base_name(callee), "write_image") && LLVMGetNumArgOperands(at) == 4)
        return "a write to one level of an image, which SPIR-V's validator refuses; use "
               "--emit=spir,source";
    LLVMTypeRef stepped = LLVMIsAGetElementPtrInst(at) && ir_is_pointer(LLVMTypeOf(at))
                              ? seam_pointee(LLVMTypeOf(LLVMGetOperand(at, 0)))
                              : NULL;
    if (stepped && LLVMGetTypeKind(stepped) == LLVMStructTypeKind && has_empty_array(stepped))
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

void spirv_form_refuse(target_code *code)
{
    target_check_instructions(code, SPIRV_FORMS, instruction_fault);
    target_check_variables(code, SPIRV_FORMS, "SPIR-V", constant_fault);
}

/* Those that the options name, and those that the profile's extensions need. */
static void list_extensions(const target_options *o, clp_list *extensions)
{
    static const char *const needed[][2] = {
        {"cl_intel_subgroups", "SPV_INTEL_subgroups"},
        {"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions"},
        {"cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product"},
        {"cl_khr_kernel_clock", "SPV_KHR_shader_clock"},
        {"cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate"},
        {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_add"},
        {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_min_max"},
    };
    for (size_t i = 0; i < o->flags->count; i++)
        if (clp_starts_with(o->flags->items[i], "--spirv-ext="))
            clp_list_split(extensions, clp_after(o->flags->items[i], "--spirv-ext="), ",");
    for (size_t i = 0; i < CLP_COUNT(needed); i++)
        if (clp_list_has(o->profile, needed[i][0]))
            clp_list_add(extensions, needed[i][1]);
}

/* Sets the version. False, with the reason, when the user or the device rules the needed one out.
 */
static bool choose_version(const target_options *o, unsigned needed, spirv_target *how,
                           clp_buf *reason)
{
    enum { PORTABLE = 2, HIGHEST = 4 };
    const char *asked = clp_list_value(o->flags, "--spirv-version=1.");
    const char *device = clp_list_value(o->profile, "spirv=");
    unsigned minor =
        asked || device ? (unsigned)strtoul(asked ? asked : device, NULL, 10) : PORTABLE;
    minor = minor < HIGHEST ? minor : HIGHEST;
    how->is_exact = asked != NULL;
    how->minor = needed > minor ? needed : minor;
    return needed <= minor || !(asked || device) ||
           clp_fail(reason, " needs SPIR-V 1.%u, and %s 1.%u; give --spirv-version=1.%u", needed,
                    asked ? "--spirv-version asks for" : "the device takes up to", minor, needed);
}

/* False after a bug. */
static bool add_words(target_code *code, const clp_buf *words, const clp_list *features,
                      clp_buf *error)
{
    clp_span bytes = clp_buf_span(words);
    if (!spirv_validate(bytes, error)) {
        if (!spirv_only_passes_limits(bytes))
            return false;
        target_refuse(code, SPIRV_FORMS, "the program passes a limit of SPIR-V: %.*s",
                      (int)strcspn(error->data, "\n"), error->data);
        return true;
    }
    clp_buf image = {0};
    bool ok = !code->options.wants_text || spirv_disassemble(bytes, &image, error);
    if (!image.size)
        clp_buf_add(&image, bytes.data, bytes.size);
    if (ok && code->forms & CLP_FORM_BIT(CLP_SPIRV))
        target_add_image(code, CLP_SPIRV, &image, features);
    clp_buf_free(&image);
    return ok;
}

target_status spirv_form_write(target_code *code, const clp_list *features, clp_buf *words)
{
    clp_list extensions = {0};
    clp_buf cause = {0}, error = {0};
    list_extensions(&code->options, &extensions);
    spirv_target how = {.computes_halves = clp_list_has(features, "cl_khr_fp16"),
                        .extensions = &extensions,
                        .object_options = code->options.is_object ? code->options.build : NULL};
    unsigned needed = spirv_needed_minor(code->module, &cause);
    bool ok = true;
    if (!choose_version(&code->options, needed, &how, &cause)) {
        target_refuse(code, SPIRV_FORMS, "%s", cause.data);
    } else if (!spirv_fit_limits(code->module, &error)) {
        target_refuse(code, SPIRV_FORMS, "%s", error.data);
    } else if ((ok = spirv_write(code->module, &how, words, &error))) {
        spirv_claim_minor(words, needed);
        ok = add_words(code, words, features, &error);
    }
    if (!ok) {
        target_fail(code, TARGET_BUG, "no valid SPIR-V came out: %.600s", clp_buf_str(&error));
        code->invalid.form = CLP_SPIRV;
        clp_buf_add(&code->invalid.data, words->data, words->size);
    }
    clp_list_free(&extensions);
    clp_buf_free(&cause);
    clp_buf_free(&error);
    return ok ? TARGET_DONE : TARGET_BUG;
}
