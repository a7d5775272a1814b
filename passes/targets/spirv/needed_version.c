/* Finds what a module uses that SPIR-V 1.0 lacks. Neither writer reports such a thing: they write a
 * module that is invalid, or end the process. */
#include "ir/builtins.h"
#include "ir/metadata.h"
#include "link/spec_constants.h"
#include "targets/spirv/limits.h"

/* How the functions of the cl_khr_subgroup_* extensions begin. They came with SPIR-V 1.3. */
static const char *const NON_UNIFORM[] = {
    "sub_group_elect",       "sub_group_non_uniform_",   "sub_group_broadcast_first",
    "sub_group_ballot",      "sub_group_inverse_ballot", "sub_group_shuffle",
    "sub_group_clustered_",  "sub_group_rotate",         "get_sub_group_eq_mask",
    "get_sub_group_ge_mask", "get_sub_group_gt_mask",    "get_sub_group_le_mask",
    "get_sub_group_lt_mask", "__spirv_GroupNonUniform",
};

static bool is_non_uniform(LLVMValueRef function)
{
    if (!LLVMIsDeclaration(function) || !LLVMGetFirstUse(function))
        return false;
    return clp_span_starts_any(builtin_base_name(ir_name(function)), NON_UNIFORM,
                               CLP_COUNT(NON_UNIFORM));
}

unsigned spirv_needed_minor(LLVMModuleRef module, clp_buf *cause)
{
    FOR_FUNCTIONS (function, module)
        if (is_non_uniform(function)) {
            clp_span name = builtin_base_name(ir_name(function));
            clp_buf_add(cause, name.data, name.size);
            return 3;
        }
    FOR_FUNCTIONS (function, module)
        if (ir_is_kernel(function) && md_of_function(function, "intel_reqd_sub_group_size")) {
            clp_buf_printf(cause, "the required sub-group size of '%.200s'", ir_name(function));
            return 1;
        }
    FOR_FUNCTIONS (function, module)
        if (spec_is_function(function)) {
            clp_buf_puts(cause, "a late or specialisation constant");
            return 1;
        }
    return 0;
}
