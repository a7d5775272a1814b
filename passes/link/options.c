/* Decides which build options the driver is given for a linked program.
 *
 * A driver takes one set of options for a whole program, and each object comes with its own. What
 * an option did to an object's instructions stays there in any case. The `link` field of an
 * option's row, in source/option_table.c, says when the option also holds for the whole program:
 * if any input has it, or only if every input that it would affect allows it. */
#include "ir/metadata.h"
#include "link/link.h"
#include "source/build_options.h"
#include "source/option_table.h"

#include <stdlib.h>

#define OPTIONS "opencl.compiler.options"

typedef struct link_input {
    const char *name;
    clp_list options;
    unsigned version; /* of OpenCL C, as 120 */
    bool has_reals;   /* it computes with floating-point values */
    bool has_kernels;
} link_input;

/* How often a string occurs in all the nodes together. */
static size_t count_occurrences(const ir_values *nodes, LLVMValueRef string)
{
    size_t count = 0;
    for (size_t n = 0; n < nodes->count; n++)
        for (unsigned i = 0; i < md_count(nodes->items[n]); i++)
            if (md_operand(nodes->items[n], i) == string)
                count++;
    return count;
}

void link_take_options(LLVMModuleRef module, clp_list *options)
{
    /* A module from another linker has a node for each of its inputs. Only the options that are in
     * all the nodes hold. */
    ir_values nodes = md_of_module(module, OPTIONS);
    LLVMValueRef first = nodes.count ? nodes.items[0] : NULL;
    for (unsigned i = 0; i < md_count(first); i++)
        if (count_occurrences(&nodes, md_operand(first, i)) >= nodes.count)
            clp_list_add(options, md_text(first, i));
    ir_values_free(&nodes);
    seam_erase_named_metadata(module, OPTIONS);
}

void link_write_options(LLVMModuleRef module, const clp_list *options)
{
    md_add_words(module, OPTIONS, options, "-cl-");
}

static bool computes_reals(LLVMValueRef function)
{
    FOR_BODY (instruction, function) {
        if (ir_is_real(instruction))
            return true;
        for (unsigned i = 0; i < ir_operand_count(instruction); i++)
            if (ir_is_real(LLVMGetOperand(instruction, i)))
                return true;
    }
    return false;
}

void link_options_add(link_options *all, const char *name, LLVMModuleRef module,
                      const clp_list *options)
{
    link_input input = {.name = name, .version = md_opencl_version(module)};
    clp_list_extend(&input.options, options);
    FOR_FUNCTIONS (function, module) {
        if (ir_is_kernel(function) && !LLVMIsDeclaration(function))
            input.has_kernels = true;
        if (!input.has_reals)
            input.has_reals = computes_reals(function);
    }
    clp_reserve(&all->inputs, &all->capacity, all->count + 1, sizeof input);
    all->inputs[all->count++] = input;
}

/* Whether the program loses the option if this input does not allow it. */
static bool has_veto(const link_input *input, const clp_build_option *option)
{
    switch (option->link) {
    case CLP_LINK_IF_ALL:
        return true;
    case CLP_LINK_IF_ALL_WITH_REALS:
        return input->has_reals;
    case CLP_LINK_IF_ALL_WITH_KERNELS:
        return input->has_kernels;
    default:
        return false;
    }
}

/* Whether the option always holds in that version of OpenCL C, given or not. */
static bool version_implies(unsigned version, const clp_build_option *option)
{
    return version < option->implied_below;
}

/* Whether the input has the option, or has a version or another option that implies it. */
static bool allows(const link_input *input, const clp_build_option *option)
{
    return clp_options_include(&input->options, option) || version_implies(input->version, option);
}

/* Adds the option to `merged` if some input wants it and none objects. `version` is that of the
 * linked program. */
static void merge_option(const link_options *all, const clp_build_option *option, unsigned version,
                         clp_list *merged, clp_list *warnings)
{
    bool is_wanted = false;
    const link_input *asker = NULL, *objector = NULL; /* for the warning */
    for (size_t i = 0; i < all->count; i++) {
        const link_input *input = &all->inputs[i];
        bool asks = clp_list_has(&input->options, option->name);
        if (asks)
            is_wanted = true;
        if (!has_veto(input, option))
            continue;
        /* What the input's own version implied must be spelt out for a newer program. */
        if (version_implies(input->version, option) && !version_implies(version, option))
            is_wanted = true;
        if (asks)
            asker = input;
        if (!allows(input, option))
            objector = input;
    }
    if (is_wanted && !objector)
        clp_list_add(merged, option->name);
    else if (asker && objector && option->if_lost)
        clp_list_addf(warnings, "%s was compiled with %s and %s was not, so %s; compile both alike",
                      asker->name, option->name, objector->name, option->if_lost);
}

/* Adds the input's last -cl-std, or else one that names its version. */
static void add_standard(const link_input *input, clp_list *merged)
{
    const char *given = clp_list_value(&input->options, "-cl-std=");
    if (given)
        clp_list_addf(merged, "-cl-std=%s", given);
    else
        clp_list_addf(merged, "-cl-std=CL%u.%u", input->version / 100, input->version / 10 % 10);
}

void link_options_merge(const link_options *all, clp_list *merged, clp_list *warnings)
{
    CLP_ASSERT(all->count > 0);
    const link_input *newest = &all->inputs[0];
    for (size_t i = 1; i < all->count; i++)
        if (all->inputs[i].version > newest->version)
            newest = &all->inputs[i];
    for (size_t i = 0; i < CLP_BUILD_OPTION_COUNT; i++) {
        const clp_build_option *option = &CLP_BUILD_OPTIONS[i];
        if (option->link == CLP_LINK_NEWEST)
            add_standard(newest, merged);
        else if (option->link != CLP_LINK_NEVER)
            merge_option(all, option, newest->version, merged, warnings);
    }
}

void link_options_free(link_options *all)
{
    for (size_t i = 0; i < all->count; i++)
        clp_list_free(&all->inputs[i].options);
    free(all->inputs);
    *all = (link_options){0};
}

void link_keep_unoptimised(LLVMValueRef function)
{
    if (LLVMIsDeclaration(function) || ir_has_attribute(function, "alwaysinline"))
        return;
    /* LLVM wants optnone with noinline, and without the attributes that ask for small code. */
    ir_remove_attribute(function, "optsize");
    ir_remove_attribute(function, "minsize");
    ir_add_attribute(function, "noinline");
    ir_add_attribute(function, "optnone");
}
