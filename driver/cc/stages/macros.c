#include "cc/stages/macros.h"

#include "cc/stages/answers.h"
#include "format/macros.h"
#include "link/link.h"
#include "source/build_options.h"
#include "source/macro_names.h"

#include <string.h>

static bool assumes_language(const unit *u)
{
    return !clp_list_value(&u->options->code.source.build, "-cl-std=") &&
           !strchr(clp_list_value(&u->build, "-cl-std="), '+');
}

/* A program that cannot tell keeps to 1.2, which every driver has. */
bool macros_leave_language_open(const unit *u)
{
    return assumes_language(u) && (u->tested.count || !clp_list_has(&u->build, "-cl-std=CL1.2"));
}

static bool depends_on_driver(const unit *u, const seam_test *test)
{
    clp_span name = clp_span_of(test->name);
    if (clp_span_is(name, CLP_LANGUAGE_MACRO))
        return test->value && assumes_language(u);
    if (test->is_guard && !clp_is_extension_name(name))
        return false;
    return clp_is_drivers_name(name) || (!test->is_defined && clp_is_optional_constant(name));
}

static void note_test(void *user, const seam_test *test)
{
    unit *u = user;
    if (depends_on_driver(u, test) && !is_set_by_options(u, test->name))
        clp_tested_add(&(clp_tested){test->name, test->is_defined, test->value}, &u->tested);
}

static void note_name(void *user, const char *name)
{
    clp_index_add(&((unit *)user)->names, name);
}

static void note_option_macros(unit *u, const seam_macros *macros)
{
    clp_list names = {0};
    for (size_t i = 0; i < CLP_BUILD_OPTION_COUNT; i++)
        if (CLP_BUILD_OPTIONS[i].macros)
            clp_list_split(&names, CLP_BUILD_OPTIONS[i].macros, " ");
    for (size_t i = 0; i < names.count; i++)
        if (seam_has_seen_macro(macros, names.items[i]))
            clp_list_add_once(&u->seen_macros, names.items[i]);
    clp_list_free(&names);
}

static void note_names_in_values(unit *u)
{
    for (size_t i = 0; i < u->build.count; i++) {
        const char *option = u->build.items[i];
        clp_span value = clp_span_of(option + strcspn(option, "=")), name;
        while (clp_option_is_macro(option) && clp_next_identifier(&value, &name))
            clp_index_add_span(&u->names, name);
    }
}

void macros_note(void *user, const seam_macros *macros)
{
    unit *u = user;
    note_option_macros(u, macros);
    if (!u->options->internal.library_for)
        seam_list_tests(macros, note_test, u);
    if (!u->code.options.is_bundled)
        return;
    seam_list_names(macros, !u->options->code.pipeline.strip, note_name, u);
    note_names_in_values(u);
}

/* -cl-ext overrides an answer. Source would not hear of that, so where the bundle has the source,
 * the code must pass for the driver's by its macros alone. */
static bool has_asked_all(const unit *u)
{
    bool has_source = u->request.job->plan->forms & CLP_FORM_BIT(CLP_SOURCE);
    clp_list tested = {0};
    bool has_all = u->options->code.target.asked;
    clp_list_extend(&tested, &u->tested);
    for (size_t i = 0; has_all && i < tested.count; i++) {
        const char *name = clp_tested_read(tested.items[i]).name;
        bool is_answered = clp_index_find(&u->answered, name) != CLP_NOT_FOUND ||
                           clp_equal(name, CLP_LANGUAGE_MACRO); /* the profile has that */
        has_all = word_in_cl_ext(u->options, name) ? !has_source : is_answered;
    }
    clp_list_free(&tested);
    return has_all;
}

/* Beside its lines, an object has the word @DIALECT for the driver that was asked, or a bare @. */
void macros_join_objects(unit *u)
{
    clp_list words = {0}, dialects = {0};
    if (u->tested.count)
        clp_list_add(&dialects, has_asked_all(u) ? u->options->code.target.asked : "");
    link_take_tested(u->code.module, &words);
    for (size_t i = 0; i < words.count; i++) {
        const char *dialect = clp_after(words.items[i], "@");
        clp_list_add_once(dialect ? &dialects : &u->tested, dialect ? dialect : words.items[i]);
    }
    clp_buf_puts(&u->asked, dialects.count == 1 ? dialects.items[0] : "");
    clp_list_free(&words);
    clp_list_addf(&words, "@%s", clp_buf_str(&u->asked));
    clp_list_extend(&words, &u->tested);
    if (u->options->output.object && u->tested.count)
        link_keep_tested(u->code.module, (const char *const *)words.items, words.count);
    clp_list_free(&words);
    clp_list_free(&dialects);
}

