#include "options/options.h"

#include "base/suggest.h"
#include "forms/forms.h"
#include "os/os.h"
#include "source/build_options.h"
#include "source/text.h"

#include <string.h>

enum { MOST_RESPONSE_FILES = 100 };

static exit_status expand(char *const *args, clp_list *words, unsigned *files_left)
{
    exit_status status = STATUS_DONE;
    for (; !status && args && *args; args++) {
        const char *path = clp_after(*args, "@");
        if (!path || clp_list_has(words, "--")) {
            clp_list_add(words, *args);
            continue;
        }
        if (!(*files_left)--)
            return fail(STATUS_BAD_USAGE, "more than %d response files: does %s name itself?",
                        MOST_RESPONSE_FILES, path);
        clp_buf raw = {0}, text = {0};
        clp_list inner = {0};
        status = read_input(path, &raw);
        if (!status && !clp_clean_text(clp_buf_span(&raw), &text))
            status = fail(STATUS_BAD_USAGE, "the response file %s " CLP_NOT_TEXT, path);
        if (!status && !clp_split_words(clp_buf_str(&text), &inner))
            status = fail(STATUS_BAD_USAGE, "a quote in the response file %s is not closed", path);
        if (!status)
            status = expand(inner.items, words, files_left);
        clp_list_free(&inner);
        clp_buf_free(&text);
        clp_buf_free(&raw);
    }
    return status;
}

/* A name such as "-cl-nv-" stands for all that start with it. */
static bool is_family(const option_spec *spec)
{
    return spec->kind == OPTION_BUILD && strchr("-,", spec->name[strlen(spec->name) - 1]);
}

/* Whether `word` is this option. Sets `*value` to what is joined on, or NULL. */
static bool matches(const option_spec *spec, const char *word, const char **value)
{
    size_t length = strcspn(spec->name, "=");
    *value = NULL;
    if (strncmp(word, spec->name, length) != 0)
        return false;
    const char *rest = word + length;
    if (is_family(spec)) {
        *value = rest;
        return true;
    }
    if (!*rest)
        return true;
    /* -include and -mllvm are long enough for an '=', which is how they are passed on. */
    bool is_short = length <= 3 && !spec->name[length];
    *value = is_short ? rest : clp_after(rest, "=");
    return spec->value && *value;
}

static exit_status refuse(const char *word, unsigned groups)
{
    clp_buf typed = {0};
    clp_buf_add(&typed, word, strcspn(word, "=") + (strchr(word, '=') != NULL));
    clp_suggestion nearest = {.typed = typed.data};
    const char *value;
    bool belongs_elsewhere = false;
    for (const option_spec *spec = option_table(); spec->name; spec++) {
        belongs_elsewhere |= matches(spec, word, &value);
        if (spec->group & groups && spec->help)
            clp_suggest(&nearest, spec->name);
    }
    clp_buf_free(&typed);
    if (belongs_elsewhere)
        return fail(STATUS_BAD_USAGE, "the option '%s' does not go with this command", word);
    if (nearest.best)
        return fail(STATUS_BAD_USAGE, "unknown option '%s'; did you mean '%s'?", word,
                    nearest.best);
    return fail(STATUS_BAD_USAGE, "unknown option '%s'; --help lists them", word);
}

static exit_status store_build_option(const option_spec *spec, const char *value, clp_list *build)
{
    const char *allowed = clp_option_find(spec->name)->choices;
    clp_list choices = {0};
    clp_buf option = {0};
    clp_list_split(&choices, allowed ? allowed : "", " ");
    for (size_t i = 0; i < choices.count; i++)
        if (clp_os_equal_ignoring_case(value, choices.items[i]))
            value = choices.items[i];
    exit_status status = STATUS_DONE;
    if (allowed && !clp_list_has(&choices, value))
        status = fail(STATUS_BAD_USAGE, "%s%s: the versions are %s", spec->name, value, spec->help);
    clp_buf_printf(&option, "%s%s", spec->name, value);
    clp_options_add(build, option.data);
    clp_buf_free(&option);
    clp_list_free(&choices);
    return status;
}

static void add_each_once(clp_list *list, const char *values)
{
    clp_list each = {0};
    clp_list_split(&each, values, ",");
    for (size_t i = 0; i < each.count; i++) {
        for (size_t k = list->count; k-- > 0;)
            if (clp_equal(list->items[k], each.items[i]))
                clp_list_remove(list, k);
        clp_list_add(list, each.items[i]);
    }
    clp_list_free(&each);
}

