/* A driver takes one set of options for a whole program, and each object comes with its own. What
 * an option did to an object's instructions stays there. This decides what the driver is told. */
#include "ir/metadata.h"
#include "link/link.h"
#include "source/option_table.h"

#include <stdlib.h>

typedef struct link_input {
    const char *name;
    clp_list options;
    unsigned version; /* of OpenCL C, as 120 */
    bool has_reals, has_kernels;
} link_input;

void link_read_options(LLVMModuleRef module, clp_list *options)
{
    /* Another linker leaves a node for each of its inputs. What is in all of them holds. */
    ir_values nodes = md_of_module(module, "opencl.compiler.options");
    for (unsigned i = 0; nodes.count && i < md_count(nodes.items[0]); i++) {
        size_t found = 0;
        for (size_t n = 0; n < nodes.count; n++)
            for (unsigned k = 0; k < md_count(nodes.items[n]); k++)
                found += md_operand(nodes.items[n], k) == md_operand(nodes.items[0], i);
        if (found >= nodes.count)
            clp_list_add(options, md_text(nodes.items[0], i));
    }
    ir_values_free(&nodes);
}

static bool computes_reals(LLVMValueRef function)
{
    FOR_BODY (at, function) {
        if (ir_is_real(at))
            return true;
        for (int i = 0; i < LLVMGetNumOperands(at); i++)
            if (ir_is_real(LLVMGetOperand(at, (unsigned)i)))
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
        input.has_kernels |= ir_is_kernel(function) && !LLVMIsDeclaration(function);
        input.has_reals = input.has_reals || computes_reals(function);
    }
    clp_reserve(&all->inputs, &all->capacity, all->count + 1, sizeof input);
    all->inputs[all->count++] = input;
}

/* Whether the option is lost when this input does not allow it. */
static bool has_say(const link_input *input, const clp_build_option *rule)
{
    return rule->link == CLP_LINK_IF_ALL_WITH_REALS     ? input->has_reals
           : rule->link == CLP_LINK_IF_ALL_WITH_KERNELS ? input->has_kernels
                                                        : rule->link == CLP_LINK_IF_ALL;
}

static bool allows(const link_input *input, const clp_build_option *rule)
{
    for (size_t i = 0; rule->implied_by && i < input->options.count; i++)
        if (clp_has_word(rule->implied_by, input->options.items[i]))
            return true;
    return clp_list_has(&input->options, rule->name) || input->version < rule->implied_below;
}

static void merge_option(const link_options *all, const clp_build_option *rule, unsigned version,
                         clp_list *merged, clp_list *warnings)
{
    const link_input *asker = NULL, *objector = NULL;
    bool is_asked = false;
    for (const link_input *input = all->inputs; input < all->inputs + all->count; input++) {
        bool asks = clp_list_has(&input->options, rule->name);
        is_asked |= asks || (has_say(input, rule) && input->version < rule->implied_below &&
                             version >= rule->implied_below);
        if (asks && has_say(input, rule))
            asker = input;
        if (has_say(input, rule) && !allows(input, rule))
            objector = input;
    }
    if (is_asked && !objector)
        clp_list_add(merged, rule->name);
    else if (asker && objector && rule->if_lost)
        clp_list_addf(warnings, "%s was compiled with %s and %s was not, so %s; compile both alike",
                      asker->name, rule->name, objector->name, rule->if_lost);
}

static void add_standard(const link_input *input, clp_list *merged)
{
    for (size_t i = input->options.count; i-- > 0;)
        if (clp_starts_with(input->options.items[i], "-cl-std=")) {
            clp_list_add(merged, input->options.items[i]);
            return;
        }
    clp_list_addf(merged, "-cl-std=CL%u.%u", input->version / 100, input->version / 10 % 10);
}

void link_options_merge(const link_options *all, clp_list *merged, clp_list *warnings)
{
    const link_input *newest = all->inputs;
    for (size_t i = 1; i < all->count; i++)
        if (all->inputs[i].version > newest->version)
            newest = &all->inputs[i];
    for (size_t i = 0; i < CLP_BUILD_OPTION_COUNT; i++) {
        const clp_build_option *rule = &CLP_BUILD_OPTIONS[i];
        if (rule->link == CLP_LINK_NEWEST)
            add_standard(newest, merged);
        else if (rule->link != CLP_LINK_NEVER)
            merge_option(all, rule, newest->version, merged, warnings);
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
