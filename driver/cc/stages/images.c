/* Adds an image to the unit's bundle, with all that a bundle records beside the bytes. The loader
 * decides from those records whether the image suits a device and a build's options, and
 * `clpipe inspect` shows them. */
#include "cc/stages/late.h"
#include "cc/stages/macros.h"
#include "cc/stages/stages.h"
#include "common/fingerprint.h"
#include "format/signature.h"
#include "forms/sniff.h"
#include "os/paths.h"
#include "source/build_options.h"

/* The starts of clpipe's own options that shape the code. Those that hold paths stay out. */
static const char *const RECORDED_FLAGS[] = {"--passes=", "--disable-pass=", "-mllvm",
                                             "--unroll-", "--pragma-",       "-fno-",
                                             "--inline-", "--strip",         "-g",
                                             "-cl-ext=",  "--kernel=",       "--spirv-",
                                             "--assume=", "--coarsen="};

/* Moves the list's items into one text that lasts as long as the result. */
static const char *keep_list(unit *u, clp_list *list, void (*format)(const clp_list *, clp_buf *))
{
    clp_buf text = {0};
    format(list, &text);
    const char *kept = unit_keep(u, &text);
    clp_buf_free(&text);
    clp_list_free(list);
    return kept;
}

static void join_with_spaces(const clp_list *words, clp_buf *out)
{
    clp_list_join(words, " ", out);
}

static void join_as_lines(const clp_list *lines, clp_buf *out)
{
    clp_list_join(lines, "\n", out);
}

/* The level and the flags that the code was made with. A fallback has ignored the flags. */
static const char *keep_flags(unit *u)
{
    const code_options *o = &u->options->code;
    clp_list recorded = {0};
    clp_list_addf(&recorded, "-O%s", unit_level(o, u->request.is_fallback));
    for (size_t i = 0; !u->request.is_fallback && i < o->flags.count; i++) {
        const char *flag = o->flags.items[i];
        if (clp_span_starts_any(clp_span_of(flag), RECORDED_FLAGS, CLP_COUNT(RECORDED_FLAGS)))
            clp_list_add(&recorded, flag);
    }
    return keep_list(u, &recorded, clp_join_words);
}

/* Those of clBuildProgram's options in `build` that shape the code. */
static const char *keep_options(unit *u, clp_form form, const clp_list *build)
{
    bool drops_language = form == CLP_SOURCE && macros_leave_language_open(u);
    clp_list recorded = {0};
    for (size_t i = 0; i < build->count; i++) {
        const char *option = build->items[i];
        if (drops_language && clp_starts_with(option, "-cl-std="))
            continue;
        if (clp_option_shapes_code(option))
            clp_list_add(&recorded, option);
    }
    return keep_list(u, &recorded, clp_options_format);
}

static const char *keep_producer(unit *u, clp_form form)
{
    clp_buf text = {0};
    clp_buf_printf(&text, "clpipe %s, LLVM %s", CLPIPE_VERSION, seam_llvm_version());
    if (form != CLP_SOURCE && u->code.library)
        clp_buf_printf(&text, ", %s", u->code.library);
    const char *kept = unit_keep(u, &text);
    clp_buf_free(&text);
    return kept;
}

static bool has_coarsened_kernel(const unit *u)
{
    clp_signatures all;
    size_t factors[3];
    bool is_found = false;
    clp_signatures_read(clp_buf_str(&u->kernels), &all);
    for (size_t i = 0; i < all.count; i++)
        is_found |= clp_kernel_coarsening(&all.kernels[i], factors);
    clp_signatures_free(&all);
    return is_found;
}

/* What the image needs of a device: what its bytes show, and `features`. */
static clp_list needs_of(const unit *u, const clp_image *image, const clp_list *features)
{
    clp_list needs = {0};
    clp_buf ignored = {0}; /* the data is whole: we wrote it, or have read it */
    if (!u->code.options.wants_text)
        clp_sniff_needs(image->form, image->data, &needs, &ignored);
    for (size_t i = 0; i < features->count; i++)
        clp_list_add_once(&needs, features->items[i]);
    if (has_coarsened_kernel(u))
        clp_list_add(&needs, CLP_DIVIDED_NEED);
    clp_buf_free(&ignored);
    return needs;
}

static bool has_portable_form(clp_form_set forms)
{
    FOR_FORMS (form, forms & ~CLP_FORM_BIT(CLP_SOURCE))
        if (!CLP_FORMS[form]->arches)
            return true;
    return false;
}

/* A variant is meant for GPUs if it names them itself, or has no form for any other device. */
static const char *keep_meant_for(unit *u)
{
    const code_options *o = &u->options->code;
    const clp_list *own_arches = &u->request.variant->own_arches;
    clp_list names = {0};
    clp_list_extend(&names, &o->target.meant_for);
    if (own_arches->count)
        clp_list_extend(&names, own_arches);
    else if (!o->target.profile_words && !has_portable_form(u->plan->forms))
        clp_arches_of(u->plan->forms, &o->target.arches, &names);
    return keep_list(u, &names, join_as_lines);
}

