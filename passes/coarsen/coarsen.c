#include "coarsen/coarsen.h"

#include "coarsen/copies.h"
#include "coarsen/prepare.h"
#include "ir/metadata.h"
#include "ir/signatures.h"
#include "optimise/alignment.h"
#include "optimise/loop_hints.h"
#include "optimise/near_addresses.h"
#include "seam/remarks.h"

#include <inttypes.h>
#include <string.h>

/* The metadata in which a kernel holds the factors that are asked for, until the pass has run. */
#define REQUEST "clpipe.coarsen"

/* No device has the registers for more copies than this. */
enum { MOST_COPIES = 64 };

static uint64_t copy_count(const uint64_t factors[DIMENSIONS])
{
    return factors[0] * factors[1] * factors[2];
}

static bool parse_factors(const char *text, uint64_t factors[DIMENSIONS], clp_buf *why)
{
    if (!known_sizes_parse(text, 1, factors))
        return clp_fail(why, "expected one to three factors from 1 to %d", MOST_COPIES);
    uint64_t copies = 1;
    for (size_t d = 0; d < DIMENSIONS && copies <= MOST_COPIES; d++)
        copies *= factors[d];
    if (copies > MOST_COPIES)
        return clp_fail(why, "a work-item can do the work of at most %d", MOST_COPIES);
    return true;
}

static bool add_request(LLVMModuleRef module, const char *request, bool may_lack_kernel,
                        clp_buf *why)
{
    const char *colon = strchr(request, ':');
    uint64_t factors[DIMENSIONS];
    if (!parse_factors(colon ? colon + 1 : request, factors, why))
        return false;
    clp_span name = {request, colon ? (size_t)(colon - request) : 0};
    bool has_kernel = false;
    FOR_FUNCTIONS (kernel, module) {
        if (!ir_is_kernel(kernel) || LLVMIsDeclaration(kernel) || ir_is_enqueued_block(kernel))
            continue;
        if (colon && !clp_span_is(name, ir_name(kernel)))
            continue;
        md_attach_numbers(kernel, REQUEST, factors, DIMENSIONS);
        has_kernel = true;
    }
    if (colon && !has_kernel && !may_lack_kernel)
        return clp_fail(why, "there is no such kernel");
    return true;
}

bool coarsen_request(LLVMModuleRef module, const clp_list *requests, bool may_lack_kernels,
                     clp_buf *error)
{
    clp_buf why = {0};
    for (size_t i = 0; !why.size && i < requests->count; i++)
        if (!add_request(module, requests->items[i], may_lack_kernels, &why))
            clp_fail(error, "--coarsen=%s: %s", requests->items[i], why.data);
    clp_buf_free(&why);
    return !error->size;
}

/* Says of a loop whether the copies along one dimension share it. */
static void remark_on_loop(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    const divergence *found = user;
    (void)tree;
    LLVMBasicBlockRef header = seam_loop_header(loop);
    bool is_fused = !found->is_never_in_step && !divergence_region_of(found, header);
    clp_buf text = {0};
    if (is_fused)
        clp_buf_printf(&text, "loop fused along dimension %u", found->dimension);
    else
        clp_buf_printf(&text,
                       "loop not fused along dimension %u: %s, so the copies run one after another",
                       found->dimension,
                       found->is_never_in_step ? "a loop of the kernel writes to a private array"
                                               : "work-items may take other branches here");
    seam_remark_on_loop(loop, COARSEN_PASS, !is_fused, text.data);
    clp_buf_free(&text);
}

static void remark_on_loops(LLVMValueRef kernel, unsigned dimension)
{
    ir_values ids = work_items_ids(kernel, dimension);
    divergence found = divergence_find(kernel, dimension, &ids);
    loop_visit_function(kernel, remark_on_loop, &found);
    divergence_free(&found);
    ir_values_free(&ids);
}

/* Copies that are neighbours along dimension 0 would spread what a GPU's warp, or a CPU's vector of
 * work-items, reads at once. That pays only where their accesses can become one vector. */
static copy_layout layout_along(LLVMValueRef kernel, unsigned dimension)
{
    if (dimension > 0)
        return NEIGHBOURS;
    return alignment_is_assumed(kernel) ? ALIGNED_NEIGHBOURS : GRID_APART;
}

