#include "options/options.h"

#include "forms/forms.h"
#include "options/arches.h"
#include "source/build_options.h"

enum { DEFAULT_TIME_LIMIT = 600, DEFAULT_REPEAT = 5, DEFAULT_PRINT = 8, DEFAULT_BUDGET = 60 };
/* A sanitizer reserves terabytes, which would count against any limit. */
#define DEFAULT_MEMORY_LIMIT (CLPIPE_IS_SANITIZED ? 0 : 8ULL << 30)

static void set_default(uint64_t *number, uint64_t value)
{
    if (*number == UNSET)
        *number = value;
}

static bool declare_late(clp_late_set *set, const char *declaration, const clp_list *build,
                         clp_buf *why)
{
    if (!clp_late_declare(set, clp_span_of(declaration), why))
        return false;
    const clp_late *late = &set->items[set->count - 1];
    for (size_t i = 0; i < build->count; i++)
        if (clp_late_is_set_by(late, build->items[i]))
            return clp_fail(why,
                            "%s sets that macro too; a default goes after the type, as in N:int=4",
                            build->items[i]);
    return true;
}

/* The one place where a command parses --late. */
static exit_status parse_late(code_options *o)
{
    const clp_list *declarations = &o->source.late_declarations;
    if (!declarations->count)
        return STATUS_DONE;
    clp_buf why = {0};
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < declarations->count; i++)
        if (!declare_late(&o->source.late, declarations->items[i], &o->source.build, &why))
            status = fail(STATUS_BAD_USAGE, "--late=%s: %s", declarations->items[i], why.data);
    clp_buf_free(&why);
    return status;
}

clp_form options_named_form(const code_options *o)
{
    return o->target.form ? clp_form_named(clp_span_of(o->target.form)) : CLP_NO_FORM;
}

static exit_status check_form(const code_options *o)
{
    if (!o->target.form || clp_forms_made_alone() & CLP_FORM_BIT(options_named_form(o)))
        return STATUS_DONE;
    clp_buf names = {0};
    FOR_FORMS (form, clp_forms_made_alone())
        clp_buf_printf(&names, "%s%s", names.size ? ", " : "", CLP_FORMS[form]->name);
    fail(STATUS_BAD_USAGE, "--emit=%s: here it takes one form, of %s", o->target.form, names.data);
    clp_buf_free(&names);
    return STATUS_BAD_USAGE;
}

/* Sets and checks all of `o`. */
static exit_status fill_code(command_line *line, code_options *o)
{
    command_line_fill(line, CODE_GROUPS | GROUP_FORM | GROUP_DEVICE | GROUP_FOR_DRIVER, o);
    o->flags = command_line_spell(line, CODE_GROUPS | GROUP_FORM | GROUP_FOR_DRIVER);
    set_default(&o->job.time_limit, DEFAULT_TIME_LIMIT);
    set_default(&o->job.memory_limit, DEFAULT_MEMORY_LIMIT);
    for (size_t i = 0; i < o->target.arches.count; i++) {
        exit_status status = arch_check(o->target.arches.items[i]);
        if (status)
            return status;
    }
    const char *version = o->target.spirv_version;
    if (version && !clp_has_word("1.0 1.1 1.2 1.3 1.4", version))
        return fail(STATUS_BAD_USAGE, "--spirv-version=%s: the versions are 1.0 to 1.4", version);
    exit_status status = check_form(o);
    return status ? status : parse_late(o);
}

exit_status code_options_of(command_line *line, code_options *o)
{
    *o = (code_options){0};
    return fill_code(line, o);
}

static clp_list named_tools(command_line *line)
{
    clp_list tools = {0};
    for (size_t i = 0; i < line->count; i++) {
        const option_spec *spec = line->given[i].spec;
        if (spec->kind == OPTION_FORWARDED && spec->value && clp_equal(spec->value, "PATH"))
            clp_list_add(&tools, line->given[i].value);
    }
    command_line_keep(line, tools);
    return tools;
}

static clp_list named_profiles(command_line *line)
{
    clp_list profiles = {0};
    for (size_t i = 0; i < line->count; i++)
        if (clp_equal(line->given[i].spec->name, "--profile="))
            clp_list_add_once(&profiles, line->given[i].value);
    command_line_keep(line, profiles);
    return profiles;
}

exit_status compile_options_of(command_line *line, compile_options *o)
{
    *o = (compile_options){.inputs = line->operands, .tools = named_tools(line)};
    command_line_fill(line, GROUP_OUTPUT, o);
    o->output_flags = command_line_spell(line, GROUP_OUTPUT);
    o->device_flags = command_line_spell(line, GROUP_DEVICE);
    o->variants.profiles = named_profiles(line);
    o->variants.are_given =
        o->variants.texts.count || o->variants.vary.count || o->variants.profiles.count > 1;
    return fill_code(line, &o->code);
}

static exit_status fill_launch(command_line *line, launch_options *o)
{
    o->operands = line->operands;
    command_line_fill(line, GROUP_LAUNCH, o);
    return fill_code(line, &o->code);
}

exit_status run_options_of(command_line *line, run_options *o)
{
    *o = (run_options){0};
    command_line_fill(line, GROUP_RUN, o);
    set_default(&o->repeat, DEFAULT_REPEAT);
    set_default(&o->print, DEFAULT_PRINT);
    return fill_launch(line, &o->launch);
}

exit_status tune_options_of(command_line *line, tune_options *o)
{
    *o = (tune_options){0};
    command_line_fill(line, GROUP_TUNE, o);
    set_default(&o->budget, DEFAULT_BUDGET);
    exit_status status = fill_launch(line, &o->launch);
    size_t count = line->operands.count;
    o->names_program = count && line->operands_after_dashes == count && !o->launch.global;
    return status;
}

exec_options exec_options_of(command_line *line)
{
    exec_options o = {.program = line->operands};
    command_line_fill(line, GROUP_EXEC, &o);
    return o;
}

exit_status inspect_options_of(command_line *line, inspect_options *o)
{
    *o = (inspect_options){0};
    command_line_fill(line, GROUP_INSPECT, o);
    return fill_code(line, &o->code);
}

devices_options devices_options_of(command_line *line)
{
    devices_options o = {0};
    command_line_fill(line, GROUP_DEVICES, &o);
    return o;
}

general_options general_options_of(command_line *line)
{
    general_options o = {0};
    command_line_fill(line, GROUP_GENERAL, &o);
    return o;
}

exit_status options_parse_flags(const char *name, const char *text, clp_list *flags)
{
    clp_list words = {0};
    command_line line = {0};
    code_options parsed;
    exit_status status = STATUS_DONE;
    if (!clp_split_words(text, &words))
        status = fail(STATUS_BAD_USAGE, "a quote in %s is not closed", name);
    if (!status)
        status = command_line_parse(words.items, CODE_GROUPS | GROUP_FORM, &line);
    if (!status)
        status = code_options_of(&line, &parsed);
    if (!status && line.operands.count)
        status = fail(STATUS_BAD_USAGE, "%s takes options, and '%s' is none", name,
                      line.operands.items[0]);
    if (!status)
        clp_list_extend(flags, &parsed.flags);
    command_line_free(&line);
    clp_list_free(&words);
    return status;
}

void options_write_includes(const code_options *o, clp_buf *out)
{
    for (size_t i = 0; i < o->source.includes.count; i++)
        clp_buf_printf(out, "#include \"%s\"\n", o->source.includes.items[i]);
}