/* Whoever names two devices wants code for both, so the last must not win as with other options. */
static exit_status store_device(const option_spec *spec, const char *value, const char **field)
{
    if (*field && !clp_equal(*field, value))
        return fail(STATUS_BAD_USAGE, "%s%s and %s%s: a command takes one; run it once for each",
                    spec->name, *field, spec->name, value);
    *field = value;
    return STATUS_DONE;
}

static exit_status store(const option_spec *spec, const char *value, options *o)
{
    void *field = (char *)o + spec->offset;
    if (spec->group == GROUP_DEVICE)
        return store_device(spec, value, field);
    switch (spec->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        break;
    case OPTION_CHOICE:
    case OPTION_TEXT:
        *(const char **)field = spec->kind == OPTION_TEXT ? value : spec->name + 2;
        break;
    case OPTION_LIST:
        clp_list_add(field, value);
        break;
    case OPTION_COMMAS:
        add_each_once(field, value);
        break;
    case OPTION_COUNT:
        if (!clp_parse_count(value, field) || *(uint64_t *)field > INT32_MAX)
            return fail(STATUS_BAD_USAGE, "%s%s: expected a whole number from 0 to %d", spec->name,
                        value, INT32_MAX);
        break;
    case OPTION_SIZE:
        if (!clp_parse_size(value, field))
            return fail(STATUS_BAD_USAGE, "%s%s: expected a size such as 500M or 4G", spec->name,
                        value);
        break;
    case OPTION_BUILD:
        return store_build_option(spec, value, field);
    case OPTION_FORWARDED:
        break;
    }
    return STATUS_DONE;
}

/* Parses the option at `*index`, and leaves that at its last word. */
static exit_status parse_option(options *o, size_t *index, unsigned groups)
{
    const char *word = o->words.items[*index], *value = NULL;
    const option_spec *spec = option_table();
    while (spec->name && !(spec->group & groups && matches(spec, word, &value)))
        spec++;
    if (!spec->name)
        return refuse(word, groups);
    if (spec->value && !value)
        value = o->words.items[++*index];
    bool may_be_empty = spec->offset == offsetof(options, passes) ||
                        spec->offset == offsetof(options, variants) ||
                        spec->offset == offsetof(options, compare);
    if (spec->value && (!value || (!*value && !may_be_empty)))
        return fail(STATUS_BAD_USAGE, "%s needs a value: %s", word, spec->value);
    value = value ? value : "";
    bool needs_sign =
        *value && strlen(spec->name) > 3 && !strchr(spec->name, '=') && !is_family(spec);
    if (spec->group & (CODE_GROUPS | GROUP_FOR_DRIVER | GROUP_OUTPUT))
        clp_list_addf(spec->group == GROUP_OUTPUT ? &o->output_flags : &o->code_flags, "%s%s%s",
                      spec->name, needs_sign ? "=" : "", value);
    if (spec->kind == OPTION_FORWARDED && spec->value && clp_equal(spec->value, "PATH"))
        clp_list_add(&o->was_read, value); /* a vendor's tool, which no output may replace */
    return store(spec, value, o);
}

/* Whether only the prefix is missing, or the part after a dash: dg2 is nearer to dg1 than to
 * dg2-g10 by its letters, but is another GPU. */
static bool is_short_for(const char *name, const char *known, const char *prefix)
{
    const char *rest =
        clp_after(known + (clp_starts_with(name, prefix) ? 0 : strlen(prefix)), name);
    return rest && (!*rest || *rest == '-');
}

static exit_status refuse_arch(const char *name)
{
    clp_list expected = {0}, known = {0};
    clp_buf text = {0};
    clp_suggestion nearest = {.typed = name};
    FOR_FORMS (form, CLP_ALL_FORMS) {
        const clp_arches *arches = CLP_FORMS[form]->arches;
        if (!arches)
            continue;
        size_t first = known.count;
        clp_list_add_once(&expected, arches->expected);
        if (arches->list_names)
            arches->list_names(&known);
        for (size_t i = first; i < known.count; i++)
            if (!nearest.best && is_short_for(name, known.items[i], arches->prefix))
                nearest.best = known.items[i];
    }
    for (size_t i = 0; i < known.count; i++)
        clp_suggest(&nearest, known.items[i]);
    clp_list_join(&expected, "; or ", &text);
    if (nearest.best)
        clp_buf_printf(&text, ". Did you mean '%s'?", nearest.best);
    fail(STATUS_BAD_USAGE, "--arch=%s: expected %s%s 'clpipe targets' lists the names", name,
         text.data, nearest.best ? "" : ".");
    clp_list_free(&expected);
    clp_list_free(&known);
    clp_buf_free(&text);
    return STATUS_BAD_USAGE;
}

