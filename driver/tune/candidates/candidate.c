#include "tune/candidates/candidate.h"

#include "forms/bundle.h"
#include "tune/candidates/change.h"

#include <stdlib.h>
#include <string.h>

const char *const OUTCOME_NAMES[OUTCOME_COUNT] = {"untried", "right",     "inexact", "wrong",
                                                  "crashed", "timed out", "failed"};

/* The fact of the group size comes last, since a description goes on with "in groups of". */
void candidate_add_flags(const candidate *c, bool names_kernel, clp_list *flags)
{
    const fact *group = NULL;
    for (size_t i = 0; i < c->facts.count; i++) {
        if (c->facts.items[i].kind == FACT_GROUP_SIZE)
            group = &c->facts.items[i];
        else
            fact_add_flag(&c->facts.items[i], names_kernel, flags);
    }
    change_add_flag(&c->change, names_kernel ? c->kernel : NULL, flags);
    clp_list_extend(flags, &c->pipeline);
    if (group)
        fact_add_flag(group, names_kernel, flags);
}

void candidate_describe(const candidate *c, unsigned dimensions, clp_buf *out)
{
    clp_list flags = {0};
    candidate_add_flags(c, false, &flags);
    if (c->is_drivers)
        clp_buf_puts(out, "the driver's build");
    else if (flags.count)
        clp_join_words(&flags, out);
    else
        clp_buf_puts(out, "clpipe's build");
    change_describe(&c->change, dimensions, out);
    clp_list_free(&flags);
}

static int by_kind_and_argument(const void *left, const void *right)
{
    const fact *a = left, *b = right;
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    return (int)a->argument - (int)b->argument;
}

static author_advice advice_of_facts(const fact_list *facts)
{
    author_advice advice = {0};
    fact_list sorted = {0};
    fact_list_extend(&sorted, facts);
    if (sorted.count)
        qsort(sorted.items, sorted.count, sizeof(fact), by_kind_and_argument);
    for (size_t i = 0; i < sorted.count; i++)
        fact_advise(&sorted.items[i], &advice);
    fact_list_free(&sorted);
    return advice;
}

static void add_sentence(const char *start, const clp_list *items, const char *separator,
                         clp_list *sentences)
{
    if (!items->count)
        return;
    clp_buf text = {0};
    clp_list_join(items, separator, &text);
    clp_list_addf(sentences, "%s %s", start, text.data);
    clp_buf_free(&text);
}

void candidate_advise(const candidate *c, unsigned dimensions, clp_list *sentences)
{
    author_advice advice = advice_of_facts(&c->facts);
    add_sentence("write restrict on", &advice.restricted, ", ", sentences);
    add_sentence("make constants of", &advice.constants, ", ", sentences);
    add_sentence("write", &advice.attributes, " ", sentences);
    change_advise(&c->change, dimensions, sentences);
    change_add_flag(&c->change, NULL, &advice.flags);
    clp_list_extend(&advice.flags, &c->pipeline);
    add_sentence("compile it with clpipe", &advice.flags, " ", sentences);
    author_advice_free(&advice);
}

/* The result borrows from the candidate's bundle. It is empty for a candidate with no bundle. */
static clp_image first_image(const candidate *c)
{
    clp_image image = {.data = clp_span_of(""), .kernels = ""};
    clp_bundle bundle = {0};
    clp_buf ignored = {0};
    if (c->bundle.size && clp_bundle_read(clp_buf_span(&c->bundle), &bundle, &ignored) &&
        bundle.count)
        image = bundle.images[0];
    clp_bundle_free(&bundle);
    clp_buf_free(&ignored);
    return image;
}

/* Reports store identities, and a search resumes by them. The note tells apart candidates that did
 * not compile, since they all have no code. */
void candidate_identify(candidate *c, clp_span sizes)
{
    clp_span code = first_image(c).data;
    clp_buf all = {0};
    clp_buf_add(&all, code.data, code.size);
    clp_buf_add(&all, c->change.group, sizeof c->change.group);
    clp_buf_add(&all, sizes.data, sizes.size);
    clp_buf_puts(&all, clp_buf_str(&c->note));
    c->identity = clp_digest_of(clp_buf_span(&all));
    c->code_size = code.size;
    clp_buf_free(&all);
}

bool candidate_has_same_choices(const candidate *a, const candidate *b)
{
    if (a->is_drivers != b->is_drivers || a->is_loose != b->is_loose ||
        a->facts.count != b->facts.count || a->pipeline.count != b->pipeline.count)
        return false;
    for (size_t i = 0; i < a->facts.count; i++)
        if (!fact_is_same(&a->facts.items[i], &b->facts.items[i]))
            return false;
    for (size_t i = 0; i < a->pipeline.count; i++)
        if (!clp_equal(a->pipeline.items[i], b->pipeline.items[i]))
            return false;
    return memcmp(&a->change, &b->change, sizeof a->change) == 0;
}

bool candidate_is_same(const candidate *a, const candidate *b)
{
    return clp_equal(a->identity.hex, b->identity.hex);
}

void candidate_signatures(const candidate *c, clp_buf *out)
{
    clp_buf_puts(out, first_image(c).kernels);
}

const clp_kernel *candidate_signature(const candidate *c, const char *kernel, clp_signatures *all)
{
    clp_signatures_read(first_image(c).kernels, all);
    return clp_signatures_find(all, kernel);
}

clp_launch_change candidate_launch_change(const candidate *c, const char *kernel)
{
    clp_signatures all;
    const clp_kernel *signature = candidate_signature(c, kernel, &all);
    clp_launch_change change = clp_launch_change_for(signature, c->change.group);
    clp_signatures_free(&all);
    return change;
}

void candidate_take_findings(candidate *c, const candidate *same)
{
    CLP_ASSERT(c != same && candidate_is_same(c, same));
    c->outcome = same->outcome;
    clp_buf_truncate(&c->note, 0);
    clp_buf_puts(&c->note, clp_buf_str(&same->note));
    c->build_seconds = same->build_seconds;
    c->seconds = same->seconds;
    c->spread = same->spread;
    c->difference = same->difference;
}

candidate candidate_without_code(const candidate *c)
{
    candidate kept = {.change = c->change,
                      .kernel = c->kernel,
                      .is_drivers = c->is_drivers,
                      .is_loose = c->is_loose,
                      .code_size = c->code_size,
                      .identity = c->identity,
                      .compile_seconds = c->compile_seconds};
    fact_list_extend(&kept.facts, &c->facts);
    clp_list_extend(&kept.pipeline, &c->pipeline);
    candidate_take_findings(&kept, c);
    return kept;
}

void candidate_free(candidate *c)
{
    fact_list_free(&c->facts);
    clp_list_free(&c->pipeline);
    clp_buf_free(&c->bundle);
    clp_buf_free(&c->note);
    *c = (candidate){0};
}
