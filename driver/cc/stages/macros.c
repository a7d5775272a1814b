#include "cc/stages/macros.h"

#include "cc/stages/answers.h"
#include "cc/stages/gpu_profile.h"
#include "cc/stages/profile.h"
#include "format/macros.h"
#include "link/link.h"
#include "os/os.h"
#include "source/build_options.h"
#include "source/macro_names.h"
#include "source/predefines.h"

#include <string.h>

bool macros_leave_language_open(const unit *u)
{
    /* A program that tests no macro cannot tell which language it has. If it was compiled as 1.2,
     * which every driver has, it keeps to that. */
    bool keeps_to_1_2 = !u->macros.tested.count && clp_list_has(&u->build, "-cl-std=CL1.2");
    return assumes_language(u) && !keeps_to_1_2;
}

/* Whether the unit's code serves only a driver on which the macro's value is the language's
 * version, and has been given that value. */
static bool follows_language(const unit *u, const char *name)
{
    const clp_predefines *vendor = gpu_profile_vendor(u);
    return vendor && clp_equal(name, "__OPENCL_VERSION__") &&
           clp_has_word(vendor->follow_language, name);
}

/* Whether some driver might have answered the preprocessor's test otherwise. */
static bool depends_on_driver(const unit *u, const seam_test *test)
{
    clp_span name = clp_span_of(test->name);
    if (clp_span_is(name, CLP_LANGUAGE_MACRO) || follows_language(u, test->name))
        return test->value && assumes_language(u);
    /* A header's include guard is the program's own, even with a name like a driver's. */
    if (test->is_guard && !clp_is_extension_name(name))
        return false;
    return clp_is_drivers_name(name) || (!test->is_defined && clp_is_optional_constant(name));
}

static void note_test(void *user, const seam_test *test)
{
    unit *u = user;
    if (depends_on_driver(u, test) && !is_set_by_options(u, test->name))
        clp_tested_add(&(clp_tested){test->name, test->is_defined, test->value}, &u->macros.tested);
}

static void note_name(void *user, const char *name)
{
    unit *u = user;
    clp_index_add(&u->macros.names, name);
}

/* Some build options define a macro, as -cl-fast-relaxed-math does __FAST_RELAXED_MATH__. */
static void note_option_macros(unit *u, const seam_macros *macros)
{
    clp_list names = {0};
    for (size_t i = 0; i < CLP_BUILD_OPTION_COUNT; i++)
        if (CLP_BUILD_OPTIONS[i].macros)
            clp_list_split(&names, CLP_BUILD_OPTIONS[i].macros, " ");
    for (size_t i = 0; i < names.count; i++)
        if (seam_has_seen_macro(macros, names.items[i]))
            clp_list_add_once(&u->macros.seen, names.items[i]);
    clp_list_free(&names);
}

/* With -DA=B, the program uses the name B too, so a later -DB would act on it. */
static void note_names_in_values(unit *u)
{
    for (size_t i = 0; i < u->build.count; i++) {
        const char *option = u->build.items[i];
        if (!clp_option_is_macro(option))
            continue;
        clp_span value = clp_span_of(option + strcspn(option, "=")), name;
        while (clp_next_identifier(&value, &name))
            clp_index_add_span(&u->macros.names, name);
    }
}

void macros_note(void *user, const seam_macros *macros)
{
    unit *u = user;
    note_option_macros(u, macros);
    if (u->plan->goal != GOAL_LIBRARY)
        seam_list_tests(macros, note_test, u);
    if (!output_is_bundle(u->plan))
        return;
    bool wants_declared = !u->options->code.pipeline.strip;
    seam_list_names(macros, wants_declared, note_name, u);
    note_names_in_values(u);
}

/* Whether the code has what the driver that was asked would give it for this macro. */
static bool follows_driver(const unit *u, const char *name)
{
    /* -cl-ext overrides an answer. A source image would not hear of that, so where the bundle has
     * the source, the code must pass for the driver's by its macros alone. */
    if (word_in_cl_ext(&u->options->code, name))
        return !(u->plan->forms & CLP_FORM_BIT(CLP_SOURCE));
    if (clp_equal(name, CLP_LANGUAGE_MACRO)) /* the device's profile has settled that one */
        return true;
    return clp_index_find(&u->macros.answered, name) != CLP_NOT_FOUND;
}

/* The dialect of the driver that answered every test of the unit's source, or "". */
static const char *dialect_of_source(const unit *u)
{
    const char *dialect = u->options->code.target.asked;
    if (!dialect)
        return "";
    clp_list lines = {0}; /* a copy, since reading a line cuts it */
    clp_list_extend(&lines, &u->macros.tested);
    for (size_t i = 0; i < lines.count; i++)
        if (!follows_driver(u, clp_tested_read(lines.items[i]).name))
            dialect = "";
    clp_list_free(&lines);
    return dialect;
}

/* An object stores a word for each line of `tested`, and one more: this mark with the dialect of
 * the driver that was asked, or the bare mark if none was. */
#define DIALECT_MARK "@"

static void take_from_objects(unit *u, clp_list *dialects)
{
    clp_list words = {0};
    link_take_tested(u->code.module, &words);
    for (size_t i = 0; i < words.count; i++) {
        const char *dialect = clp_after(words.items[i], DIALECT_MARK);
        if (dialect)
            clp_list_add_once(dialects, dialect);
        else
            clp_list_add_once(&u->macros.tested, words.items[i]);
    }
    clp_list_free(&words);
}