static exit_status check_arch(const char *name)
{
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (CLP_FORMS[form]->arches && CLP_FORMS[form]->arches->is_valid(name))
            return STATUS_DONE;
    return refuse_arch(name);
}

clp_late_set options_late(const options *o)
{
    clp_late_set set = {0};
    clp_buf ignored = {0};
    for (size_t i = 0; i < o->late.count; i++)
        clp_late_declare(&set, clp_span_of(o->late.items[i]), &ignored);
    clp_buf_free(&ignored);
    return set;
}

void options_write_includes(const options *o, clp_buf *out)
{
    for (size_t i = 0; i < o->includes.count; i++)
        clp_buf_printf(out, "#include \"%s\"\n", o->includes.items[i]);
}

static exit_status check_late(const options *o)
{
    clp_late_set set = {0};
    clp_list macros = {0};
    clp_buf why = {0};
    exit_status status = STATUS_DONE;
    for (size_t i = 0; i < o->variants.count; i++)
        clp_options_parse(o->variants.items[i], &macros, &why); /* a fault shows later */
    clp_list_extend(&macros, &o->build);
    clp_buf_truncate(&why, 0);
    for (size_t i = 0; !status && i < o->late.count; i++) {
        clp_late_declare(&set, clp_span_of(o->late.items[i]), &why);
        for (size_t k = 0; !why.size && k < macros.count; k++)
            if (clp_late_is_set_by(&set.items[i], macros.items[k]))
                clp_fail(&why,
                         "%s sets that macro too; a default goes after the type, as in N:int=4",
                         macros.items[k]);
        if (why.size)
            status = fail(STATUS_BAD_USAGE, "--late=%s: %s", o->late.items[i], why.data);
    }
    clp_list_free(&macros);
    clp_buf_free(&why);
    return status;
}

exit_status options_parse(char *const *args, unsigned groups, options *o)
{
    *o = (options){0};
    for (const option_spec *spec = option_table(); spec->name; spec++)
        if (spec->kind == OPTION_COUNT || spec->kind == OPTION_SIZE)
            *(uint64_t *)(void *)((char *)o + spec->offset) = UNSET;
    o->time_limit = 600;
    o->memory_limit = 8ULL << 30;
    o->repeat = 5;
    o->print = 8;
    o->budget = 60;

    unsigned files_left = MOST_RESPONSE_FILES;
    exit_status status = expand(args, &o->words, &files_left);
    bool only_operands = false;
    for (size_t i = 0; !status && i < o->words.count; i++) {
        const char *word = o->words.items[i];
        if (only_operands || word[0] != '-' || !word[1]) {
            clp_list_add(&o->operands, word);
            o->operands_after_dashes += only_operands;
            only_operands |= groups == GROUP_EXEC; /* the rest is the program's */
        } else if (clp_equal(word, "--"))
            only_operands = true;
        else
            status = parse_option(o, &i, groups | GROUP_GENERAL);
    }
    for (size_t i = 0; !status && i < o->arches.count; i++)
        status = check_arch(o->arches.items[i]);
    if (!status && o->spirv_version && !clp_has_word("1.0 1.1 1.2 1.3 1.4", o->spirv_version))
        return fail(STATUS_BAD_USAGE, "--spirv-version=%s: the versions are 1.0 to 1.4",
                    o->spirv_version);
    return status ? status : check_late(o);
}

exit_status options_parse_flags(const char *name, const char *text, clp_list *code_flags)
{
    clp_list words = {0};
    options parsed = {0};
    exit_status status = clp_split_words(text, &words)
                             ? options_parse(words.items, CODE_GROUPS, &parsed)
                             : fail(STATUS_BAD_USAGE, "a quote in %s is not closed", name);
    if (!status && parsed.operands.count)
        status = fail(STATUS_BAD_USAGE, "%s takes options, and '%s' is none", name,
                      parsed.operands.items[0]);
    clp_list_extend(code_flags, &parsed.code_flags);
    options_free(&parsed);
    clp_list_free(&words);
    return status;
}

void options_free(options *o)
{
    for (const option_spec *spec = option_table(); spec->name; spec++) {
        option_kind kind = spec->kind;
        if (kind == OPTION_LIST || kind == OPTION_COMMAS || kind == OPTION_BUILD)
            clp_list_free((clp_list *)(void *)((char *)o + spec->offset));
    }
    clp_list_free(&o->operands);
    clp_list_free(&o->words);
    clp_list_free(&o->code_flags);
    clp_list_free(&o->output_flags);
}
