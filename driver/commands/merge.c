#include "commands/merge.h"

#include "common/clashes.h"
#include "common/fingerprint.h"
#include "common/rivals.h"
#include "common/whole_files.h"
#include "format/records.h"
#include "options/output.h"
#include "os/os.h"
#include "os/paths.h"
#include "source/build_options.h"

#include <stdlib.h>

typedef struct {
    const char *path;
    clp_buf bytes;
    clp_bundle bundle;
    size_t end; /* the index in the merged bundle that follows its last image */
} part;

typedef struct {
    part *parts;
    size_t count;
    clp_bundle all; /* which borrows from the parts */
} merger;

/* A pipe is not looked at, since the compiler could not read it again. */
bool merge_is_asked(const compile_options *o)
{
    if (!o->inputs.count || clp_equal(o->inputs.items[0], "-"))
        return false;
    const char *path = o->inputs.items[0];
    if (clp_os_equal_ignoring_case(clp_path_ending(path), ".clb"))
        return true;
    clp_file_info info;
    if (clp_os_info(path, &info) != 0 || !info.is_file)
        return false;
    clp_open_file file = {0};
    char start[CLP_HEADER_SIZE];
    size_t got = 0;
    if (clp_os_open(path, &file) == 0)
        clp_os_read_at(&file, 0, start, sizeof start, &got);
    clp_os_close(&file);
    return clp_is_bundle((clp_span){start, got});
}

static exit_status check_usage(const command_line *line, const compile_options *o)
{
    static const char HARMLESS[] = "-o --symbol= -j -v -w --strict --bundle-by-default";
    for (size_t i = 0; i < line->count; i++) {
        const char *name = line->given[i].spec->name;
        if (!clp_has_word(HARMLESS, name))
            return fail(STATUS_BAD_USAGE,
                        "%s is a bundle, and merging bundles compiles nothing, so %s cannot "
                        "apply; give it to the compiles of the parts",
                        o->inputs.items[0], name);
    }
    if (!o->output.path)
        return fail(STATUS_BAD_USAGE, "%s is a bundle; to merge bundles, name the result with -o",
                    o->inputs.items[0]);
    if (clp_equal(o->output.path, "-") && clp_os_is_terminal(CLP_STANDARD_OUTPUT))
        return fail(STATUS_BAD_USAGE, "will not write a bundle to a terminal");
    return STATUS_DONE;
}

static exit_status plan_output(const compile_options *o, output_plan *plan)
{
    compile_options of_bundle = *o;
    of_bundle.internal.bundle_by_default = true;
    exit_status status = output_plan_of(&of_bundle, plan);
    if (!status && !output_is_bundle(plan))
        return fail(STATUS_BAD_USAGE,
                    "bundles merge into a .clb, .c or .h file; 'clpipe inspect --extract=DIR' "
                    "gives a bundle's images");
    clashes_plan(o->output.path);
    return status;
}

static exit_status read_part(part *p, clp_bundle *all)
{
    exit_status status = read_input(p->path, &p->bytes);
    if (status)
        return status;
    if (!clp_is_bundle(clp_buf_span(&p->bytes)))
        return fail(STATUS_BAD_INPUT,
                    "%s is no bundle, and only bundles merge; compile it to one first", p->path);
    clp_buf error = {0};
    if (!clp_bundle_read(clp_buf_span(&p->bytes), &p->bundle, &error))
        status = fail(STATUS_BAD_INPUT, "%s: %s", p->path, error.data);
    else if (!p->bundle.count)
        status = fail(STATUS_BAD_INPUT, "%s has no image that this clpipe knows", p->path);
    for (size_t i = 0; !status && i < p->bundle.count; i++)
        clp_bundle_add(all, &p->bundle.images[i]);
    p->end = all->count;
    clp_buf_free(&error);
    return status;
}

static const part *part_of(const merger *m, size_t image)
{
    const part *p = m->parts;
    while (image >= p->end)
        p++;
    return p;
}

/* Compares the programs of two images of different parts. */
static exit_status check_pair(const merger *m, size_t first, size_t second)
{
    const char *path = part_of(m, first)->path, *other_path = part_of(m, second)->path;
    const clp_image *image = &m->all.images[first], *other = &m->all.images[second];
    program_match match = fingerprint_compare(image->fingerprint, other->fingerprint);
    if (match == OTHER_INPUTS)
        return fail(STATUS_BAD_INPUT,
                    "%s and %s are of different programs, or of different versions of one, and a "
                    "bundle holds one program. Parts need the same inputs in the same order, and "
                    "the same -include outside --variant",
                    path, other_path);
    if (match == OTHER_HEADER)
        return fail(STATUS_BAD_INPUT,
                    "%s and %s are of different programs: a header of one name had another text "
                    "in each. If it was edited, compile the older part again; if -I picks among "
                    "several, build those variants in one command",
                    path, other_path);
    if (!clp_equal(image->late, other->late))
        return fail(STATUS_BAD_INPUT,
                    "%s and %s have different late constants; give every part the same --late "
                    "options, in the same order",
                    path, other_path);
    return STATUS_DONE;
}