static void store_in_object(const unit *u)
{
    clp_list words = {0};
    clp_list_addf(&words, DIALECT_MARK "%s", clp_buf_str(&u->macros.asked));
    clp_list_extend(&words, &u->macros.tested);
    link_keep_tested(u->code.module, (const char *const *)words.items, words.count);
    clp_list_free(&words);
}

void macros_join_objects(unit *u)
{
    clp_list dialects = {0};
    if (u->macros.tested.count)
        clp_list_add(&dialects, dialect_of_source(u));
    take_from_objects(u, &dialects);
    /* The program has a dialect only if all its parts that test macros have the same one. */
    if (dialects.count == 1)
        clp_buf_puts(&u->macros.asked, dialects.items[0]);
    clp_list_free(&dialects);
    if (u->options->output.object && u->macros.tested.count)
        store_in_object(u);
}

/* Writes the lines that the loader must hold against the driver. A GPU's own code may use an
 * extension that its driver lacks, so for such a form, what -cl-ext has turned on is left out. */
static void write_tested(const unit *u, clp_form form, clp_buf *text)
{
    const clp_list *tested = &u->macros.tested;
    clp_list lines = {0};
    for (size_t i = 0; i < tested->count; i++) {
        clp_buf line = {0};
        clp_buf_puts(&line, tested->items[i]);
        const char *word = word_in_cl_ext(&u->options->code, clp_tested_read(line.data).name);
        bool is_turned_on = word && *word != '-';
        if (!is_turned_on || !CLP_FORMS[form]->is_device_code)
            clp_list_add(&lines, tested->items[i]);
        clp_buf_free(&line);
    }
    clp_list_join(&lines, "\n", text);
    clp_list_free(&lines);
}

void macros_record(unit *u, clp_image *image)
{
    const unit_macros *macros = &u->macros;
    clp_buf text = {0};
    if (macros->seen.count)
        clp_list_join(&macros->seen, " ", &text);
    else
        clp_buf_puts(&text, "-");
    image->sees = unit_keep(u, &text);
    /* The source of an IR input may have had any name. */
    clp_names_write(u->has_ir_input ? NULL : &macros->names, &text);
    image->names = unit_keep(u, &text);
    if (image->form != CLP_SOURCE && output_is_bundle(u->plan)) {
        write_tested(u, image->form, &text);
        image->tested = unit_keep(u, &text);
        image->asked = clp_bundle_keep(&u->result->bundle, clp_buf_span(&macros->asked)).data;
    }
    clp_buf_free(&text);
}

/* Whether a device's profile says how its driver sets the macro. */
static bool is_in_profiles(const char *name)
{
    static const char OTHERS[] =
        "__IMAGE_SUPPORT__ __EMBEDDED_PROFILE__ __OPENCL_VERSION__ " CLP_LANGUAGE_MACRO;
    return clp_is_extension_name(clp_span_of(name)) || clp_starts_with(name, "CL_VERSION_") ||
           clp_has_word(OTHERS, name);
}

/* Whether --arch says how the vendor's driver sets the macro. */
static bool is_settled_by_arch(const clp_predefines *vendor, const char *name)
{
    return is_in_profiles(name) || clp_has_word(CLP_OS_FOREIGN_MACROS, name) ||
           clp_has_word(vendor->follow_language, name) ||
           clp_predefined_state(vendor, "", 0, name) != CLP_NOT_RECORDED;
}

/* Whether the answer is clpipe's guess: the user has named neither the macro nor a device, and
 * --arch does not settle it for this form. */
static bool was_assumed(const code_options *o, clp_form form, const clp_tested *tested)
{
    const clp_predefines *vendor = clp_predefines_of(CLP_FORM_BIT(form));
    if (vendor && is_settled_by_arch(vendor, tested->name))
        return false;
    /* Every driver defines this macro, so only a test of its value assumes anything. */
    if (clp_equal(tested->name, "__OPENCL_VERSION__") && !tested->value)
        return false;
    if (word_in_cl_ext(o, tested->name))
        return false;
    return !o->target.profile_words || !is_in_profiles(tested->name);
}

static const char *state_of(const clp_tested *tested)
{
    if (tested->value && *tested->value)
        return tested->value;
    return tested->is_defined ? "defined" : "undefined";
}

void macros_add_assumed(const code_options *o, const clp_image *image, clp_list *assumed)
{
    if (*image->asked) /* a real driver gave all its answers */
        return;
    if (clp_list_has(&o->source.build, "-w"))
        return;
    clp_list lines = {0};
    clp_buf text = {0};
    clp_list_split(&lines, image->tested, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        clp_tested tested = clp_tested_read(lines.items[i]);
        if (!was_assumed(o, image->form, &tested))
            continue;
        clp_buf_truncate(&text, 0);
        clp_buf_printf(&text, "%s as %s", tested.name, state_of(&tested));
        clp_list_add_once(assumed, text.data);
    }
    clp_list_free(&lines);
    clp_buf_free(&text);
}

void macros_warn_of_fixed(const char *input, const clp_list *assumed)
{
    clp_buf text = {0};
    clp_list_join(assumed, ", ", &text);
    if (assumed->count)
        warn(
            "%s tests macros of the driver's, and a bundle with no source fixes them for every "
            "device: %s. For a device that differs, build with --device, or with --profile and its "
            "'clpipe devices --json'; or set each with -cl-ext=+NAME, -cl-std, -D or -U",
            input, text.data);
    clp_buf_free(&text);
}
