/* The parser descends through a function for each of C's levels of precedence: shift, sum, product
 * and operand. It works out the value as it goes. After an error the values mean nothing, and only
 * the first cause is kept. */
#include "launch/sizes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEPTH = 32,    /* of brackets and macros inside each other */
    MOST_MACROS = 1000, /* that are expanded in all, which stops macros that multiply */
    MOST_SHIFT = 62,    /* with which 1 still fits an int64_t */
};

static const char TOO_LARGE[] = "it is too large";

typedef struct {
    const char *at;        /* the text that is left */
    const clp_list *flags; /* with the -D options */
    clp_buf *why;          /* the first error */
    unsigned depth, macros_expanded;
    /* In a macro's value, numbers are written as in C. Outside they are decimal, since an x
     * separates sizes there: 0x10 is 0 and 10. */
    bool is_in_macro;
} parser;

static int64_t parse_shift(parser *p);

/* Notes the error, and returns a value for the parser to go on with. */
static int64_t refuse(parser *p, const char *why)
{
    if (!p->why->size)
        clp_buf_puts(p->why, why);
    return 0;
}

/* Skips blanks, and gives the next character. */
static char peek(parser *p)
{
    p->at += strspn(p->at, " \t");
    return *p->at;
}

/* Moves past `token` if the text goes on with it. */
static bool take(parser *p, const char *token)
{
    peek(p);
    const char *rest = clp_after(p->at, token);
    if (rest)
        p->at = rest;
    return rest != NULL;
}

/* The value that the last -D of that name gives, or NULL. */
static const char *value_of_macro(const clp_list *flags, clp_span name)
{
    clp_buf prefix = {0};
    clp_buf_printf(&prefix, "-D%.*s=", (int)name.size, name.data);
    const char *value = clp_list_value(flags, prefix.data);
    clp_buf_free(&prefix);
    return value;
}

static int64_t parse_macro(parser *p)
{
    clp_span name = {p->at, 0};
    while (clp_is_identifier_char(name.data[name.size]))
        name.size++;
    const char *value = value_of_macro(p->flags, name);
    if (!value) {
        clp_buf_printf(p->why, "no -D option gives %.*s a value", (int)name.size, name.data);
        if (clp_span_find(name, "x")) /* as in WxH */
            clp_buf_puts(p->why, "; a comma must follow a macro, not an x");
        return 0;
    }
    p->at += name.size;
    parser inner = *p;
    inner.at = value;
    inner.is_in_macro = true;
    inner.macros_expanded++;
    int64_t number = parse_shift(&inner);
    p->macros_expanded = inner.macros_expanded;
    if (peek(&inner))
        return refuse(p, "a macro's value is no whole number");
    return number;
}

static int64_t parse_number(parser *p)
{
    char *end;
    int64_t number = strtoll(p->at, &end, p->is_in_macro ? 0 : 10);
    p->at = end;
    if (p->is_in_macro)
        p->at += strspn(p->at, "uUlL");
    if (number == INT64_MAX) /* which is also what strtoll gives for any larger number */
        return refuse(p, TOO_LARGE);
    return number;
}

static int64_t parse_operand(parser *p)
{
    if (p->why->size)
        return 0;
    if (p->depth > MOST_DEPTH || p->macros_expanded > MOST_MACROS)
        return refuse(p, "it is nested too deeply");
    char first = peek(p);
    if (isdigit((unsigned char)first))
        return parse_number(p);
    if (clp_is_identifier_char(first))
        return parse_macro(p);
    if (!take(p, "("))
        return refuse(p, "a number is missing");
    int64_t number = parse_shift(p);
    if (!take(p, ")"))
        return refuse(p, "a bracket is not closed");
    return number;
}

/* Applies one of + - * / %. */
static int64_t calculate(parser *p, int64_t left, char sign, int64_t right)
{
    int64_t result;
    bool overflows = false;
    if (sign == '+')
        overflows = __builtin_add_overflow(left, right, &result);
    else if (sign == '-')
        overflows = __builtin_sub_overflow(left, right, &result);
    else if (sign == '*')
        overflows = __builtin_mul_overflow(left, right, &result);
    else if (right < 1)
        return refuse(p, "it divides by less than 1");
    else
        result = sign == '/' ? left / right : left % right;
    if (overflows)
        return refuse(p, TOO_LARGE);
    return result;
}

/* Moves past the next character and returns it, if it is one of `signs`. Otherwise returns 0. */
static char take_sign(parser *p, const char *signs)
{
    char sign = peek(p);
    if (!sign || !strchr(signs, sign))
        return 0;
    p->at++;
    return sign;
}

static int64_t parse_product(parser *p)
{
    int64_t value = parse_operand(p);
    for (char sign = take_sign(p, "*/%"); sign; sign = take_sign(p, "*/%"))
        value = calculate(p, value, sign, parse_operand(p));
    return value;
}

static int64_t parse_sum(parser *p)
{
    p->depth++;
    int64_t value = parse_product(p);
    for (char sign = take_sign(p, "+-"); sign; sign = take_sign(p, "+-"))
        value = calculate(p, value, sign, parse_product(p));
    p->depth--;
    return value;
}

static int64_t shift(parser *p, int64_t value, bool is_left, int64_t bits)
{
    if (value < 0 || bits < 0)
        return refuse(p, "a shift has a negative side");
    if (bits > MOST_SHIFT || (is_left && value > (INT64_MAX >> bits)))
        return refuse(p, TOO_LARGE);
    return is_left ? value << bits : value >> bits;
}

