#include "options/command_line.h"

#include "base/suggest.h"
#include "common/whole_files.h"
#include "os/os.h"
#include "source/build_options.h"
#include "source/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RESPONSE_FILES = 100 };
/* A name of up to this length, such as -o or -MF, has its value joined on with no '='. */
enum { LONGEST_SHORT_NAME = 3 };

static exit_status read_response_file(const char *path, clp_list *words)
{
    clp_buf raw = {0}, text = {0};
    exit_status status = read_input(path, &raw);
    if (!status && !clp_clean_text(clp_buf_span(&raw), &text))
        status = fail(STATUS_BAD_USAGE, "the response file %s " CLP_NOT_TEXT, path);
    if (!status && !clp_split_words(clp_buf_str(&text), words))
        status = fail(STATUS_BAD_USAGE, "a quote in the response file %s is not closed", path);
    clp_buf_free(&text);
    clp_buf_free(&raw);
    return status;
}

/* Adds `args` to `words`, with the words of FILE in place of each @FILE that comes before "--". */
static exit_status expand(char *const *args, clp_list *words, unsigned *files_read)
{
    exit_status status = STATUS_DONE;
    for (; !status && args && *args; args++) {
        const char *path = clp_after(*args, "@");
        if (!path || clp_list_has(words, "--")) {
            clp_list_add(words, *args);
            continue;
        }
        if (*files_read == MOST_RESPONSE_FILES)
            return fail(STATUS_BAD_USAGE, "more than %d response files: does %s name itself?",
                        MOST_RESPONSE_FILES, path);
        *files_read += 1;
        clp_list inner = {0};
        status = read_response_file(path, &inner);
        if (!status)
            status = expand(inner.items, words, files_read);
        clp_list_free(&inner);
    }
    return status;
}

/* A name such as "-cl-nv-" stands for all options that start with it. */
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
    bool is_short = length <= LONGEST_SHORT_NAME && spec->name[length] != '=';
    *value = is_short ? rest : clp_after(rest, "=");
    return spec->value && *value;
}

static exit_status refuse_unknown(const char *word, unsigned groups)
{
    const char *equals = strchr(word, '=');
    clp_buf name = {0}; /* with its '=', as in the table */
    clp_buf_add(&name, word, equals ? (size_t)(equals + 1 - word) : strlen(word));
    clp_suggestion nearest = {.typed = name.data};
    bool belongs_elsewhere = false;
    for (const option_spec *spec = option_table(); spec->name; spec++) {
        const char *value;
        if (matches(spec, word, &value))
            belongs_elsewhere = true;
        if ((spec->group & groups) && spec->help)
            clp_suggest(&nearest, spec->name);
    }
    clp_buf_free(&name);
    if (belongs_elsewhere)
        return fail(STATUS_BAD_USAGE, "the option '%s' does not go with this command", word);
    if (nearest.best)
        return fail(STATUS_BAD_USAGE, "unknown option '%s'; did you mean '%s'?", word,
                    nearest.best);
    return fail(STATUS_BAD_USAGE, "unknown option '%s'; --help lists them", word);
}

/* Some build options, such as -cl-std=, take one of a few values, in any case. Appends the value as
 * the table spells it, and is false if the table lacks it. */
static bool spell_build_value(const given_option *option, clp_buf *out)
{
    const char *allowed = clp_option_find(option->spec->name)->choices;
    if (!allowed) {
        clp_buf_puts(out, option->value);
        return true;
    }
    clp_list choices = {0};
    clp_list_split(&choices, allowed, " ");
    size_t i = 0;
    while (i < choices.count && !clp_os_equal_ignoring_case(option->value, choices.items[i]))
        i++;
    bool is_allowed = i < choices.count;
    if (is_allowed)
        clp_buf_puts(out, choices.items[i]);
    clp_list_free(&choices);
    return is_allowed;
}

static exit_status check_build_value(const given_option *option)
{
    clp_buf ignored = {0};
    bool is_allowed = spell_build_value(option, &ignored);
    clp_buf_free(&ignored);
    if (is_allowed)
        return STATUS_DONE;
    return fail(STATUS_BAD_USAGE, "%s%s: the versions are %s", option->spec->name, option->value,
                option->spec->help);
}

/* Whoever names two devices wants code for both, so the last must not win as with other options. A
 * compile makes a variant for each profile. */
static exit_status check_one_device(const command_line *line, const given_option *option,
                                    unsigned groups)
{
    const char *name = option->spec->name;
    bool is_compile = groups & GROUP_OUTPUT;
    if (is_compile && clp_equal(name, "--profile="))
        return STATUS_DONE;
    const char *advice = is_compile ? "give each to a --variant" : "run it once for each";
    for (size_t i = 0; i < line->count; i++) {
        const given_option *other = &line->given[i];
        if (other->spec == option->spec && !clp_equal(other->value, option->value))
            return fail(STATUS_BAD_USAGE, "%s%s and %s%s: a command takes one; %s", name,
                        other->value, name, option->value, advice);
    }
    return STATUS_DONE;
}

/* Also sets `number`. */
static exit_status check_value(const command_line *line, given_option *option, unsigned groups)
{
    const option_spec *spec = option->spec;
    const char *value = option->value;
    if (spec->group == GROUP_DEVICE)
        return check_one_device(line, option, groups);
    if (spec->kind == OPTION_BUILD)
        return check_build_value(option);
    if (spec->kind == OPTION_COUNT &&
        (!clp_parse_count(value, &option->number) || option->number > INT32_MAX))
        return fail(STATUS_BAD_USAGE, "%s%s: expected a whole number from 0 to %d", spec->name,
                    value, INT32_MAX);
    if (spec->kind == OPTION_SIZE && !clp_parse_size(value, &option->number))
        return fail(STATUS_BAD_USAGE, "%s%s: expected a size such as 500M or 4G", spec->name,
                    value);
    return STATUS_DONE;
}

