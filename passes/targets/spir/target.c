/* The portable target. One legalised module is written as SPIR-V, SPIR and OpenCL C. A target whose
 * form is made from SPIR-V shares the steps that steps.h declares. */
#include "targets/common/target.h"

#include "ir/used_features.h"
#include "legalise/legalise.h"
#include "seam/spirv.h"
#include "targets/opencl_c/form.h"
#include "targets/opencl_c/prepare/prepare.h"
#include "targets/spir/expand.h"
#include "targets/spir/form.h"
#include "targets/spir/steps.h"
#include "targets/spirv/form.h"
#include "targets/spirv/limits.h"
#include "targets/spirv/spirv.h"

enum {
    SPIRV = CLP_FORM_BIT(CLP_SPIRV),
    SPIR = CLP_FORM_BIT(CLP_SPIR),
    OPENCL_C = CLP_FORM_BIT(CLP_OPENCL_C),
    /* Any other form that these steps see is SPIR-V, or is made from it. */
    SPIRV_FORMS = CLP_ALL_FORMS & ~(SPIR | OPENCL_C),
};

static const named_pass PASSES[] = {
    {"expand-builtins", "turn min, max and conversions of integers into instructions",
     .run = pass_expand_for_any_device},
    {"expand-cpu-builtins", "do that for clamp, abs, select and saturating conversions",
     .run = pass_expand_for_cpu},
    {"expand-full-products", "turn mul24 and mad24 into products of 32 bits",
     .run = pass_expand_full_products},
    {"expand-cut-products", "the same, but cut each signed factor to 24 bits, as mul24(x, 1)",
     .run = pass_expand_cut_products},
    {"sign-indexes", "widen an index that is not negative by its sign, not with zeros",
     .run_function = pass_sign_indexes},
    {"hide-negated-ids", "keep n - 1 - id apart from the multiples of that id",
     .run_function = pass_hide_negated_ids},
    {"version-cuts", "copy a kernel's body, for launches in which those factors fit",
     .run_function = pass_version_cuts},
    {"settle-cuts", "turn the cuts that are left into shifts", .run_function = pass_settle_cuts},
    {"fuse-multiply-adds", "turn a * b + c and mad into fma", .run = pass_fuse_multiply_adds},
    {"spir-prepare", "run the spir- passes below, as before writing SPIR", .steps = SPIR_PASSES},
    {"opencl-c-prepare", "run the opencl-c- passes below, as before writing OpenCL C",
     .steps = OPENCL_C_PASSES, .needs_stop = true},
    {"spirv-limits", "keep within SPIR-V's limits on sizes", .try_module = spirv_fit_limits},
    {"spirv-prepare", "run those below that this build's SPIR-V writer needs",
     .steps = SPIRV_PASSES, .needs_stop = true},
    {0},
};

void spir_survey(const target_options *options, clp_form form, target_offer *offer)
{
    (void)options;
    if (!(CLP_FORM_BIT(form) & SPIRV_FORMS))
        return;
    if (seam_spirv_writer() == SEAM_NO_WRITER) {
        offer->is_missing = true;
        clp_list_add(&offer->notes, "Install the SPIR-V translator's library (Debian's "
                                    "libllvmspirvlib-N-dev), and build clpipe again.");
        return;
    }
    if (form == CLP_SPIRV && seam_spirv_writer() == SEAM_BACK_END)
        clp_list_add(&offer->notes, "To read SPIR-V too, install the SPIR-V translator's library "
                                    "(Debian's libllvmspirvlib-N-dev), and build clpipe again.");
}

target_status spir_check(target_code *code)
{
    if (seam_spirv_writer() == SEAM_NO_WRITER)
        target_refuse(code, SPIRV_FORMS,
                      "this clpipe cannot write SPIR-V: with LLVM %s that needs the SPIR-V "
                      "translator's library. -o k.bc writes SPIR",
                      seam_llvm_version());
    return TARGET_DONE;
}

void spir_add_clang_args(const target_options *options, clp_list *args)
{
    clp_list_add(args, "-triple");
    clp_list_add(args,
                 options->address_bits == 32 ? "spir-unknown-unknown" : "spir64-unknown-unknown");
}