/* The first image to have each fingerprint and list of late constants. Most bundles have few. */
static clp_firsts find_samples(const clp_bundle *all)
{
    clp_firsts samples = {0};
    clp_buf key = {0};
    for (size_t i = 0; i < all->count; i++) {
        clp_buf_truncate(&key, 0);
        clp_buf_printf(&key, "%s\n%s", all->images[i].fingerprint, all->images[i].late);
        clp_first_with(&samples, key.data, i);
    }
    clp_buf_free(&key);
    return samples;
}

static exit_status check_programs(const merger *m)
{
    for (size_t i = 0; i < m->all.count; i++)
        if (!*m->all.images[i].fingerprint)
            return fail(STATUS_BAD_INPUT,
                        "%s is from an older clpipe, and does not record which program it is of; "
                        "compile it again to merge it",
                        part_of(m, i)->path);
    clp_firsts samples = find_samples(&m->all);
    exit_status status = STATUS_DONE;
    for (size_t j = 1; j < samples.keys.keys.count; j++)
        for (size_t i = 0; !status && i < j; i++)
            if (part_of(m, samples.items[i]) != part_of(m, samples.items[j]))
                status = check_pair(m, samples.items[i], samples.items[j]);
    clp_firsts_free(&samples);
    return status;
}

static exit_status check_rivals(const merger *m)
{
    clp_firsts met = {0};
    clp_buf load = {0};
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < m->all.count; i++) {
        const part *first = part_of(m, rivals_meet(&met, &m->all, i)), *own = part_of(m, i);
        const part *unlike = part_of(m, rivals_in_coarsening(&m->all, i));
        if (unlike != own)
            status =
                fail(STATUS_BAD_INPUT, "%s and %s " RIVALS_IN_COARSENING, own->path, unlike->path);
        if (status || first == own)
            continue;
        rivals_describe_load(&m->all.images[i], &load);
        status = fail(STATUS_BAD_INPUT,
                      "%s and %s have two images for the same load: %s. Give each part macros of "
                      "its own, or forms of its own with --emit",
                      first->path, own->path, load.data);
    }
    clp_firsts_free(&met);
    clp_buf_free(&load);
    return status;
}

static clp_list common_options_of(const clp_image *image)
{
    clp_list options = {0};
    clp_buf ignored = {0}; /* the loader says what is wrong with an image's options */
    clp_options_parse(image->common, &options, &ignored);
    clp_buf_free(&ignored);
    return options;
}

/* The options that the commands of all parts had. */
static clp_list shared_options(const clp_bundle *all)
{
    CLP_ASSERT(all->images != NULL);
    clp_list shared = common_options_of(&all->images[0]);
    for (size_t i = 1; i < all->count; i++) {
        clp_list options = common_options_of(&all->images[i]);
        for (size_t left = shared.count; left > 0; left--)
            if (!clp_list_has(&options, shared.items[left - 1]))
                clp_list_remove(&shared, left - 1);
        clp_list_free(&options);
    }
    return shared;
}

/* Whether the option belongs to the image's variant, if some part's command lacked it. Source is
 * built with its common options for a load that fits no variant, so it keeps only its language. */
static bool may_pick_variant(const clp_image *image, const char *option)
{
    if (image->form == CLP_SOURCE)
        return !clp_starts_with(option, "-cl-std=");
    return clp_option_is_macro(option);
}

/* A load need not give a macro that is common to all variants. One that only some parts' commands
 * had is no longer such a macro, or a load without it could get those parts' code. */
static void narrow_common_options(clp_bundle *all)
{
    clp_list shared = shared_options(all);
    for (size_t i = 0; i < all->count; i++) {
        clp_image *image = &all->images[i];
        clp_list options = common_options_of(image);
        clp_buf text = {0};
        for (size_t left = options.count; left > 0; left--) {
            const char *option = options.items[left - 1];
            if (may_pick_variant(image, option) && !clp_list_has(&shared, option))
                clp_list_remove(&options, left - 1);
        }
        clp_options_format(&options, &text);
        image->common = clp_bundle_keep(all, clp_buf_span(&text)).data;
        clp_list_free(&options);
        clp_buf_free(&text);
    }
    clp_list_free(&shared);
}

/* One bundle is only copied, as into C, so it needs no checks. */
static exit_status join_parts(merger *m)
{
    if (m->count == 1)
        return STATUS_DONE;
    exit_status status = check_programs(m);
    if (!status)
        status = check_rivals(m);
    if (!status)
        narrow_common_options(&m->all);
    return status;
}

exit_status merge_bundles(const command_line *line, const compile_options *o)
{
    merger m = {.parts = clp_zalloc(o->inputs.count, sizeof *m.parts), .count = o->inputs.count};
    output_plan plan;
    exit_status status = check_usage(line, o);
    if (!status)
        status = plan_output(o, &plan);
    for (size_t i = 0; !status && i < m.count; i++) {
        m.parts[i].path = o->inputs.items[i];
        status = read_part(&m.parts[i], &m.all);
    }
    if (!status)
        status = join_parts(&m);
    if (!status)
        status = output_hold_bundle(o, &plan, &m.all, o->output.path);
    if (!status)
        status = write_held_outputs();
    for (size_t i = 0; i < m.count; i++) {
        clp_bundle_free(&m.parts[i].bundle);
        clp_buf_free(&m.parts[i].bytes);
    }
    clp_bundle_free(&m.all);
    free(m.parts);
    return status;
}