/* Parses the option at `*index` of the words, and leaves that index at the option's last word. */
static exit_status parse_option(command_line *line, size_t *index, unsigned groups)
{
    const char *word = line->words.items[*index], *value = NULL;
    const option_spec *spec = option_table();
    while (spec->name && !((spec->group & groups) && matches(spec, word, &value)))
        spec++;
    if (!spec->name)
        return refuse_unknown(word, groups);
    if (spec->value && !value) {
        *index += 1;
        value = line->words.items[*index]; /* NULL past the last word */
    }
    if (spec->value && (!value || (!*value && !spec->may_be_empty)))
        return fail(STATUS_BAD_USAGE, "%s needs a value: %s", word, spec->value);
    given_option option = {.spec = spec, .value = value ? value : ""};
    exit_status status = check_value(line, &option, groups);
    clp_reserve(&line->given, &line->capacity, line->count + 1, sizeof option);
    line->given[line->count++] = option;
    return status;
}

exit_status command_line_parse(char *const *args, unsigned groups, command_line *line)
{
    *line = (command_line){0};
    unsigned files_read = 0;
    exit_status status = expand(args, &line->words, &files_read);
    bool only_operands = false;
    for (size_t i = 0; !status && i < line->words.count; i++) {
        const char *word = line->words.items[i];
        if (only_operands) {
            clp_list_add(&line->operands, word);
            line->operands_after_dashes++;
        } else if (word[0] != '-' || clp_equal(word, "-")) {
            clp_list_add(&line->operands, word);
            only_operands = groups == GROUP_EXEC; /* the rest belongs to the program that it runs */
        } else if (clp_equal(word, "--")) {
            only_operands = true;
        } else {
            status = parse_option(line, &i, groups | GROUP_GENERAL);
        }
    }
    return status;
}

void command_line_free(command_line *line)
{
    for (size_t i = 0; i < line->kept_count; i++)
        clp_list_free(&line->kept[i]);
    free(line->kept);
    free(line->given);
    clp_list_free(&line->operands);
    clp_list_free(&line->words);
}

void command_line_keep(command_line *line, clp_list list)
{
    for (size_t i = 0; i < line->kept_count; i++)
        if (line->kept[i].items == list.items)
            return; /* several rows may have one field */
    clp_reserve(&line->kept, &line->kept_capacity, line->kept_count + 1, sizeof list);
    line->kept[line->kept_count++] = list;
}

/* A value that is given again moves to the end. */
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

static void add_build_option(const given_option *option, clp_list *build)
{
    clp_buf whole = {0};
    clp_buf_puts(&whole, option->spec->name);
    spell_build_value(option, &whole);
    clp_options_add(build, whole.data);
    clp_buf_free(&whole);
}

static void store(const given_option *option, void *field)
{
    switch (option->spec->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        break;
    case OPTION_CHOICE:
        *(const char **)field = option->spec->name + 2;
        break;
    case OPTION_TEXT:
        *(const char **)field = option->value;
        break;
    case OPTION_LIST:
        clp_list_add(field, option->value);
        break;
    case OPTION_COMMAS:
        add_each_once(field, option->value);
        break;
    case OPTION_COUNT:
    case OPTION_SIZE:
        *(uint64_t *)field = option->number;
        break;
    case OPTION_BUILD:
        add_build_option(option, field);
        break;
    case OPTION_FORWARDED:
        break;
    }
}

static void *field_of(const option_spec *spec, void *fields)
{
    return (char *)fields + spec->offset;
}

void command_line_fill(command_line *line, unsigned groups, void *fields)
{
    const option_spec *spec;
    for (spec = option_table(); spec->name; spec++)
        if ((spec->group & groups) && (spec->kind == OPTION_COUNT || spec->kind == OPTION_SIZE))
            *(uint64_t *)field_of(spec, fields) = UNSET;
    for (size_t i = 0; i < line->count; i++)
        if (line->given[i].spec->group & groups)
            store(&line->given[i], field_of(line->given[i].spec, fields));
    for (spec = option_table(); spec->name; spec++) {
        bool is_list =
            spec->kind == OPTION_LIST || spec->kind == OPTION_COMMAS || spec->kind == OPTION_BUILD;
        if ((spec->group & groups) && is_list)
            command_line_keep(line, *(clp_list *)field_of(spec, fields));
    }
}

void command_line_spell_option(const given_option *option, clp_list *words)
{
    const option_spec *spec = option->spec;
    /* -include FILE and -mllvm OPTION become one word by an '='. */
    bool needs_sign = *option->value && strlen(spec->name) > LONGEST_SHORT_NAME &&
                      !strchr(spec->name, '=') && !is_family(spec);
    clp_list_addf(words, "%s%s%s", spec->name, needs_sign ? "=" : "", option->value);
}

clp_list command_line_spell(command_line *line, unsigned groups)
{
    clp_list words = {0};
    for (size_t i = 0; i < line->count; i++)
        if (line->given[i].spec->group & groups)
            command_line_spell_option(&line->given[i], &words);
    command_line_keep(line, words);
    return words;
}
