#include "optimise/strip.h"

#include "ir/metadata.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* A kernel whose own body uses `value`, directly or through constant expressions, or NULL. */
static LLVMValueRef kernel_using(LLVMValueRef value)
{
    if (LLVMIsAInstruction(value)) {
        LLVMValueRef function = ir_function_of(value);
        return ir_is_kernel(function) ? function : NULL;
    }
    FOR_USES (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGlobalValue(user))
            continue;
        LLVMValueRef kernel = kernel_using(user);
        if (kernel)
            return kernel;
    }
    return NULL;
}

/* Drivers look symbols up by name, so each variable keeps a name; LLVM adds the number that tells
 * them apart. PoCL 3.1 knows a kernel's local variables by the kernel's name in front. */
static void rename_variable(LLVMValueRef variable)
{
    bool is_local = ir_space(variable) == IR_LOCAL;
    LLVMValueRef kernel = is_local ? kernel_using(variable) : NULL;
    clp_buf name = {0};
    clp_buf_printf(&name, "%s.v", kernel ? ir_name(kernel) : "");
    ir_set_name(variable, name.data);
    clp_buf_free(&name);
}

/* Drivers know images, samplers, events and the like by the names of their types. */
static void rename_struct(LLVMTypeRef type)
{
    const char *name = LLVMGetStructName(type);
    if (name && !clp_starts_with(name, "opencl.") && !clp_starts_with(name, "spirv.") &&
        !clp_starts_with(name, "struct.ndrange_t"))
        seam_set_struct_name(type, "struct");
}

static void strip_function(LLVMValueRef function)
{
    /* The SPIR-V translator knows the function of a block by its name. */
    if (ir_is_internal(function) && !ir_is_kernel(function) &&
        !strstr(ir_name(function), "_block_invoke"))
        ir_set_name(function, ".f");
    for (LLVMValueRef param = LLVMGetFirstParam(function); param; param = LLVMGetNextParam(param))
        ir_set_name(param, "");
    FOR_BLOCKS (block, function) {
        ir_set_name(LLVMBasicBlockAsValue(block), "");
        FOR_INSTRUCTIONS (instruction, block)
            ir_set_name(instruction, "");
    }
}

void pass_strip(LLVMModuleRef module, bool keep_argument_names)
{
    unsigned argument_names = md_kind(LLVMGetModuleContext(module), "kernel_arg_name");
    LLVMStripModuleDebugInfo(module);
    LLVMSetModuleIdentifier(module, "", 0);
    LLVMSetSourceFileName(module, "", 0);
    seam_erase_named_metadata(module, "llvm.ident");
    seam_erase_module_flag(module, "Debug Info Version");
    seam_erase_module_flag(module, "Dwarf Version");
    seam_each_struct(module, rename_struct);
    FOR_GLOBALS (global, module)
        if (ir_is_internal(global))
            rename_variable(global);
    FOR_FUNCTIONS (function, module) {
        strip_function(function);
        if (!keep_argument_names)
            LLVMGlobalEraseMetadata(function, argument_names);
    }
}
