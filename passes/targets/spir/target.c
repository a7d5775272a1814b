/* The portable target: one legalised module, written as SPIR-V and as SPIR. Code for Intel's GPUs
 * is made from that SPIR-V. */
#include "targets/common/target.h"

#include "ir/used_features.h"
#include "legalise/legalise.h"
#include "link/spec_constants.h"
#include "seam/spirv.h"
#include "targets/intel/intel.h"
#include "targets/spir/spir.h"
#include "targets/spirv/form.h"
#include "targets/spirv/limits.h"
#include "targets/spirv/spirv.h"

enum { SPIR = CLP_FORM_BIT(CLP_SPIR), INTEL = CLP_FORM_BIT(CLP_INTEL) };

static void take_defaults(LLVMModuleRef module)
{
    spec_settle(module, NULL);
}

/* They run in this order before a whole program is written as SPIR. */
static const named_pass SPIR_PASSES[] = {
    {"spir-spec-constants", "give specialisation constants their defaults", .run = take_defaults},
    {"spir-printf", "widen the small vectors that printf gets", .run = legalise_printf_vectors},
    {"spir-builtins", "replace the builtins that drivers get wrong from SPIR",
     .run = pass_spir_builtins},
    {0},
};

static const named_pass PASSES[] = {
    {"spir-prepare", "run the spir- passes below, as before writing SPIR", .steps = SPIR_PASSES},
    {"spirv-limits", "keep within SPIR-V's limits on sizes", .try_module = spirv_fit_limits},
    {"spirv-prepare", "run those below that this build's SPIR-V writer needs",
     .steps = SPIRV_PASSES, .needs_stop = true},
    {0},
};

static void survey(const target_options *o, clp_form form, target_offer *offer)
{
    offer->is_missing = form != CLP_SPIR && seam_spirv_writer() == SEAM_NO_WRITER;
    if (offer->is_missing)
        clp_list_add(&offer->notes, "Install the SPIR-V translator's library (Debian's "
                                    "libllvmspirvlib-N-dev), and build clpipe again.");
    else if (form == CLP_INTEL)
        intel_form_survey(o, offer);
    else if (form == CLP_SPIRV && seam_spirv_writer() == SEAM_BACK_END)
        clp_list_add(&offer->notes, "To read SPIR-V too, install the SPIR-V translator's library "
                                    "(Debian's libllvmspirvlib-N-dev), and build clpipe again.");
}

static target_status check(target_code *code)
{
    if (seam_spirv_writer() == SEAM_NO_WRITER)
        target_refuse(code, SPIRV_FORMS,
                      "this clpipe cannot write SPIR-V: with LLVM %s that needs the SPIR-V "
                      "translator's library. -o k.bc writes SPIR",
                      seam_llvm_version());
    return code->forms & INTEL ? intel_form_check(code) : TARGET_DONE;
}

static void add_clang_args(const target_options *o, clp_list *args)
{
    clp_list_add(args, "-triple");
    clp_list_add(args, o->address_bits == 32 ? "spir-unknown-unknown" : "spir64-unknown-unknown");
}

static const char *assembly_fault(LLVMValueRef at)
{
    bool is_assembly = LLVMIsACallInst(at) && LLVMIsAInlineAsm(LLVMGetCalledValue(at));
    return is_assembly ? "inline assembly, which SPIR and SPIR-V lack" : NULL;
}

/* C++ lets such a variable have a constructor, and Clang writes one. */
static const char *constant_store_fault(LLVMValueRef at)
{
    return LLVMIsAStoreInst(at) && ir_space(LLVMGetOperand(at, 1)) == IR_CONSTANT
               ? "a store to constant memory; a 'constant' variable needs a value that is known at "
                 "compile time"
               : NULL;
}

static target_status refuse(target_code *code)
{
    target_check_instructions(code, SPIRV_FORMS | SPIR, assembly_fault);
    target_check_instructions(code, SPIRV_FORMS | SPIR, constant_store_fault);
    spirv_form_refuse(code);
    return TARGET_DONE;
}

static target_status write_spir(target_code *code, LLVMModuleRef module, const clp_list *features)
{
    clp_buf bytes = {0};
    if (!code->options.is_object && !named_pass_run_all(SPIR_PASSES, module, &code->error))
        return TARGET_BAD_INPUT;
    pass_write_spir_metadata(module, features, code->options.build);
    if (code->options.wants_text) {
        char *text = LLVMPrintModuleToString(module);
        clp_buf_puts(&bytes, text);
        LLVMDisposeMessage(text);
    } else {
        seam_write_bitcode(module, ir_writer(&bytes));
    }
    target_add_image(code, CLP_SPIR, &bytes, features);
    return TARGET_DONE;
}

static target_status write_forms(target_code *code)
{
    clp_list features = {0};
    clp_buf spirv = {0};
    module_features(code->module, &features);
    LLVMModuleRef for_spir = code->forms & SPIRV_FORMS && code->forms & SPIR
                                 ? LLVMCloneModule(code->module)
                                 : code->module;
    target_status status =
        code->forms & SPIRV_FORMS ? spirv_form_write(code, &features, &spirv) : TARGET_DONE;
    if (!status && code->forms & INTEL)
        status = intel_form_write(code, clp_buf_span(&spirv), &features);
    if (!status && code->forms & SPIR)
        status = write_spir(code, for_spir, &features);
    clp_list_free(&features);
    clp_buf_free(&spirv);
    return status;
}

static bool legalise_code(const target_code *code, clp_buf *error)
{
    return legalise(code->module, error);
}

const target SPIR_TARGET = {
    .name = "spir",
    .forms = SPIRV_FORMS | SPIR,
    .own_functions = "",
    .passes = PASSES,
    .survey = survey,
    .check = check,
    .add_clang_args = add_clang_args,
    .refuse = refuse,
    .legalise = legalise_code,
    .write = write_forms,
};
