/* SPIR 1.2 describes kernels in one list, !opencl.kernels. Clang attaches the same nodes to each
 * function instead, and drivers that are built on Clang read those:
 *
 *     SPIR:   !opencl.kernels = !{!{@k, !{!"kernel_arg_name", !"x"}}}
 *     Clang:  define spir_kernel void @k(i32 %x) !kernel_arg_name !{!"x"}
 *
 * An input is turned into Clang's form. The output gets both, but LLVM 3.2's encoding can hold only
 * the list. So what must stay out of that list goes into a second one of the same shape, which
 * drivers pass over. */
#include "ir/metadata.h"
#include "link/link.h"
#include "targets/spir/spir.h"
#include "upgrade/handle_kinds.h"

#include <string.h>

#define KERNELS "opencl.kernels"
#define UNLISTED "clpipe.kernels"

/* The nodes of a kernel. PoCL 3.1 aborts unless the names come first. */
static const char *const KERNEL_NODES[] = {
    "kernel_arg_name",      "kernel_arg_addr_space",     "kernel_arg_access_qual",
    "kernel_arg_type",      "kernel_arg_type_qual",      "kernel_arg_base_type",
    "reqd_work_group_size", "intel_reqd_sub_group_size", "work_group_size_hint",
    "vec_type_hint",
};
/* PoCL 3.1 prints a complaint for each of these that it finds in !opencl.kernels. */
#define HINTS "work_group_size_hint vec_type_hint"

static const char *const MODULE_NODES[] = {
    KERNELS,
    UNLISTED,
    "opencl.spir.version",
    "opencl.used.extensions",
    "opencl.used.optional.core.features",
    "opencl.compiler.options",
};

/* Makes a node that holds `first`, unless that is NULL, and then the operands of `node` from index
 * `skip` on. */
static LLVMValueRef reheaded(LLVMValueRef first, LLVMValueRef node, unsigned skip)
{
    ir_values operands = {0};
    if (first)
        ir_push(&operands, first);
    for (unsigned i = skip; i < md_count(node); i++)
        ir_push(&operands, md_operand(node, i));
    LLVMValueRef result =
        md_node(LLVMGetTypeContext(LLVMTypeOf(node)), operands.items, operands.count);
    ir_values_free(&operands);
    return result;
}

/* Attaches the nodes of one entry of !opencl.kernels to its kernel, where the kernel lacks them.
 * Some old Clangs marked a kernel by that entry alone. */
static void attach_nodes(LLVMValueRef entry)
{
    LLVMValueRef kernel = md_operand(entry, 0);
    if (!kernel || !LLVMIsAFunction(kernel))
        return;
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    for (unsigned i = 1; i < md_count(entry); i++) {
        LLVMValueRef node = md_operand(entry, i);
        const char *name = md_text(node, 0);
        if (*name && !md_of_function(kernel, name))
            md_attach(kernel, name, reheaded(NULL, node, 1));
    }
}

static void attach_list(LLVMModuleRef module, const char *name)
{
    ir_values kernels = md_of_module(module, name);
    for (size_t i = 0; i < kernels.count; i++)
        attach_nodes(kernels.items[i]);
    ir_values_free(&kernels);
}

void pass_read_spir_metadata(LLVMModuleRef module)
{
    attach_list(module, KERNELS);
    attach_list(module, UNLISTED);
    for (size_t i = 0; i < CLP_COUNT(MODULE_NODES); i++)
        seam_erase_named_metadata(module, MODULE_NODES[i]);
}

/* What the node `name` says of an argument, for IR that came without that node. */
static LLVMValueRef default_entry(LLVMValueRef kernel, const char *name, unsigned index)
{
    LLVMContextRef context = ir_context_of(kernel);
    LLVMValueRef param = LLVMGetParam(kernel, index);
    if (clp_equal(name, "kernel_arg_addr_space")) {
        handle_kind handle = handle_kind_of_type(LLVMTypeOf(param));
        if (handle.row)
            return ir_i32(context, handle.row->space == IR_GLOBAL ? IR_GLOBAL : IR_PRIVATE);
        return ir_i32(context, ir_is_pointer(LLVMTypeOf(param)) ? ir_space(param) : IR_PRIVATE);
    }
    if (clp_equal(name, "kernel_arg_type"))
        return md_string(context, md_text(md_of_function(kernel, "kernel_arg_base_type"), index));
    return md_string(context, clp_equal(name, "kernel_arg_access_qual") ? "none" : "");
}

/* SPIR requires the nodes about arguments, and PoCL 3.1 aborts without them. */
static LLVMValueRef default_node(LLVMValueRef kernel, const char *name)
{
    ir_values entries = {0};
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        ir_push(&entries, default_entry(kernel, name, i));
    LLVMValueRef node = md_node(ir_context_of(kernel), entries.items, entries.count);
    ir_values_free(&entries);
    return node;
}

/* Adds the kernel's entries to the two lists. PoCL 3.1 aborts if a kernel with no arguments has any
 * node in !opencl.kernels. */
static void list_kernel(LLVMModuleRef module, LLVMValueRef kernel)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    bool has_arguments = LLVMCountParams(kernel) > 0;
    ir_values listed = {0}, unlisted = {0};
    ir_push(&listed, kernel);
    ir_push(&unlisted, kernel);
    for (size_t i = 0; i < CLP_COUNT(KERNEL_NODES); i++) {
        const char *name = KERNEL_NODES[i];
        LLVMValueRef node = md_of_function(kernel, name);
        if (!node && has_arguments && clp_starts_with(name, "kernel_arg_"))
            node = default_node(kernel, name);
        bool is_listed = has_arguments && !clp_has_word(HINTS, name);
        if (md_count(node))
            ir_push(is_listed ? &listed : &unlisted, reheaded(md_string(context, name), node, 0));
    }
    LLVMAddNamedMetadataOperand(module, KERNELS, md_node(context, listed.items, listed.count));
    if (unlisted.count > 1)
        LLVMAddNamedMetadataOperand(module, UNLISTED,
                                    md_node(context, unlisted.items, unlisted.count));
    ir_values_free(&listed);
    ir_values_free(&unlisted);
}

void pass_write_spir_metadata(LLVMModuleRef module, const clp_list *features,
                              const clp_list *build_options)
{
    unsigned version = md_opencl_version(module);
    for (size_t i = 0; i < CLP_COUNT(MODULE_NODES); i++)
        seam_erase_named_metadata(module, MODULE_NODES[i]);
    FOR_FUNCTIONS (function, module)
        if (ir_is_kernel(function) && !LLVMIsDeclaration(function))
            list_kernel(module, function);
    md_set_version(module, "opencl.ocl.version", version);
    bool needs_spir_2 =
        version >= 200 || clp_list_has(features, "__opencl_c_generic_address_space");
    md_set_version(module, "opencl.spir.version", needs_spir_2 ? 200 : 120);

    clp_list core = {0};
    if (clp_list_has(features, "cl_khr_fp64"))
        clp_list_add(&core, "cl_doubles");
    if (clp_list_has(features, "images"))
        clp_list_add(&core, "cl_images");
    md_add_words(module, "opencl.used.optional.core.features", &core, "");
    md_add_words(module, "opencl.used.extensions", features, "cl_");
    link_write_options(module, build_options);
    clp_list_free(&core);
}
