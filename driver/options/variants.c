#include "options/variants.h"

#include "options/vary.h"
#include "source/build_options.h"

#include <stdlib.h>

/* One --variant, and what multiplies it. */
typedef struct {
    const command_line *command;
    const compile_options *of_command;
    const char *typed;
    command_line own;
    compile_options of_own;
    clp_list profiles;
    varied_macro *varied;
    size_t varied_count;
} family;

static bool is_option(const given_option *option, const char *names)
{
    return clp_has_word(names, option->spec->name);
}

static bool gives(const command_line *line, const char *names)
{
    for (size_t i = 0; i < line->count; i++)
        if (is_option(&line->given[i], names))
            return true;
    return false;
}

/* A load finds the values of late constants before it picks an image, so all images must have the
 * same ones. */
static bool suits_variant(const given_option *option)
{
    const unsigned groups = GROUP_SOURCE | GROUP_PIPELINE | GROUP_TARGET | GROUP_DEVICE;
    if (option->spec->group & groups)
        return !is_option(option, "--late=");
    return is_option(option, "--emit= --vary=");
}

static exit_status check_own_options(const command_line *own)
{
    if (own->operands.count)
        return fail(STATUS_BAD_USAGE,
                    "a variant takes options, such as -DNAME=VALUE, and '%s' is none",
                    own->operands.items[0]);
    for (size_t i = 0; i < own->count; i++)
        if (!suits_variant(&own->given[i]))
            return fail(STATUS_BAD_USAGE, "%s holds for all variants, so give it to the command",
                        own->given[i].spec->name);
    return STATUS_DONE;
}

/* The text is split as clBuildProgram's options are, since it mostly repeats an application's. */
static exit_status parse_own_options(family *f)
{
    clp_list words = {0};
    clp_buf error = {0};
    exit_status status = STATUS_DONE;
    if (!clp_options_parse(f->typed, &words, &error))
        status = fail(STATUS_BAD_USAGE, "%s", error.data);
    if (!status)
        status = command_line_parse(words.items, COMPILE_GROUPS, &f->own);
    if (!status)
        status = check_own_options(&f->own);
    if (!status)
        status = compile_options_of(&f->own, &f->of_own);
    clp_list_free(&words);
    clp_buf_free(&error);
    return status;
}

static bool varies(const family *f, clp_span name, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        if (clp_span_equal(f->varied[i].name, name))
            return true;
    return false;
}

/* Adds the macros of these --vary options, but for those that the variant sets or varies itself. */
static exit_status add_varied(family *f, const clp_list *texts)
{
    size_t first = f->varied_count;
    for (size_t i = 0; i < texts->count; i++) {
        varied_macro *macro = &f->varied[f->varied_count];
        exit_status status = vary_parse(texts->items[i], macro);
        if (!status && varies(f, macro->name, first, f->varied_count))
            status = fail(STATUS_BAD_USAGE, "--vary=%s: another --vary has that macro too",
                          texts->items[i]);
        bool is_of_command = texts == &f->of_command->variants.vary;
        bool is_settled = varies(f, macro->name, 0, first) ||
                          clp_options_set_macro(&f->of_own.code.source.build, macro->name);
        if (status || (is_of_command && is_settled))
            clp_list_free(&macro->options);
        else
            f->varied_count++;
        if (status)
            return status;
    }
    return STATUS_DONE;
}

static exit_status open_family(family *f)
{
    exit_status status = parse_own_options(f);
    if (status) {
        inform("that is in --variant='%s'", f->typed);
        return status;
    }
    f->profiles = f->of_own.variants.profiles;
    if (!f->profiles.count)
        f->profiles = f->of_command->variants.profiles;
    const clp_list *own = &f->of_own.variants.vary, *of_command = &f->of_command->variants.vary;
    f->varied = clp_zalloc(own->count + of_command->count, sizeof *f->varied);
    status = add_varied(f, own);
    return status ? status : add_varied(f, of_command);
}

static void close_family(family *f)
{
    for (size_t i = 0; i < f->varied_count; i++)
        clp_list_free(&f->varied[i].options);
    free(f->varied);
    command_line_free(&f->own);
}

/* How many variants the family has, or some number past the limit. */
static size_t size_of_family(const family *f)
{
    size_t size = f->profiles.count ? f->profiles.count : 1;
    for (size_t i = 0; i < f->varied_count && size <= MOST_VARIANTS; i++)
        size *= f->varied[i].options.count;
    return size;
}

/* Adds the profile and the macros of the family's member `number`. Members are numbered as a
 * counter counts: the last macro changes fastest. */
static void add_choices(const family *f, size_t number, clp_list *profile, clp_list *macros)
{
    size_t period = size_of_family(f);
    if (f->profiles.count) {
        period /= f->profiles.count;
        clp_list_addf(profile, "--profile=%s", f->profiles.items[number / period]);
    }
    for (size_t i = 0; i < f->varied_count; i++) {
        const clp_list *options = &f->varied[i].options;
        period /= options->count;
        const char *option = options->items[number / period % options->count];
        if (*option)
            clp_list_add(macros, option);
    }
}

