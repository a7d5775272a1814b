#include "cc/stages/macros.h"

#include "cc/stages/profile.h"
#include "format/macros.h"
#include "link/link.h"
#include "source/build_options.h"
#include "source/macro_names.h"

#include <string.h>

static bool is_in_cl_ext(const options *o, const char *name)
{
    for (size_t i = 0; i < o->extensions.count; i++) {
        const char *word = o->extensions.items[i];
        if (clp_equal(word + strspn(word, "+-"), name))
            return true;
    }
    return false;
}

/* The source gets such a macro from its options, whatever the driver. */
static bool is_set_by_options(const unit *u, const char *name)
{
    for (size_t i = 0; i < u->options->late.count; i++) {
        const char *rest = clp_after(u->options->late.items[i], name);
        if (rest && *rest == ':')
            return true;
    }
    return clp_options_set_macro(&u->build, name);
}

static bool is_identifier(const char *text)
{
    clp_span rest = clp_span_of(text), name;
    return clp_next_identifier(&rest, &name) && clp_span_is(name, text);
}

/* Nothing, a string, or arithmetic on numbers. Any other value names something of the driver's. */
static bool is_literal(const char *value)
{
    clp_span rest = clp_span_of(value), name;
    return !strpbrk(value, "\\\r\n") && (*value == '"' || !clp_next_identifier(&rest, &name));
}

/* A macro that stands for itself is defined, and leaves a builtin of its name as it is. The macros
 * of the language keep the values of our header, which are those that SPIR has. */
static void write_answer(const clp_tested *answer, clp_buf *prelude)
{
    const char *name = answer->name;
    bool has_literal = answer->value && is_literal(answer->value);
    if (!answer->is_defined || (has_literal && clp_is_drivers_name(clp_span_of(name))))
        clp_buf_printf(prelude, "#undef %s\n", name);
    if (answer->is_defined)
        clp_buf_printf(prelude, "#ifndef %s\n#define %s %s\n#endif\n", name, name,
                       has_literal ? answer->value : name);
}

static void take_answer(unit *u, const char *text, const clp_index *wanted, clp_buf *prelude)
{
    clp_buf line = {0};
    clp_buf_puts(&line, text);
    clp_tested answer = clp_tested_read(line.data);
    bool is_wanted = !wanted || clp_index_find(wanted, answer.name) != CLP_NOT_FOUND;
    if (is_wanted && is_identifier(answer.name) && !is_set_by_options(u, answer.name) &&
        !is_in_cl_ext(u->options, answer.name)) {
        write_answer(&answer, prelude);
        clp_index_add(&u->answered, answer.name);
    }
    clp_buf_free(&line);
}

static clp_index names_in(const unit *u, const char *path, clp_span source)
{
    clp_index names = {0};
    clp_buf forced = {0};
    options_write_includes(u->options, &forced);
    clp_find_tested_names(NULL, clp_buf_span(&forced), &u->build, &names);
    clp_find_tested_names(path, source, &u->build, &names);
    clp_buf_free(&forced);
    return names;
}

/* A saved profile has answers for each language, which start as in "CL1.2:". Only those count that
 * the program looks at: Clang hides an extension's builtins without its macro, and drivers do not.
 */
void macros_write_prelude(unit *u, const char *path, clp_span source, clp_buf *prelude)
{
    const clp_list *answers = &u->options->driver_macros;
    unsigned version = profile_version(clp_list_value(&u->build, "-cl-std="));
    bool is_saved = clp_list_value(answers, "CL1.2:") != NULL;
    clp_index names = is_saved ? names_in(u, path, source) : (clp_index){0};
    for (size_t i = 0; i < answers->count; i++) {
        const char *answer = answers->items[i];
        size_t label = strlen("CL1.2:");
        if (!is_saved)
            take_answer(u, answer, NULL, prelude);
        else if (strcspn(answer, ":") + 1 == label && strlen(answer) > label &&
                 profile_version(answer) == version)
            take_answer(u, answer + label, &names, prelude);
    }
    clp_index_free(&names);
}

static void note_test(void *user, const seam_test *test)
{
    unit *u = user;
    clp_span name = clp_span_of(test->name);
    bool is_guard = test->is_guard && !clp_is_extension_name(name);
    if (!is_guard && clp_is_drivers_name(name) && !is_set_by_options(u, test->name))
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
    if (!u->options->library_for)
        seam_list_tests(macros, note_test, u);
    if (!u->code.options.is_bundled)
        return;
    seam_list_names(macros, note_name, u);
    note_names_in_values(u);
}

