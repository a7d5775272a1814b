#include "cc/stages/answers.h"

#include "cc/stages/late.h"
#include "cc/stages/profile.h"
#include "format/macros.h"
#include "source/build_options.h"
#include "source/macro_names.h"

#include <string.h>

const char *word_in_cl_ext(const code_options *o, const char *name)
{
    const clp_list *words = &o->target.extensions;
    for (size_t i = words->count; i > 0; i--) {
        const char *word = words->items[i - 1];
        if (clp_equal(word + strspn(word, "+-"), name))
            return word;
    }
    return NULL;
}

bool is_set_by_options(const unit *u, const char *name)
{
    return late_has_macro(u, name) || clp_options_set_macro(&u->build, clp_span_of(name));
}

static bool is_identifier(clp_span text)
{
    clp_span rest = text, name;
    return clp_next_identifier(&rest, &name) && name.size == text.size;
}

/* Whether the value of a driver's macro can be given to our Clang. It must fit on one line, and
 * unless it is a string, it must have no name that starts with an underscore, since such a name is
 * something that only the driver's compiler has. */
static bool means_the_same_here(const char *value)
{
    if (strpbrk(value, "\\\r\n"))
        return false;
    if (*value == '"')
        return true;
    clp_span rest = clp_span_of(value), name;
    while (clp_next_identifier(&rest, &name))
        if (*name.data == '_')
            return false;
    return true;
}

/* Where the driver's value is unknown or unusable, the macro is defined as its own name. That makes
 * #ifdef true, and leaves a builtin of that name as it is. Only the driver's own macros are
 * redefined: those of the language keep the values of our header, which are those that SPIR has. */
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
    clp_index_add(&u->macros.answered, name);
}

/* An operator such as __has_builtin becomes a macro that pastes its argument to its name, so that
 * __has_builtin(f) expands to __has_builtin_f. A query that the driver was not asked is then like
 * any other macro of the driver's that has no answer. */
static void write_operator(unit *u, const clp_tested *answer, clp_buf *prelude)
{
    const char *name = answer->name;
    clp_buf_printf(prelude, "#undef %s\n", name);
    if (answer->is_defined)
        clp_buf_printf(prelude, "#define %s(x) %s_##x\n", name, name);
    clp_index_add(&u->macros.answered, name);
}

/* The answer to a query such as __has_builtin(f) sets the macro that write_operator leads to. */
static void write_query(unit *u, const clp_tested *answer, clp_buf *prelude)
{
    clp_span rest = clp_span_of(answer->name), operator_name, argument;
    if (!clp_next_identifier(&rest, &operator_name))
        return;
    if (!clp_next_identifier(&rest, &argument))
        return;
    clp_buf name = {0};
    clp_buf_printf(&name, "%.*s_%.*s", (int)operator_name.size, operator_name.data,
                   (int)argument.size, argument.data);
    write_macro(u, &(clp_tested){name.data, answer->is_defined, "1"}, prelude);
    clp_buf_free(&name);
}

static void write_answer(unit *u, const clp_tested *answer, clp_buf *prelude)
{
    clp_span name = clp_span_of(answer->name);
    if (clp_is_query_operator(name))
        write_operator(u, answer, prelude);
    else if (is_identifier(name))
        write_macro(u, answer, prelude);
    else
        write_query(u, answer, prelude);
}

/* Writes the answer in `text` if its macro is among `wanted`, or if that is NULL. */
static void take_answer(unit *u, const char *text, const clp_index *wanted, clp_buf *prelude)
{
    clp_buf line = {0};
    clp_buf_puts(&line, text);
    clp_tested answer = clp_tested_read(line.data);
    bool is_wanted = !wanted || clp_index_find(wanted, answer.name) != CLP_NOT_FOUND;
    if (is_wanted && !is_set_by_options(u, answer.name) &&
        !word_in_cl_ext(&u->options->code, answer.name))
        write_answer(u, &answer, prelude);
    clp_buf_free(&line);
}

/* The macros that the source, its headers or the files of -include may test. */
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

/* A saved profile has answers for each language, with a label in front, as in "CL1.2:". It also has
 * more than the program needs, and only those count that the program looks at: Clang hides an
 * extension's builtins when its macro is undefined, and drivers do not. */
static void take_saved_answers(unit *u, const clp_list *answers, const clp_index *wanted,
                               clp_buf *prelude)
{
    unsigned version = clp_language_version(unit_standard(u));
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
    bool are_from_saved_profile = clp_list_value(answers, "CL1.2:") != NULL;
    if (are_from_saved_profile) {
        clp_index wanted = names_in(u, path, source);
        take_saved_answers(u, answers, &wanted, prelude);
        clp_index_free(&wanted);
        return;
    }
    for (size_t i = 0; i < answers->count; i++)
        take_answer(u, answers->items[i], NULL, prelude);
}