static int64_t parse_shift(parser *p)
{
    int64_t value = parse_sum(p);
    for (;;) {
        if (take(p, "<<"))
            value = shift(p, value, true, parse_sum(p));
        else if (take(p, ">>"))
            value = shift(p, value, false, parse_sum(p));
        else
            return value;
    }
}

/* Parses one size, which must reach to a separator or to the end. */
static size_t parse_size(parser *p)
{
    int64_t size = parse_shift(p);
    char next = peek(p);
    if (size < 0)
        refuse(p, "it is negative");
    else if (next && next != ',' && next != 'x')
        refuse(p, "it is no whole number");
    return (size_t)size;
}

unsigned sizes_parse(const char *text, const clp_list *flags, size_t sizes[3], clp_buf *why)
{
    parser p = {.at = text, .flags = flags, .why = why};
    for (unsigned i = 0; i < 3; i++) {
        size_t size = parse_size(&p);
        if (why->size)
            return 0;
        sizes[i] = size;
        p.at += strspn(p.at, ",x ");
        if (!*p.at)
            return i + 1;
    }
    refuse(&p, "there are more than three");
    return 0;
}

/* Parses the option `name`, unless its `text` is NULL. Each size must be at least `least`, which is
 * also the value of those that are left out. There must be `*dimensions` of them, or if that is 0,
 * the option sets it. */
static exit_status parse_option(const char *name, const char *text, const clp_list *flags,
                                size_t least, unsigned *dimensions, size_t sizes[3])
{
    if (!text)
        return STATUS_DONE;
    clp_buf why = {0};
    sizes[1] = least;
    sizes[2] = least;
    unsigned found = sizes_parse(text, flags, sizes, &why);
    for (unsigned d = 0; d < found && !why.size; d++)
        if (sizes[d] < least)
            clp_buf_puts(&why, "one is 0");
    exit_status status = STATUS_DONE;
    if (why.size) {
        status = fail(STATUS_BAD_USAGE, "%s=%s: expected one to three sizes of %zu or more, but %s",
                      name, text, least, why.data);
    } else if (*dimensions && found != *dimensions) {
        const char *model = clp_equal(name, "--global") ? "the recorded launch" : "--global";
        status = fail(STATUS_BAD_USAGE, "%s=%s: expected as many sizes as %s has, which is %u",
                      name, text, model, *dimensions);
    }
    *dimensions = found;
    clp_buf_free(&why);
    return status;
}

exit_status range_parse(const launch_options *o, const clp_list *flags, clp_range *r)
{
    if (!o->global && !r->dimensions)
        return fail(STATUS_BAD_USAGE,
                    "--global=N[,N,N] is missing: it says how many work-items to run");
    exit_status status = parse_option("--global", o->global, flags, 1, &r->dimensions, r->global);
    if (!status)
        status = parse_option("--local", o->local, flags, 1, &r->dimensions, r->local);
    if (!status)
        status = parse_option("--offset", o->offset, flags, 0, &r->dimensions, r->offset);
    return status;
}

/* Whether the kernel has a reqd_work_group_size. */
static bool find_required_size(const clp_kernel *signature, size_t required[3])
{
    clp_buf ignored = {0};
    unsigned count = sizes_parse(signature->group_size, &(clp_list){0}, required, &ignored);
    clp_buf_free(&ignored);
    return count == 3;
}

exit_status range_fit(clp_range *r, const clp_kernel *signature)
{
    size_t required[3];
    if (!signature || !find_required_size(signature, required))
        return STATUS_DONE;
    bool is_given = r->local[0] != 0;
    for (unsigned d = 0; d < 3; d++) {
        bool fits;
        if (d < r->dimensions)
            fits = !is_given || r->local[d] == required[d];
        else
            fits = required[d] == 1;
        if (!fits)
            return fail(STATUS_BAD_USAGE, "%s requires groups of %s", signature->name,
                        signature->group_size);
        r->local[d] = required[d];
    }
    return STATUS_DONE;
}

static exit_status refuse_division(const clp_range *whole, const clp_kernel *signature,
                                   const char *why)
{
    clp_buf sizes = {0};
    range_format(whole, &sizes);
    fail(STATUS_BAD_USAGE, "%s is coarsened by %s, which does not go with %s: %s", signature->name,
         signature->coarsening, sizes.data, why);
    clp_buf_free(&sizes);
    return STATUS_BAD_USAGE;
}

exit_status range_of_build(clp_range *r, const size_t group[3], const clp_kernel *signature)
{
    clp_launch_change change = clp_launch_change_for(signature, group);
    if (!clp_launch_change_divides(&change, r))
        return refuse_division(r, signature, "each global size must be a multiple of its factor");
    clp_range changed = *r;
    clp_launch_change_apply(&change, &changed);
    if (clp_divides_launch(&change) && !clp_range_divides(&changed, changed.local)) {
        /* A group size that was asked for is kept, since a tuned copy is launched with it. */
        if (group[0] || clp_kernel_may_tell_group(signature))
            return refuse_division(r, signature,
                                   "its group size must stay, so each global size must be a "
                                   "multiple of its factor times the group's size");
        clp_range_shrink_group(&changed);
    }
    *r = changed;
    return STATUS_DONE;
}

void range_format(const clp_range *r, clp_buf *out)
{
    clp_buf_puts(out, "--global=");
    sizes_format(r->global, r->dimensions, out);
    if (r->local[0]) {
        clp_buf_puts(out, " --local=");
        sizes_format(r->local, r->dimensions, out);
    }
}

void sizes_format(const size_t *sizes, unsigned count, clp_buf *out)
{
    for (unsigned d = 0; d < count; d++)
        clp_buf_printf(out, "%s%zu", d > 0 ? "," : "", sizes[d]);
}