/* -cl-ext overrides an answer. Source would not hear of that, so where the bundle has the source,
 * the code must pass for the driver's by its macros alone. */
static bool has_asked_all(const unit *u)
{
    bool has_source = u->request.job->plan->forms & CLP_FORM_BIT(CLP_SOURCE);
    clp_list tested = {0};
    bool has_all = u->options->asked;
    clp_list_extend(&tested, &u->tested);
    for (size_t i = 0; has_all && i < tested.count; i++) {
        const char *name = clp_tested_read(tested.items[i]).name;
        has_all = is_in_cl_ext(u->options, name) ? !has_source
                                                 : clp_index_find(&u->answered, name) != CLP_NOT_FOUND;
    }
    clp_list_free(&tested);
    return has_all;
}

/* Beside its lines, an object has the word @DIALECT for the driver that was asked, or a bare @. */
void macros_join_objects(unit *u)
{
    clp_list words = {0}, dialects = {0};
    if (u->tested.count)
        clp_list_add(&dialects, has_asked_all(u) ? u->options->asked : "");
    link_take_tested(u->code.module, &words);
    for (size_t i = 0; i < words.count; i++) {
        const char *dialect = clp_after(words.items[i], "@");
        clp_list_add_once(dialect ? &dialects : &u->tested, dialect ? dialect : words.items[i]);
    }
    clp_buf_puts(&u->asked, dialects.count == 1 ? dialects.items[0] : "");
    clp_list_free(&words);
    clp_list_addf(&words, "@%s", clp_buf_str(&u->asked));
    clp_list_extend(&words, &u->tested);
    if (u->options->object && u->tested.count)
        link_keep_tested(u->code.module, (const char *const *)words.items, words.count);
    clp_list_free(&words);
    clp_list_free(&dialects);
}

static const char *keep(clp_bundle *bundle, clp_buf *text)
{
    const char *kept = clp_bundle_keep(bundle, clp_buf_span(text)).data;
    clp_buf_free(text);
    return kept;
}

void macros_record(const unit *u, clp_bundle *bundle, clp_image *image)
{
    clp_buf text = {0};
    clp_list_join(u->seen_macros.count ? &u->seen_macros : CLP_LIST_OF("-"), " ", &text);
    image->sees = keep(bundle, &text);
    if (!u->has_ir_input) /* of which nobody knows what its source named */
        clp_names_write(&u->names, &text);
    image->names = keep(bundle, &text);
    if (image->form == CLP_SOURCE || !u->code.options.is_bundled)
        return;
    clp_list_join(&u->tested, "\n", &text);
    image->tested = keep(bundle, &text);
    image->asked = clp_bundle_keep(bundle, clp_buf_span(&u->asked)).data;
}

/* Whether the user has not settled the macro, by naming it or a device. */
static bool was_assumed(const options *o, const clp_tested *tested)
{
    bool is_in_profiles = clp_is_extension_name(clp_span_of(tested->name)) ||
                          clp_starts_with(tested->name, "CL_VERSION_") ||
                          clp_has_word("__IMAGE_SUPPORT__ __EMBEDDED_PROFILE__", tested->name) ||
                          clp_equal(tested->name, "__OPENCL_VERSION__");
    bool is_everywhere = clp_equal(tested->name, "__OPENCL_VERSION__") && !tested->value;
    return !is_everywhere && !is_in_cl_ext(o, tested->name) &&
           !(o->profile_words && is_in_profiles);
}

static void add_assumed(const options *o, const clp_image *image, clp_list *assumed)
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

void macros_warn_of_fixed(const options *o, const char *input, const clp_bundle *bundle)
{
    clp_list assumed = {0};
    clp_buf text = {0};
    for (size_t i = 0; i < bundle->count; i++)
        add_assumed(o, &bundle->images[i], &assumed);
    clp_list_join(&assumed, ", ", &text);
    if (assumed.count && !clp_bundle_has_source(bundle) && !clp_list_has(&o->build, "-w"))
        warn("%s tests macros of the driver's, and a bundle with no source fixes them for every "
             "device: %s. For a device that differs, build with -cl-ext=+NAME or -cl-ext=-NAME, "
             "with --device, or with --profile and its 'clpipe devices --json'; or add source to "
             "--emit",
             input, text.data);
    clp_list_free(&assumed);
    clp_buf_free(&text);
}
