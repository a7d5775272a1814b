#include "tune/candidate.h"

#include "forms/bundle.h"
#include "launch/sizes.h"

const char *const OUTCOME_NAMES[OUTCOME_COUNT] = {"untried", "right",     "inexact", "wrong",
                                                  "crashed", "timed out", "failed"};

/* What it points to lies in the candidate's bundle. */
static clp_image first_image(const candidate *c)
{
    clp_bundle bundle = {0};
    clp_buf ignored = {0};
    bool has_image = c->bundle.size &&
                     clp_bundle_read(clp_buf_span(&c->bundle), &bundle, &ignored) && bundle.count;
    clp_image image =
        has_image ? bundle.images[0] : (clp_image){.data = clp_span_of(""), .kernels = ""};
    clp_bundle_free(&bundle);
    clp_buf_free(&ignored);
    return image;
}

void candidate_identify(candidate *c, clp_span macros)
{
    clp_span module = first_image(c).data;
    clp_buf text = {0};
    c->size = module.size;
    clp_buf_add(&text, module.data, module.size);
    clp_buf_add(&text, c->local, sizeof c->local);
    clp_buf_add(&text, macros.data, macros.size);
    clp_buf_puts(&text, clp_buf_str(&c->note));
    c->identity = clp_digest_of(clp_buf_span(&text));
    clp_buf_free(&text);
}

void candidate_signatures(const candidate *c, clp_buf *out)
{
    clp_buf_puts(out, first_image(c).kernels);
}

void candidate_describe(const candidate *c, unsigned dimensions, clp_buf *out)
{
    if (c->is_drivers || !c->flags.count)
        clp_buf_puts(out, c->is_drivers ? "the driver's build" : "clpipe's build");
    else
        clp_join_words(&c->flags, out);
    clp_buf_puts(out, c->local[0] ? " in groups of " : "");
    sizes_format(c->local, c->local[0] ? dimensions : 0, out);
}

void candidate_free(candidate *c)
{
    clp_list_free(&c->flags);
    clp_buf_free(&c->bundle);
    clp_buf_free(&c->note);
    *c = (candidate){0};
}
