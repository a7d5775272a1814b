/* Keeps the code and ROCm's driver agreed on work-groups and sub-groups. The loader tells the
 * driver whether a program's work-groups are whole, and learns that from the version of OpenCL C
 * and a comment in the code object, which are set here. vendors/amd/groups.h says why. */
#include "vendors/amd/groups.h"
#include "ir/builtins.h"
#include "ir/metadata.h"
#include "targets/amdgpu/amdgpu.h"

void amdgpu_settle_language(LLVMModuleRef module, const clp_list *build)
{
    /* The back end copies the first version that it finds into the metadata, where the loader reads
     * it. A link leaves a version for each input, so only the right one may stay. */
    unsigned version = md_opencl_version(module);
    md_set_version(module, "opencl.ocl.version", version);
    if (version < 200 || clp_list_has(build, CLP_WHOLE_GROUPS_OPTION))
        return;
    /* The driver has one setting for a whole program. So a kernel from an object of OpenCL C 1.x
     * must also be ready for groups that are not whole. */
    FOR_FUNCTIONS (function, module)
        if (ir_is_kernel(function))
            LLVMAddTargetDependentFunctionAttr(function, "uniform-work-group-size", "false");
}

void amdgpu_comment_on_groups(LLVMModuleRef module, const clp_list *build)
{
    if (!clp_list_has(build, CLP_WHOLE_GROUPS_OPTION))
        return;
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef comment = md_string(context, CLP_AMD_WHOLE_GROUPS_COMMENT);
    LLVMAddNamedMetadataOperand(module, "llvm.ident", md_node(context, &comment, 1));
}

static bool sees_sub_groups(LLVMValueRef function)
{
    if (!LLVMIsDeclaration(function))
        return md_of_function(function, "intel_reqd_sub_group_size") != NULL;
    return LLVMGetFirstUse(function) &&
           clp_span_find(builtin_base_name(ir_name(function)), "sub_group");
}

/* clGetKernelSubGroupInfo answers from the device's own width, whatever the code's waves are. */
void amdgpu_list_wide_sub_groups(LLVMModuleRef module, const amdgpu_gpu *gpu, clp_list *lacking)
{
    if (!gpu->processor.has_wave32 || gpu->wave_size == 32)
        return;
    FOR_FUNCTIONS (function, module)
        if (sees_sub_groups(function))
            clp_list_add_once(lacking,
                              "sub-groups with " AMDGPU_WAVE64_FLAG ", since the driver tells the "
                              "host that they have 32 work-items; leave that flag out");
}
