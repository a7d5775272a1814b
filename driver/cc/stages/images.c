/* Gives an image what a bundle records of it. */
#include "cc/stages/macros.h"
#include "cc/stages/stages.h"
#include "forms/sniff.h"
#include "source/build_options.h"

/* clpipe's own options that shaped the code. Those that hold paths stay out. */
static void describe_flags(const unit *u, clp_buf *out)
{
    static const char *const shown[] = {"--passes=", "--disable-pass=", "-mllvm",    "--unroll-",
                                        "--pragma-", "-fno-",           "--inline-", "--strip",
                                        "-g",        "-cl-ext=",        "--kernel=", "--spirv-",
                                        "--assume="};
    clp_list flags = {0};
    clp_list_addf(&flags, "-O%s", unit_level(u->options, u->request.is_fallback));
    for (size_t i = 0; !u->request.is_fallback && i < u->options->code.flags.count; i++)
        for (size_t k = 0; k < CLP_COUNT(shown); k++)
            if (clp_starts_with(u->options->code.flags.items[i], shown[k]))
                clp_list_add(&flags, u->options->code.flags.items[i]);
    clp_join_words(&flags, out);
    clp_list_free(&flags);
}

static const char *keep_options(unit *u, clp_form form, const clp_list *build)
{
    bool drops_language = form == CLP_SOURCE && macros_leave_language_open(u);
    clp_list recorded = {0};
    clp_buf text = {0};
    for (size_t i = 0; i < build->count; i++)
        if (clp_option_shapes_code(build->items[i]) &&
            !(drops_language && clp_starts_with(build->items[i], "-cl-std=")))
            clp_list_add(&recorded, build->items[i]);
    clp_options_format(&recorded, &text);
    const char *kept = unit_keep(u, &text);
    clp_list_free(&recorded);
    clp_buf_free(&text);
    return kept;
}

static void list_needs(const unit *u, clp_form form, clp_span data, const clp_list *features,
                       clp_buf *out)
{
    clp_list needs = {0};
    clp_buf ignored = {0}; /* the data is whole: we wrote it, or have read it */
    if (!u->code.options.wants_text)
        clp_sniff_needs(form, data, &needs, &ignored);
    for (size_t i = 0; i < features->count; i++)
        clp_list_add_once(&needs, features->items[i]);
    if (u->options->code.source.late.count)
        clp_list_add(&needs, CLP_LATE_NEED);
    clp_list_join(&needs, " ", out);
    clp_list_free(&needs);
    clp_buf_free(&ignored);
}

void add_image(unit *u, clp_form form, clp_span data, const clp_list *features)
{
    clp_image image = {.form = form, .data = clp_bundle_keep(&u->result->bundle, data)};
    clp_buf text = {0};
    list_needs(u, form, data, features, &text);
    image.needs = unit_keep(u, &text);
    image.kernels = clp_bundle_keep(&u->result->bundle, clp_buf_span(&u->kernels)).data;
    if (!u->options->internal.describe) {
        image.options = keep_options(u, form, &u->build);
        image.common = keep_options(u, form, &u->common);
        macros_record(u, &image);
        clp_list_join(&u->options->code.source.late_declarations, "\n", &text);
        image.late = unit_keep(u, &text);
        if (form != CLP_SOURCE)
            describe_flags(u, &text);
        image.flags = unit_keep(u, &text);
        clp_buf_printf(&text, "clpipe %s, LLVM %s", CLPIPE_VERSION, seam_llvm_version());
        if (form != CLP_SOURCE && u->code.library)
            clp_buf_printf(&text, ", %s", u->code.library);
        image.producer = unit_keep(u, &text);
    }
    clp_bundle_add(&u->result->bundle, &image);
    clp_buf_free(&text);
}