/* Whether the variant's own options leave no place for this one of the command's. With a profile,
 * --device picks a device in it, and so means nothing for another profile. */
static bool is_replaced(const family *f, const given_option *option)
{
    if (is_option(option, "--device="))
        return gives(&f->own, "--device= --profile=");
    return is_option(option, "--arch= --emit=") && gives(&f->own, option->spec->name);
}

/* Adds the options that all members of the family have. */
static void add_shared_words(const family *f, clp_list *words)
{
    static const char MULTIPLYING[] =
        "--variant= --vary= --profile= --device-args= --device-of-variant=";
    for (size_t i = 0; i < f->command->count; i++) {
        const given_option *option = &f->command->given[i];
        if (!is_option(option, MULTIPLYING) && !is_replaced(f, option))
            command_line_spell_option(option, words);
    }
    for (size_t i = 0; i < f->own.count; i++)
        if (!is_option(&f->own.given[i], MULTIPLYING))
            command_line_spell_option(&f->own.given[i], words);
}

/* In clpipe-cc: adds the arguments by which the command has described the variant's device. */
static exit_status add_device_words(const compile_options *o, size_t index, clp_list *words)
{
    const clp_list *numbers = &o->internal.device_of_variant, *devices = &o->internal.device_args;
    uint64_t number;
    if (!numbers->count)
        return STATUS_DONE;
    if (index >= numbers->count || !clp_parse_count(numbers->items[index], &number) ||
        number >= devices->count)
        return fail(STATUS_BAD_USAGE, "a variant has changed since the command read it");
    clp_split_words(devices->items[number], words);
    return STATUS_DONE;
}

static void name_variant(const family *f, const clp_list *profile, const clp_list *macros,
                         variant *v)
{
    v->typed = f->typed;
    clp_buf_puts(&v->name, f->typed);
    if (f->profiles.count > 1)
        clp_options_format(profile, &v->name);
    clp_options_format(macros, &v->name);
}

static void part_build_options(const family *f, const clp_list *varied, variant *v)
{
    const clp_list *own = &f->of_own.code.source.build;
    clp_list others = {0};
    for (size_t i = 0; i < own->count; i++)
        clp_list_add(clp_option_is_macro(own->items[i]) ? &v->macros : &others, own->items[i]);
    clp_list_extend(&v->macros, varied);
    clp_options_merge(&f->of_command->code.source.build, &others, &v->other_build_options);
    clp_list_free(&others);
}

static exit_status parse_variant(const family *f, const clp_list *words, variant *v)
{
    exit_status status = command_line_parse(words->items, COMPILE_GROUPS, &v->line);
    if (!status)
        status = compile_options_of(&v->line, &v->options);
    v->options.inputs = f->of_command->inputs;
    v->options.variants = f->of_command->variants;
    if (!status)
        status = output_plan_of(&v->options, &v->plan);
    if (status)
        variant_take_blame(v);
    return status;
}

static exit_status add_member(const family *f, size_t number, variant_list *list)
{
    clp_reserve(&list->items, &list->capacity, list->count + 1, sizeof *list->items);
    variant *v = &list->items[list->count];
    clp_list words = {0}, profile = {0}, macros = {0};
    exit_status status = add_device_words(f->of_command, list->count, &words);
    list->count++;
    add_choices(f, number, &profile, &macros);
    add_shared_words(f, &words);
    clp_list_extend(&words, &profile);
    clp_list_extend(&words, &macros);
    name_variant(f, &profile, &macros, v);
    part_build_options(f, &macros, v);
    clp_list_extend(&v->own_arches, &f->of_own.code.target.arches);
    if (!status)
        status = parse_variant(f, &words, v);
    clp_list_free(&words);
    clp_list_free(&profile);
    clp_list_free(&macros);
    return status;
}

static exit_status add_family(family f, variant_list *list)
{
    exit_status status = open_family(&f);
    if (!status && list->count + size_of_family(&f) > MOST_VARIANTS)
        status = fail(STATUS_BAD_USAGE,
                      "that makes more than %d variants; make a macro --late, or build the bundle "
                      "in parts and merge them",
                      MOST_VARIANTS);
    for (size_t i = 0; !status && i < size_of_family(&f); i++)
        status = add_member(&f, i, list);
    close_family(&f);
    return status;
}

exit_status variants_of(const command_line *line, const compile_options *o, variant_list *list)
{
    const clp_list *texts = &o->variants.texts;
    family f = {.command = line, .of_command = o, .typed = ""};
    *list = (variant_list){0};
    if (!texts->count)
        return add_family(f, list);
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < texts->count; i++) {
        f.typed = texts->items[i];
        status = add_family(f, list);
    }
    return status;
}

void variants_free(variant_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        variant *v = &list->items[i];
        clp_buf_free(&v->name);
        clp_list_free(&v->macros);
        clp_list_free(&v->other_build_options);
        clp_list_free(&v->own_arches);
        command_line_free(&v->line);
    }
    free(list->items);
    *list = (variant_list){0};
}

void variant_take_blame(const variant *v)
{
    if (v->name.size || v->options.variants.texts.count > 1)
        inform("that is in the variant '%s'", clp_buf_str(&v->name));
}
