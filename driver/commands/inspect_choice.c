#include "commands/inspect_choice.h"

#include "commands/inspect_images.h"
#include "common/whole_files.h"
#include "devices/json.h"
#include "devices/local_devices.h"
#include "devices/profile.h"
#include "load/choose.h"
#include "load/explain.h"
#include "load/variants.h"
#include "source/build_options.h"

#include <stdlib.h>

/* The text has at most so many reasons for a form, and so many images for a reason. */
enum { MOST_REASONS = 4, MOST_NUMBERS = 3 };

typedef struct {
    clp_load load;
    clp_list assumed; /* where the profile is too old to tell */
    clp_terms terms;  /* of the round in which the load gets its image */
    const clp_image *chosen;
    const clp_image *best[CLP_FORM_COUNT]; /* of the chosen form, and of each later one */
    clp_buf unfit_macro; /* if the image serves only because no source can: what does not fit */
} answer;

static exit_status find_device(const code_options *o, clp_device *device, clp_list *assumed)
{
    if (o->target.profile)
        return profile_read_device(o->target.profile, o->target.device, device, assumed);
    device_session session;
    exit_status status = session_open(o->target.device, &session);
    if (!status)
        status = check_cl(clp_device_query(session.device->id, device), "querying the device");
    session_close(&session);
    return status;
}

static void choose(answer *a)
{
    const clp_image *image = NULL;
    clp_choice choice = {.load = &a->load, .images = &image};
    clp_variants_survey(&a->load);
    bool is_found = clp_choice_next(&choice);
    if (!is_found && clp_choice_relax(&choice))
        is_found = clp_choice_next(&choice);
    a->terms = (clp_terms){.load = &a->load, .devices = a->load.devices, .device_count = 1};
    if (!is_found)
        return;
    a->chosen = image;
    clp_verdict_on(&a->terms, image, &a->unfit_macro);
    a->terms.allowed_fit = choice.allowed_fit;
    a->terms.variant = choice.variant.image;
    while (is_found && choice.allowed_fit == a->terms.allowed_fit &&
           choice.variant.image == a->terms.variant) {
        a->best[image->form] = image;
        is_found = clp_choice_next(&choice);
    }
}

static size_t index_of(const answer *a, const clp_image *image)
{
    return (size_t)(image - a->load.bundle.images);
}

/* The options in force: the image's, and then the load's. */
static void format_options(const answer *a, clp_buf *out)
{
    clp_list options = {0};
    clp_image image = clp_image_as_built(a->chosen, a->terms.variant);
    clp_fit_options(&a->load, &image, &options);
    clp_options_format(&options, out);
    clp_list_free(&options);
}

static const char *reason_of(const clp_refusals *all, size_t position)
{
    return clp_buf_str(&all->items[position].reason);
}

/* Appends a line for all the images whose reason is that of the one at `first`. Gives their
 * number. */
static size_t put_reason(const answer *a, const clp_refusals *all, size_t first, clp_buf *out)
{
    clp_buf numbers = {0};
    size_t count = 0;
    for (size_t i = first; i < all->count; i++) {
        if (!clp_equal(reason_of(all, i), reason_of(all, first)))
            continue;
        if (count < MOST_NUMBERS)
            clp_buf_printf(&numbers, "%s%zu", count ? ", " : "",
                           index_of(a, all->items[i].verdict.image));
        count++;
    }
    if (count > MOST_NUMBERS)
        clp_buf_printf(&numbers, " and %zu more", count - MOST_NUMBERS);
    clp_buf_printf(out, "  %s, image%s %s: %s\n",
                   CLP_FORMS[all->items[first].verdict.image->form]->title, count > 1 ? "s" : "",
                   numbers.data, reason_of(all, first));
    clp_buf_free(&numbers);
    return count;
}

static void put_refusals(const answer *a, clp_form form, clp_buf *out)
{
    clp_refusals all = clp_refusals_of(&a->terms, form, a->best[form]);
    clp_list told = {0};
    size_t untold = all.count;
    for (size_t i = 0; i < all.count && told.count < MOST_REASONS; i++) {
        if (clp_list_has(&told, reason_of(&all, i)))
            continue;
        clp_list_add(&told, reason_of(&all, i));
        untold -= put_reason(a, &all, i, out);
    }
    if (untold)
        clp_buf_printf(out, "  %s: and %zu more, of which none is nearer; --json lists all\n",
                       CLP_FORMS[form]->title, untold);
    clp_list_free(&told);
    clp_refusals_free(&all);
}

static void put_chosen(const answer *a, clp_buf *out)
{
    inspect_describe_image(&a->load.bundle, index_of(a, a->chosen), out);
    if (a->chosen->form == CLP_SOURCE) {
        clp_buf options = {0};
        format_options(a, &options);
        clp_buf_printf(out, "The driver builds it with '%s'.\n", clp_buf_str(&options));
        clp_buf_free(&options);
    }
    if (a->unfit_macro.size)
        clp_buf_printf(out, "It serves only since no source can: %s.\n", a->unfit_macro.data);
}

