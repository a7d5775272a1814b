#include "ir/signatures.h"

#include "format/signature.h"
#include "ir/metadata.h"

#include <inttypes.h>

static const char *text_of(LLVMValueRef kernel, const char *node, unsigned index)
{
    return md_text(md_of_function(kernel, node), index);
}

static void describe_argument(LLVMValueRef kernel, unsigned index, bool has_name, clp_buf *out)
{
    static const char *const spaces[] = {"private", "global", "constant", "local"};
    LLVMValueRef param = LLVMGetParam(kernel, index);
    LLVMTypeRef type = LLVMTypeOf(param);
    /* The metadata has SPIR's numbers for every target, and knows that a sampler is private. */
    LLVMValueRef known = md_of_function(kernel, "kernel_arg_addr_space");
    uint64_t space = index < md_count(known) ? md_number(known, index)
                     : ir_is_pointer(type)   ? LLVMGetPointerAddressSpace(type)
                                             : IR_PRIVATE;
    LLVMTypeRef measured = ir_is_pointer(type) ? seam_pointee(type) : type;
    clp_buf size = {0};
    if (measured && LLVMTypeIsSized(measured))
        clp_buf_printf(
            &size, "%llu",
            LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel)), measured));
    const char *name = text_of(kernel, "kernel_arg_name", index);
    clp_write_argument(
        &(clp_argument){
            .name = !has_name ? ""
                    : *name   ? name
                              : ir_name(param),
            .type = text_of(kernel, "kernel_arg_type", index),
            .base_type = text_of(kernel, "kernel_arg_base_type", index),
            .space = space < CLP_COUNT(spaces) ? spaces[space] : "generic",
            .access = text_of(kernel, "kernel_arg_access_qual", index),
            .qualifiers = text_of(kernel, "kernel_arg_type_qual", index),
            .size = clp_buf_str(&size),
        },
        out);
    clp_buf_free(&size);
}

static void put_numbers(LLVMValueRef node, clp_buf *out)
{
    for (unsigned i = 0; i < md_count(node); i++)
        clp_buf_printf(out, "%s%" PRIu64, i ? "," : "", md_number(node, i));
}

/* The node has a value of the type, and whether that is signed. */
static void put_type_hint(LLVMValueRef hint, clp_buf *out)
{
    static const char *const names[][2] = {
        {"char", ""}, {"short", "half"}, {"int", "float"}, {"long", "double"}};
    LLVMTypeRef type = LLVMTypeOf(md_operand(hint, 0));
    unsigned bits = ir_scalar_bits(type);
    clp_buf_printf(out, "%svec_type_hint(%s%s", out->size ? " " : "",
                   ir_int_bits(type) && !md_number(hint, 1) ? "u" : "",
                   names[(bits > 8) + (bits > 16) + (bits > 32)][!ir_int_bits(type)]);
    if (ir_is_vector(type))
        clp_buf_printf(out, "%u", ir_lanes(type));
    clp_buf_putc(out, ')');
}

/* As CL_KERNEL_ATTRIBUTES gives them. A driver cannot tell them all from an image. */
static void describe_attributes(LLVMValueRef kernel, clp_buf *out)
{
    static const char *const sizes[] = {"reqd_work_group_size", "work_group_size_hint",
                                        "intel_reqd_sub_group_size"};
    for (size_t i = 0; i < CLP_COUNT(sizes); i++)
        if (md_of_function(kernel, sizes[i])) {
            clp_buf_printf(out, "%s%s(", out->size ? " " : "", sizes[i]);
            put_numbers(md_of_function(kernel, sizes[i]), out);
            clp_buf_putc(out, ')');
        }
    LLVMValueRef hint = md_of_function(kernel, "vec_type_hint");
    if (md_count(hint) == 2 && md_operand(hint, 0))
        put_type_hint(hint, out);
}

void describe_kernels(LLVMModuleRef module, bool has_argument_names, clp_buf *out)
{
    FOR_FUNCTIONS (kernel, module) {
        if (!ir_is_kernel(kernel) || LLVMIsDeclaration(kernel))
            continue;
        clp_buf size = {0}, attributes = {0}, effects = {0};
        clp_span noted = ir_text_attribute(kernel, EFFECTS_ATTRIBUTE);
        clp_buf_add(&effects, noted.data, noted.size);
        put_numbers(md_of_function(kernel, "reqd_work_group_size"), &size);
        describe_attributes(kernel, &attributes);
        clp_write_kernel(&(clp_kernel){.name = ir_name(kernel),
                                       .group_size = clp_buf_str(&size),
                                       .attributes = clp_buf_str(&attributes),
                                       .effects = noted.size ? effects.data : NULL},
                         out);
        clp_buf_free(&size);
        clp_buf_free(&attributes);
        clp_buf_free(&effects);
        for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
            describe_argument(kernel, i, has_argument_names, out);
    }
}