/* Gives the facts about the launch to the calls that coarsening has added, which see it divided. */
static void apply_divided_sizes(LLVMValueRef kernel, const uint64_t factors[DIMENSIONS])
{
    known_sizes sizes = known_sizes_noted(kernel);
    for (size_t d = 0; d < DIMENSIONS; d++)
        sizes.global[d] /= factors[d];
    known_sizes_apply_in_body(&sizes);
}

/* Dimension 0 comes last, so that the accesses of its copies stand next to each other. */
static void coarsen_dimensions(LLVMValueRef kernel, const uint64_t factors[DIMENSIONS])
{
    for (unsigned d = 0; d < DIMENSIONS; d++)
        if (factors[d] > 1)
            remark_on_loops(kernel, d);
    known_sizes sizes = known_sizes_noted(kernel);
    for (unsigned d = DIMENSIONS; d-- > 0;) {
        if (factors[d] == 1)
            continue;
        copy_plan plan = {d, (unsigned)factors[d], layout_along(kernel, d)};
        if (plan.layout == ALIGNED_NEIGHBOURS && !copy_plan_needs_test(&plan, &sizes))
            plan.layout = NEIGHBOURS;
        copies_make(kernel, &plan);
        prepare_one_return(kernel);
    }
    apply_divided_sizes(kernel, factors);
    alignment_raise(kernel);
    seam_run_passes(kernel, "early-cse,instcombine,simplifycfg");
    near_addresses_relate(kernel);
}

/* An input may be IR that is coarsened already. Its launch is then divided by both factors. */
static void note_coarsened(LLVMValueRef kernel, const uint64_t factors[DIMENSIONS])
{
    LLVMValueRef earlier = md_of_function(kernel, COARSENED_METADATA);
    uint64_t all[DIMENSIONS];
    for (unsigned d = 0; d < DIMENSIONS; d++)
        all[d] = earlier ? factors[d] * md_number(earlier, d) : factors[d];
    md_attach_numbers(kernel, COARSENED_METADATA, all, DIMENSIONS);
}

/* With a fact about the global size, the kernel can be coarsened only if that size divides. */
static const char *why_sizes_forbid(LLVMValueRef kernel, const uint64_t factors[DIMENSIONS])
{
    known_sizes sizes = known_sizes_noted(kernel);
    for (size_t d = 0; d < DIMENSIONS; d++) {
        uint64_t group = sizes.local[d] ? sizes.local[d] : 1;
        if (sizes.global[d] % (factors[d] * group))
            return "the sizes that --assume gives cannot be divided by its factors";
    }
    return NULL;
}

static void coarsen_kernel(LLVMValueRef kernel, const uint64_t factors[DIMENSIONS],
                           const limits *limits, clp_list *left_alone)
{
    const char *why = why_sizes_forbid(kernel, factors);
    if (!why)
        why = prepare_kernel(kernel, copy_count(factors), limits);
    clp_buf text = {0};
    if (why) {
        clp_buf_printf(&text, "%s is not coarsened, so its launch is not divided: %s",
                       ir_name(kernel), why);
        clp_list_add(left_alone, text.data);
    } else {
        coarsen_dimensions(kernel, factors);
        note_coarsened(kernel, factors);
        clp_buf_printf(&text, "%s coarsened by %" PRIu64 ",%" PRIu64 ",%" PRIu64, ir_name(kernel),
                       factors[0], factors[1], factors[2]);
    }
    seam_remark_on_function(kernel, COARSEN_PASS, why != NULL, text.data);
    clp_buf_free(&text);
}

void coarsen_kernels(LLVMModuleRef module, const limits *limits, clp_list *left_alone)
{
    ir_inline_called_kernels(module);
    FOR_FUNCTIONS (kernel, module) {
        LLVMValueRef request = md_of_function(kernel, REQUEST);
        if (!request)
            continue;
        uint64_t factors[DIMENSIONS];
        for (unsigned d = 0; d < DIMENSIONS; d++)
            factors[d] = md_number(request, d);
        LLVMGlobalEraseMetadata(kernel, md_kind(ir_context_of(kernel), REQUEST));
        if (copy_count(factors) > 1)
            coarsen_kernel(kernel, factors, limits, left_alone);
    }
}

void pass_coarsen(LLVMModuleRef module)
{
    clp_list left_alone = {0};
    coarsen_kernels(module, &NO_LIMITS, &left_alone);
    clp_list_free(&left_alone);
}