static void put_section(const char *title, clp_buf *lines, clp_buf *out)
{
    if (lines->size)
        clp_buf_printf(out, "%s\n%s", title, lines->data);
    clp_buf_free(lines);
}

static void write_text(const answer *a, clp_buf *out)
{
    clp_device_title(a->load.devices, out);
    clp_buf_puts(out, a->chosen ? " gets\n" : " gets no image.\n");
    if (a->chosen)
        put_chosen(a, out);
    clp_buf next = {0}, others = {0};
    FOR_FORMS (form, a->load.bundle.forms) {
        if (a->best[form] && a->best[form] != a->chosen)
            clp_buf_printf(&next, "  %s, image %zu\n", CLP_FORMS[form]->title,
                           index_of(a, a->best[form]));
        put_refusals(a, form, &others);
    }
    put_section("If the driver refuses it, these are next:", &next, out);
    put_section("Passed over:", &others, out);
}

static json_t *image_json(const answer *a, const clp_image *image)
{
    return json_pack("{sI ss so}", "image", (json_int_t)index_of(a, image), "form",
                     CLP_FORMS[image->form]->name, "options", json_text(image->options));
}

static json_t *chosen_json(const answer *a)
{
    if (!a->chosen)
        return json_null();
    json_t *object = image_json(a, a->chosen);
    clp_buf options = {0};
    format_options(a, &options);
    json_object_set_new(object, "options_in_force", json_text(clp_buf_str(&options)));
    if (a->unfit_macro.size)
        json_object_set_new(object, "unfit_macro", json_text(a->unfit_macro.data));
    clp_buf_free(&options);
    return object;
}

static void add_refusals(const answer *a, clp_form form, json_t *array)
{
    clp_refusals all = clp_refusals_of(&a->terms, form, a->best[form]);
    for (size_t i = 0; i < all.count; i++) {
        json_t *object = image_json(a, all.items[i].verdict.image);
        json_object_set_new(object, "reason", json_text(reason_of(&all, i)));
        json_array_append_new(array, object);
    }
    clp_refusals_free(&all);
}

static void write_json(const answer *a, clp_buf *out)
{
    const clp_device *device = a->load.devices;
    json_t *next = json_array(), *others = json_array(), *assumed = json_array();
    FOR_FORMS (form, a->load.bundle.forms) {
        if (a->best[form] && a->best[form] != a->chosen)
            json_array_append_new(next, image_json(a, a->best[form]));
        add_refusals(a, form, others);
    }
    for (size_t i = 0; i < a->assumed.count; i++)
        json_array_append_new(assumed, json_text(a->assumed.items[i]));
    json_finish(json_pack("{so so so so so so}", "device", json_text(clp_buf_str(&device->name)),
                          "platform", json_text(clp_buf_str(&device->platform_name)), "assumed",
                          assumed, "chosen", chosen_json(a), "next", next, "passed_over", others),
                out);
}

static void warn_of_assumptions(const char *profile, const clp_list *assumed)
{
    if (!assumed->count)
        return;
    clp_buf text = {0};
    clp_list_join(assumed, "; ", &text);
    warn("%s is from an older clpipe, and lacks some of what the loader asks, so this assumes: %s. "
         "Save it again to be sure",
         profile, text.data);
    clp_buf_free(&text);
}

/* For a load that has failed. Its last step says why. */
static exit_status fail_as_load(const char *path, const clp_load *load)
{
    return fail(STATUS_BAD_INPUT, "%s: %.*s", path, (int)load->steps.size - 1, load->steps.data);
}

static exit_status show(answer *a, const char *path, bool wants_json)
{
    choose(a);
    if (a->chosen && !clp_load_fetch(&a->load, a->chosen))
        return fail_as_load(path, &a->load);
    clp_buf out = {0};
    if (wants_json)
        write_json(a, &out);
    else
        write_text(a, &out);
    exit_status status = print_and_free(&out);
    if (!status && !a->chosen)
        return fail(STATUS_BAD_INPUT, "%s has no image for %s with these options", path,
                    clp_buf_str(&a->load.devices->name));
    return status;
}

exit_status inspect_choice(const inspect_options *o, const char *path, clp_span bundle)
{
    answer a = {0};
    clp_device *device = clp_zalloc(1, sizeof *device);
    clp_buf options = {0};
    clp_options_format(&o->code.source.build, &options);
    clpipe_options request = {
        .data = bundle.data, .size = bundle.size, .build_options = options.data};
    exit_status status = find_device(&o->code, device, &a.assumed);
    a.load = (clp_load){.request = request, .devices = device, .device_count = 1};
    if (!status) {
        warn_of_assumptions(o->code.target.profile, &a.assumed);
        if (clp_load_read_options(&a.load) && clp_load_read(&a.load) &&
            clp_load_read_table(&a.load))
            status = show(&a, path, o->json);
        else
            status = fail_as_load(path, &a.load);
    }
    clp_load_close(&a.load);
    clp_list_free(&a.assumed);
    clp_buf_free(&a.unfit_macro);
    clp_buf_free(&options);
    return status;
}