/* A GPU's own code may use an extension that its driver lacks, and -cl-ext has then asked for it.
 */
static void write_tested(const unit *u, clp_form form, clp_buf *text)
{
    clp_list lines = {0};
    for (size_t i = 0; i < u->tested.count; i++) {
        clp_buf line = {0};
        clp_buf_puts(&line, u->tested.items[i]);
        const char *word = word_in_cl_ext(u->options, clp_tested_read(line.data).name);
        if (!word || *word == '-' || !CLP_FORMS[form]->is_device_code)
            clp_list_add(&lines, u->tested.items[i]);
        clp_buf_free(&line);
    }
    clp_list_join(&lines, "\n", text);
    clp_list_free(&lines);
}

void macros_record(unit *u, clp_image *image)
{
    clp_buf text = {0};
    clp_list_join(u->seen_macros.count ? &u->seen_macros : CLP_LIST_OF("-"), " ", &text);
    image->sees = unit_keep(u, &text);
    clp_names_write(u->has_ir_input ? NULL : &u->names, &text);
    image->names = unit_keep(u, &text);
    if (image->form != CLP_SOURCE && u->code.options.is_bundled) {
        write_tested(u, image->form, &text);
        image->tested = unit_keep(u, &text);
        image->asked = clp_bundle_keep(&u->result->bundle, clp_buf_span(&u->asked)).data;
    }
    clp_buf_free(&text);
}

/* Whether the user has not settled the macro, by naming it or a device. */
static bool was_assumed(const compile_options *o, const clp_tested *tested)
{
    static const char IN_PROFILES[] =
        "__IMAGE_SUPPORT__ __EMBEDDED_PROFILE__ __OPENCL_VERSION__ " CLP_LANGUAGE_MACRO;
    bool is_in_profiles = clp_is_extension_name(clp_span_of(tested->name)) ||
                          clp_starts_with(tested->name, "CL_VERSION_") ||
                          clp_has_word(IN_PROFILES, tested->name);
    bool is_everywhere = clp_equal(tested->name, "__OPENCL_VERSION__") && !tested->value;
    return !is_everywhere && !word_in_cl_ext(o, tested->name) &&
           !(o->code.target.profile_words && is_in_profiles);
}

static void add_assumed(const compile_options *o, const clp_image *image, clp_list *assumed)
{
    clp_list lines = {0};
    clp_buf text = {0};
    clp_list_split(&lines, *image->asked ? "" : image->tested, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        clp_tested tested = clp_tested_read(lines.items[i]);
        const char *state = tested.is_defined ? "defined" : "undefined";
        clp_buf_truncate(&text, 0);
        clp_buf_printf(&text, "%s as %s", tested.name,
                       tested.value && *tested.value ? tested.value : state);
        if (was_assumed(o, &tested))
            clp_list_add_once(assumed, text.data);
    }
    clp_list_free(&lines);
    clp_buf_free(&text);
}

void macros_warn_of_fixed(const compile_options *o, const char *input, const clp_bundle *bundle)
{
    clp_list assumed = {0};
    clp_buf text = {0};
    for (size_t i = 0; i < bundle->count; i++)
        add_assumed(o, &bundle->images[i], &assumed);
    clp_list_join(&assumed, ", ", &text);
    if (assumed.count && !clp_bundle_has_source(bundle) &&
        !clp_list_has(&o->code.source.build, "-w"))
        warn(
            "%s tests macros of the driver's, and a bundle with no source fixes them for every "
            "device: %s. For a device that differs, build with --device, or with --profile and its "
            "'clpipe devices --json'; or set each with -cl-ext=+NAME, -cl-std, -D or -U",
            input, text.data);
    clp_list_free(&assumed);
    clp_buf_free(&text);
}
