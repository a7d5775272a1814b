#include "launch/sizes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 32, MOST_MACROS = 1000 };

typedef struct {
    const char *at;
    const clp_list *flags;
    clp_buf *why;
    unsigned depth, macros;
    bool is_in_macro; /* where numbers are C's. Outside, 0x0 is two of them */
} parser;

static int64_t parse_shift(parser *p);

static int64_t refuse(parser *p, const char *why)
{
    if (!p->why->size)
        clp_buf_puts(p->why, why);
    return 0;
}

static char peek(parser *p)
{
    p->at += strspn(p->at, " \t");
    return *p->at;
}

static int64_t parse_macro(parser *p)
{
    int length = 0;
    while (clp_is_identifier_char(p->at[length]))
        length++;
    clp_buf prefix = {0};
    clp_buf_printf(&prefix, "-D%.*s=", length, p->at);
    const char *value = clp_list_value(p->flags, prefix.data);
    clp_buf_free(&prefix);
    if (!value)
        return clp_fail(
            p->why, "no -D option gives %.*s a value%s", length, p->at,
            memchr(p->at, 'x', (size_t)length) ? "; a comma must follow a macro, not an x" : "");
    parser inner = {value, p->flags, p->why, p->depth, p->macros + 1, true};
    int64_t number = parse_shift(&inner);
    p->at += length;
    p->macros = inner.macros;
    return peek(&inner) ? refuse(p, "a macro's value is no whole number") : number;
}

static int64_t parse_operand(parser *p)
{
    char first = peek(p), *end;
    if (p->why->size || p->depth > MOST_DEPTH || p->macros > MOST_MACROS)
        return refuse(p, "it is nested too deeply");
    if (isdigit((unsigned char)first)) {
        int64_t number = strtoll(p->at, &end, p->is_in_macro ? 0 : 10);
        p->at = end + (p->is_in_macro ? strspn(end, "uUlL") : 0);
        return number < INT64_MAX ? number : refuse(p, "it is too large");
    }
    if (clp_is_identifier_char(first))
        return parse_macro(p);
    if (first != '(')
        return refuse(p, "a number is missing");
    p->at++;
    int64_t number = parse_shift(p);
    if (peek(p) != ')')
        return refuse(p, "a bracket is not closed");
    p->at++;
    return number;
}

static int64_t parse_product(parser *p)
{
    int64_t value = parse_operand(p);
    for (char sign; (sign = peek(p)) && strchr("*/%", sign);) {
        p->at++;
        int64_t other = parse_operand(p);
        if (sign == '*')
            value =
                __builtin_mul_overflow(value, other, &value) ? refuse(p, "it is too large") : value;
        else if (other <= 0)
            value = refuse(p, "it divides by less than 1");
        else
            value = sign == '/' ? value / other : value % other;
    }
    return value;
}

static int64_t parse_sum(parser *p)
{
    p->depth++;
    int64_t value = parse_product(p);
    for (char sign; (sign = peek(p)) == '+' || sign == '-';) {
        p->at++;
        int64_t other = parse_product(p);
        if (sign == '+' ? __builtin_add_overflow(value, other, &value)
                        : __builtin_sub_overflow(value, other, &value))
            value = refuse(p, "it is too large");
    }
    p->depth--;
    return value;
}

static int64_t parse_shift(parser *p)
{
    int64_t value = parse_sum(p);
    for (char sign; ((sign = peek(p)) == '<' || sign == '>') && p->at[1] == sign;) {
        p->at += 2;
        int64_t bits = parse_sum(p);
        if (value < 0 || bits < 0)
            value = refuse(p, "a shift has a negative side");
        else if (bits > 62 || (sign == '<' && value > INT64_MAX >> bits))
            value = refuse(p, "it is too large");
        else
            value = sign == '<' ? value << bits : value >> bits;
    }
    return value;
}

unsigned sizes_parse(const char *text, const clp_list *flags, size_t sizes[3], clp_buf *why)
{
    parser p = {.at = text, .flags = flags, .why = why};
    unsigned count = 0;
    do {
        int64_t size = count < 3 ? parse_shift(&p) : refuse(&p, "there are more than three");
        if (size < 0 || (peek(&p) && !strchr(",x", *p.at)))
            refuse(&p, size < 0 ? "it is negative" : "it is no whole number");
        if (why->size)
            return 0;
        sizes[count++] = (size_t)size;
        p.at += strspn(p.at, ",x ");
    } while (*p.at);
    return count;
}

/* `*count` is 0 where any will do. */
static exit_status parse_option(const char *name, const char *text, const clp_list *flags,
                                size_t least, unsigned *count, size_t sizes[3])
{
    if (!text)
        return STATUS_DONE;
    clp_buf why = {0};
    sizes[1] = sizes[2] = least;
    unsigned found = sizes_parse(text, flags, sizes, &why);
    for (unsigned d = 0; d < found && !why.size; d++)
        if (sizes[d] < least)
            clp_buf_puts(&why, "one is 0");
    exit_status status = STATUS_DONE;
    if (why.size)
        status = fail(STATUS_BAD_USAGE, "%s=%s: expected one to three sizes of %zu or more, but %s",
                      name, text, least, why.data);
    else if (*count && found != *count)
        status =
            fail(STATUS_BAD_USAGE, "%s=%s: expected as many sizes as %s has, which is %u", name,
                 text, clp_equal(name, "--global") ? "the recorded launch" : "--global", *count);
    *count = found;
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
    return status ? status
                  : parse_option("--offset", o->offset, flags, 0, &r->dimensions, r->offset);
}

exit_status range_fit(clp_range *r, const clp_kernel *signature)
{
    size_t required[3];
    clp_buf ignored = {0};
    unsigned count =
        signature ? sizes_parse(signature->group_size, &(clp_list){0}, required, &ignored) : 0;
    clp_buf_free(&ignored);
    bool is_given = r->local[0] != 0;
    for (unsigned i = 0; count == 3 && i < 3; i++) {
        if (i >= r->dimensions ? required[i] != 1 : is_given && r->local[i] != required[i])
            return fail(STATUS_BAD_USAGE, "%s requires groups of %s", signature->name,
                        signature->group_size);
        r->local[i] = required[i];
    }
    return STATUS_DONE;
}

void sizes_format(const size_t *sizes, unsigned count, clp_buf *out)
{
    for (unsigned d = 0; d < count; d++)
        clp_buf_printf(out, "%s%zu", d ? "," : "", sizes[d]);
}
