#include "ir/signatures.h"

#include "format/signature.h"
#include "ir/metadata.h"

#include <inttypes.h>

/* The operands of a vec_type_hint node. The first is a value that has the hinted type. */
enum { HINT_VALUE, HINT_IS_SIGNED, HINT_OPERAND_COUNT };

/* What a kernel_arg_* node, which has an operand for each argument, says of argument `index`. */
static const char *argument_text(LLVMValueRef kernel, const char *node, unsigned index)
{
    return md_text(md_of_function(kernel, node), index);
}

const char *kernel_argument_name(LLVMValueRef kernel, unsigned index)
{
    const char *name = argument_text(kernel, "kernel_arg_name", index);
    return *name ? name : ir_name(LLVMGetParam(kernel, index));
}

/* The metadata comes before the type, because it has SPIR's numbers on every target, and because it
 * knows that a sampler is private. */
static const char *argument_space(LLVMValueRef kernel, unsigned index)
{
    static const char *const names[] = {
        [IR_PRIVATE] = "private",
        [IR_GLOBAL] = "global",
        [IR_CONSTANT] = "constant",
        [IR_LOCAL] = "local",
    };
    LLVMValueRef spaces = md_of_function(kernel, "kernel_arg_addr_space");
    LLVMValueRef param = LLVMGetParam(kernel, index);
    uint64_t space = IR_PRIVATE;
    if (index < md_count(spaces))
        space = md_number(spaces, index);
    else if (ir_is_pointer(LLVMTypeOf(param)))
        space = ir_space(param);
    return space < CLP_COUNT(names) ? names[space] : "generic";
}

/* Appends the size in bytes of the argument, or of what it points to. It appends nothing where the
 * size is unknown, as for an opaque pointer. */
static void put_argument_size(LLVMValueRef kernel, unsigned index, clp_buf *out)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, index));
    if (ir_is_pointer(type))
        type = seam_pointee(type);
    if (!type || !LLVMTypeIsSized(type))
        return;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    clp_buf_printf(out, "%llu", LLVMABISizeOfType(layout, type));
}

static void describe_argument(LLVMValueRef kernel, unsigned index, bool has_name, clp_buf *out)
{
    CLP_ASSERT(index < LLVMCountParams(kernel));
    const char *space = argument_space(kernel, index);
    const char *name = kernel_argument_name(kernel, index);
    clp_buf size = {0};
    put_argument_size(kernel, index, &size);
    clp_argument argument = {
        .name = has_name ? name : "",
        .type = argument_text(kernel, "kernel_arg_type", index),
        .base_type = argument_text(kernel, "kernel_arg_base_type", index),
        .space = space,
        .access = argument_text(kernel, "kernel_arg_access_qual", index),
        .qualifiers = argument_text(kernel, "kernel_arg_type_qual", index),
        .size = clp_buf_str(&size),
    };
    clp_write_argument(&argument, out);
    clp_buf_free(&size);
}

/* Appends a node's operands, as "64,1,1". */
static void put_numbers(LLVMValueRef node, clp_buf *out)
{
    for (unsigned i = 0; i < md_count(node); i++) {
        if (i > 0)
            clp_buf_putc(out, ',');
        clp_buf_printf(out, "%" PRIu64, md_number(node, i));
    }
}

/* Appends the type of a vec_type_hint as OpenCL C spells it, such as "uint4". */
static void put_hinted_type(LLVMValueRef hint, clp_buf *out)
{
    LLVMTypeRef type = LLVMTypeOf(md_operand(hint, HINT_VALUE));
    if (ir_int_bits(type) && !md_number(hint, HINT_IS_SIGNED))
        clp_buf_putc(out, 'u');
    clp_buf_puts(out, ir_scalar_name(type));
    if (ir_is_vector(type))
        clp_buf_printf(out, "%u", ir_lanes(type));
}

static void open_attribute(const char *name, clp_buf *attributes)
{
    if (attributes->size)
        clp_buf_putc(attributes, ' ');
    clp_buf_printf(attributes, "%s(", name);
}

/* A bundle records the attributes because a driver cannot recover them all from an image. */
void describe_attributes(LLVMValueRef kernel, clp_buf *out)
{
    static const char *const sizes[] = {"reqd_work_group_size", "work_group_size_hint",
                                        "intel_reqd_sub_group_size"};
    for (size_t i = 0; i < CLP_COUNT(sizes); i++) {
        LLVMValueRef numbers = md_of_function(kernel, sizes[i]);
        if (!numbers)
            continue;
        open_attribute(sizes[i], out);
        put_numbers(numbers, out);
        clp_buf_putc(out, ')');
    }
    LLVMValueRef hint = md_of_function(kernel, "vec_type_hint");
    if (md_count(hint) == HINT_OPERAND_COUNT && md_operand(hint, HINT_VALUE)) {
        open_attribute("vec_type_hint", out);
        put_hinted_type(hint, out);
        clp_buf_putc(out, ')');
    }
}

/* Appends what is known of the kernel as a whole. Its arguments follow that. */
static void describe_kernel(LLVMValueRef kernel, clp_buf *out)
{
    clp_buf group_size = {0}, attributes = {0}, effects = {0}, coarsening = {0};
    put_numbers(md_of_function(kernel, COARSENED_METADATA), &coarsening);
    put_numbers(md_of_function(kernel, "reqd_work_group_size"), &group_size);
    describe_attributes(kernel, &attributes);
    clp_span noted_effects = ir_text_attribute(kernel, EFFECTS_ATTRIBUTE);
    clp_buf_add(&effects, noted_effects.data, noted_effects.size);
    clp_kernel description = {
        .name = ir_name(kernel),
        .group_size = clp_buf_str(&group_size),
        .attributes = clp_buf_str(&attributes),
        .effects = noted_effects.size ? effects.data : NULL,
        .coarsening = coarsening.data,
    };
    clp_write_kernel(&description, out);
    clp_buf_free(&group_size);
    clp_buf_free(&attributes);
    clp_buf_free(&effects);
    clp_buf_free(&coarsening);
}

void describe_kernels(LLVMModuleRef module, bool has_argument_names, clp_buf *out)
{
    FOR_FUNCTIONS (kernel, module) {
        if (!ir_is_kernel(kernel) || LLVMIsDeclaration(kernel))
            continue;
        describe_kernel(kernel, out);
        for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
            describe_argument(kernel, i, has_argument_names, out);
    }
}
