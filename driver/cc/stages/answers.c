#include "cc/stages/answers.h"

#include "cc/stages/profile.h"
#include "format/macros.h"
#include "source/build_options.h"
#include "source/macro_names.h"

#include <string.h>

const char *word_in_cl_ext(const compile_options *o, const char *name)
{
    for (size_t i = o->code.target.extensions.count; i-- > 0;) {
        const char *word = o->code.target.extensions.items[i];
        if (clp_equal(word + strspn(word, "+-"), name))
            return word;
    }
    return NULL;
}

bool is_set_by_options(const unit *u, const char *name)
{
    const clp_late_set *late = &u->options->code.source.late;
    for (size_t i = 0; i < late->count; i++)
        if (clp_span_is(late->items[i].name, name))
            return true;
    return clp_options_set_macro(&u->build, clp_span_of(name));
}

static bool is_identifier(clp_span text)
{
    clp_span rest = text, name;
    return clp_next_identifier(&rest, &name) && name.size == text.size;
}

/* A name that starts with an underscore is something that only the driver's compiler has. */
static bool means_the_same_here(const char *value)
{
    clp_span rest = clp_span_of(value), name;
    while (*value != '"' && clp_next_identifier(&rest, &name))
        if (*name.data == '_')
            return false;
    return !strpbrk(value, "\\\r\n");
}

/* A macro that stands for itself is defined, and leaves a builtin of its name as it is. The macros
 * of the language keep the values of our header, which are those that SPIR has. */
static void write_macro(unit *u, const clp_tested *answer, clp_buf *prelude)
{
    const char *name = answer->name;
    bool has_value =
        answer->value && !clp_equal(answer->value, name) && means_the_same_here(answer->value);
    if (!answer->is_defined || (has_value && clp_is_drivers_name(clp_span_of(name))))
        clp_buf_printf(prelude, "#undef %s\n", name);
    if (answer->is_defined)
        clp_buf_printf(prelude, "#ifndef %s\n#define %s %s\n#endif\n", name, name,
                       has_value ? answer->value : name);
    clp_index_add(&u->answered, name);
}

/* An operator such as __has_builtin becomes a macro that pastes its argument to its name. So a
 * query that was not asked is a macro of the driver's with no answer. */
static void write_operator(unit *u, const clp_tested *answer, clp_buf *prelude)
{
    const char *name = answer->name;
    clp_buf_printf(prelude, "#undef %s\n", name);
    if (answer->is_defined)
        clp_buf_printf(prelude, "#define %s(x) %s_##x\n", name, name);
    clp_index_add(&u->answered, name);
}

static void write_query(unit *u, clp_span operator_name, clp_span argument, bool holds,
                        clp_buf *prelude)
{
    clp_buf name = {0};
    clp_buf_printf(&name, "%.*s_%.*s", (int)operator_name.size, operator_name.data,
                   (int)argument.size, argument.data);
    write_macro(u, &(clp_tested){name.data, holds, "1"}, prelude);
    clp_buf_free(&name);
}

static void take_answer(unit *u, const char *text, const clp_index *wanted, clp_buf *prelude)
{
    clp_buf line = {0};
    clp_buf_puts(&line, text);
    clp_tested answer = clp_tested_read(line.data);
    clp_span rest = clp_span_of(answer.name), name, argument;
    bool is_wanted = (!wanted || clp_index_find(wanted, answer.name) != CLP_NOT_FOUND) &&
                     !is_set_by_options(u, answer.name) && !word_in_cl_ext(u->options, answer.name);
    if (is_wanted && clp_is_query_operator(rest))
        write_operator(u, &answer, prelude);
    else if (is_wanted && is_identifier(rest))
        write_macro(u, &answer, prelude);
    else if (is_wanted && clp_next_identifier(&rest, &name) &&
             clp_next_identifier(&rest, &argument))
        write_query(u, name, argument, answer.is_defined, prelude);
    clp_buf_free(&line);
}

static clp_index names_in(const unit *u, const char *path, clp_span source)
{
    clp_index names = {0};
    clp_buf forced = {0};
    options_write_includes(&u->options->code, &forced);
    clp_find_tested_names(NULL, clp_buf_span(&forced), &u->build, &names);
    clp_find_tested_names(path, source, &u->build, &names);
    clp_buf_free(&forced);
    return names;
}

/* A saved profile has answers for each language, which start as in "CL1.2:". Only those count that
 * the program looks at: Clang hides an extension's builtins without its macro, and drivers do not.
 */
static void take_saved_answers(unit *u, const clp_index *wanted, clp_buf *prelude)
{
    const clp_list *answers = &u->options->code.target.driver_macros;
    unsigned version = profile_version(clp_list_value(&u->build, "-cl-std="));
    clp_buf label = {0};
    clp_buf_printf(&label, "CL%u.%u:", version / 100, version / 10 % 10);
    for (size_t i = 0; i < answers->count; i++) {
        const char *answer = clp_after(answers->items[i], label.data);
        if (answer && *answer)
            take_answer(u, answer, wanted, prelude);
    }
    clp_buf_free(&label);
}

void answers_write_prelude(unit *u, const char *path, clp_span source, clp_buf *prelude)
{
    const clp_list *answers = &u->options->code.target.driver_macros;
    if (clp_list_value(answers, "CL1.2:")) {
        clp_index wanted = names_in(u, path, source);
        take_saved_answers(u, &wanted, prelude);
        clp_index_free(&wanted);
        return;
    }
    for (size_t i = 0; i < answers->count; i++)
        take_answer(u, answers->items[i], NULL, prelude);
}