/* runtime/device/profile.c writes these words, from the table of drivers. */
static void write_preset(const char *level, const char *device, clp_buf *passes)
{
    bool has_full_products = clp_has_word(device, "mul24=full");
    bool has_cut_products = clp_has_word(device, "mul24=cut");
    clp_buf_puts(passes, "expand-builtins,");
    if (has_full_products)
        clp_buf_puts(passes, "expand-cpu-builtins,expand-full-products,");
    if (has_cut_products)
        clp_buf_puts(passes, "expand-cpu-builtins,expand-cut-products,");
    clp_buf_printf(passes, "default<O%s>", level);
    if (has_cut_products)
        clp_buf_puts(passes, ",sign-indexes,hide-negated-ids");
    if (has_cut_products && clp_has_word("2 3", level))
        clp_buf_puts(passes, ",version-cuts");
    if (has_cut_products)
        clp_buf_puts(passes, ",settle-cuts");
    if (clp_has_word(device, "mad=fused"))
        clp_buf_puts(passes, ",fuse-multiply-adds");
}

/* These two passes share the loads whose addresses they can see to be the same. */
static void before_pass(const char *pass, LLVMValueRef function)
{
    if (clp_equal(pass, "early-cse") || clp_equal(pass, "gvn"))
        drop_needless_cuts(function);
}

static const char *assembly_fault(LLVMValueRef at)
{
    bool is_assembly = LLVMIsACallInst(at) && LLVMIsAInlineAsm(LLVMGetCalledValue(at));
    return is_assembly ? "inline assembly, which no portable form can hold" : NULL;
}

/* C++ for OpenCL lets a variable in constant memory have a constructor, and Clang then writes code
 * that stores to the variable. */
static const char *constant_store_fault(LLVMValueRef at)
{
    if (!LLVMIsAStoreInst(at) || ir_space(LLVMGetOperand(at, 1)) != IR_CONSTANT)
        return NULL;
    return "a store to constant memory; a 'constant' variable needs a value that is known at "
           "compile time";
}

target_status spir_refuse(target_code *code)
{
    target_check_instructions(code, CLP_ALL_FORMS, assembly_fault);
    target_check_instructions(code, CLP_ALL_FORMS, constant_store_fault);
    spirv_form_refuse(code, SPIRV_FORMS);
    target_check_variables(code, OPENCL_C, "OpenCL C", NULL);
    if (code->options.is_object)
        target_refuse(code, OPENCL_C, "OpenCL C is written only for a whole program; leave out -c");
    return TARGET_DONE;
}

static target_status write_spirv(target_code *code, const clp_list *features)
{
    clp_buf words = {0};
    target_status status = spirv_form_write(code, SPIRV, features, &words);
    clp_buf_free(&words);
    return status;
}

/* Each writer leaves its module unfit for other use, so those that run later get a copy. */
static LLVMModuleRef module_for(const target_code *code, clp_form_set earlier_forms)
{
    return code->forms & earlier_forms ? LLVMCloneModule(code->module) : code->module;
}

static target_status write_forms(target_code *code)
{
    clp_list features = {0};
    module_features(code->module, &features);
    LLVMModuleRef for_opencl_c = code->forms & OPENCL_C ? module_for(code, SPIR | SPIRV) : NULL;
    LLVMModuleRef for_spir = code->forms & SPIR ? module_for(code, SPIRV) : NULL;
    target_status status = TARGET_DONE;
    if (code->forms & SPIRV)
        status = write_spirv(code, &features);
    if (status == TARGET_DONE && for_spir)
        status = spir_form_write(code, for_spir, &features);
    if (status == TARGET_DONE && for_opencl_c)
        status = opencl_c_form_write(code, for_opencl_c);
    clp_list_free(&features);
    return status;
}

bool spir_legalise(const target_code *code, clp_buf *error)
{
    return legalise(code->module, error);
}

const target SPIR_TARGET = {
    .name = "spir",
    .forms = SPIRV | SPIR | OPENCL_C,
    .own_functions = "",
    .passes = PASSES,
    .survey = spir_survey,
    .check = spir_check,
    .add_clang_args = spir_add_clang_args,
    .write_preset = write_preset,
    .before_pass = before_pass,
    .refuse = spir_refuse,
    .legalise = spir_legalise,
    .write = write_forms,
};