/* The files of the command's own -include are part of the program, as its inputs are. Their texts
 * are compared as headers'. */
static void add_inputs(unit *u, fingerprint *print)
{
    const job *j = u->request.job;
    const clp_list *includes = &j->options->code.source.includes;
    for (size_t i = 0; i < includes->count; i++)
        fingerprint_add_input(print, clp_span_of(clp_path_base(includes->items[i])), false);
    for (size_t i = 0; i < j->input_count; i++) {
        clp_span content;
        files_read_input(&u->files, j->inputs[i], &content); /* it has been read already */
        bool is_source = files_is_source(u->options->language, j->inputs[i], content);
        if (is_source)
            files_read_text(&u->files, j->inputs[i], false, &content);
        fingerprint_add_input(print, content, is_source);
    }
}

static bool is_input(const job *j, const char *path)
{
    for (size_t i = 0; i < j->input_count; i++)
        if (clp_equal(j->inputs[i], path))
            return true;
    return false;
}

/* Whether the folder is one that the command names: an input's, or that of an -I or an -include. */
static bool is_starting_folder(const unit *u, const char *folder)
{
    const job *j = u->request.job;
    clp_list starts = {0};
    const clp_list *includes = &u->options->code.source.includes;
    clp_list_add(&starts, ".");
    for (size_t i = 0; i < j->input_count; i++)
        clp_list_add_span(&starts, clp_path_folder(j->inputs[i]));
    for (size_t i = 0; i < includes->count; i++)
        clp_list_add_span(&starts, clp_path_folder(includes->items[i]));
    for (size_t i = 0; i < u->build.count; i++)
        if (clp_starts_with(u->build.items[i], "-I"))
            clp_list_add(&starts, clp_after(u->build.items[i], "-I"));
    bool is_start = false;
    for (size_t i = 0; !is_start && i < starts.count; i++)
        is_start = files_are_same(folder, starts.items[i]);
    clp_list_free(&starts);
    return is_start;
}

static void add_header(const unit *u, const char *path, clp_span text, fingerprint *print)
{
    clp_span place = clp_path_folder(path);
    clp_buf folder = {0};
    clp_buf_add(&folder, place.data, place.size);
    bool is_named =
        !clp_has_word(". ..", clp_path_base(folder.data)) && !is_starting_folder(u, folder.data);
    fingerprint_add_header(print, path, is_named ? folder.data : NULL, text);
    clp_buf_free(&folder);
}

static void add_headers(unit *u, fingerprint *print)
{
    const clp_list *paths = &u->files.dependencies;
    for (size_t i = 0; i < paths->count; i++) {
        clp_span text;
        const char *path = paths->items[i];
        if (!is_input(u->request.job, path) && files_read_text(&u->files, path, false, &text))
            add_header(u, path, text, print);
    }
}

static const char *keep_fingerprint(unit *u)
{
    fingerprint print = {0};
    clp_buf record = {0};
    add_inputs(u, &print);
    add_headers(u, &print);
    fingerprint_finish(&print, &record);
    const char *kept = unit_keep(u, &record);
    clp_buf_free(&record);
    return kept;
}

static void record_how_it_was_made(unit *u, clp_image *image)
{
    const clp_bundle *earlier = &u->result->bundle;
    image->options = keep_options(u, image->form, &u->build);
    /* Source also serves loads that fit no variant, which must get none of a variant's options. */
    const clp_list *common = image->form == CLP_SOURCE ? &u->of_command : &u->common;
    image->common = keep_options(u, image->form, common);
    image->meant_for = keep_meant_for(u);
    if (earlier->count)
        image->fingerprint = earlier->images[0].fingerprint;
    else if (output_is_bundle(u->plan))
        image->fingerprint = keep_fingerprint(u);
    macros_record(u, image);
    if (image->form != CLP_SOURCE)
        image->flags = keep_flags(u);
    image->producer = keep_producer(u, image->form);
}

void add_image(unit *u, clp_form form, clp_span data, const clp_list *features)
{
    clp_bundle *bundle = &u->result->bundle;
    clp_image image = {.form = form, .data = clp_bundle_keep(bundle, data)};
    clp_list needs = needs_of(u, &image, features);
    late_record(u, &image, &needs);
    image.needs = keep_list(u, &needs, join_with_spaces);
    image.kernels = clp_bundle_keep(bundle, clp_buf_span(&u->kernels)).data;
    if (u->plan->goal != GOAL_DESCRIBE)
        record_how_it_was_made(u, &image);
    clp_bundle_add(bundle, &image);
}
