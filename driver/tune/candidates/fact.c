#include "tune/candidates/fact.h"

#include "launch/sizes.h"

#include <stdlib.h>
#include <string.h>

/* An argument with no name goes by its place, in a spelling that no name in OpenCL C can have. */
static void put_argument_name(const clp_kernel *kernel, size_t argument, clp_buf *out)
{
    CLP_ASSERT(argument < kernel->argument_count);
    const char *name = kernel->arguments[argument].name;
    if (*name)
        clp_buf_puts(out, name);
    else
        clp_buf_printf(out, "argument-%zu", argument + 1);
}

/* Appends the argument's name, `between`, and its value. */
static void put_value(const fact *f, const char *between, clp_buf *out)
{
    put_argument_name(f->kernel, f->argument, out);
    clp_buf_puts(out, between);
    bool is_spelled = clp_value_format(f->type, f->value.data, out);
    CLP_ASSERT(is_spelled); /* only a NaN is not, and that never becomes a fact */
}

static void put_sizes(const char *start, const fact *f, clp_buf *out)
{
    clp_buf_puts(out, start);
    sizes_format(f->sizes, f->dimensions, out);
}

void fact_add_flag(const fact *f, bool names_kernel, clp_list *flags)
{
    clp_buf flag = {0};
    clp_buf_puts(&flag, "--assume=");
    if (names_kernel)
        clp_buf_printf(&flag, "%s:", f->kernel->name);
    switch (f->kind) {
    case FACT_DISTINCT:
        clp_buf_puts(&flag, "noalias");
        break;
    case FACT_VALUE:
        put_value(f, "=", &flag);
        break;
    case FACT_ALIGNED:
        clp_buf_printf(&flag, "aligned=%d", FACT_ALIGNMENT);
        break;
    case FACT_GLOBAL_SIZE:
        put_sizes("global=", f, &flag);
        break;
    case FACT_OFFSET:
        put_sizes("global-offset=", f, &flag);
        break;
    case FACT_GROUP_SIZE:
        put_sizes("local=", f, &flag);
        break;
    }
    clp_list_add(flags, flag.data);
    clp_buf_free(&flag);
}

static void guard_value(const fact *f, clp_launch *wanted)
{
    CLP_ASSERT(f->argument < wanted->count);
    clp_launch_argument *argument = &wanted->arguments[f->argument];
    CLP_ASSERT(!argument->shape.is_steady);
    argument->shape.is_steady = true;
    argument->shape.size = f->value.size;
    clp_buf_add(&argument->value, f->value.data, f->value.size);
}

static void guard_sizes(const fact *f, unsigned steady_bit, size_t sizes[3], clp_launch *wanted)
{
    CLP_ASSERT(f->dimensions == wanted->range.dimensions);
    memcpy(sizes, f->sizes, f->dimensions * sizeof *sizes);
    wanted->steady |= steady_bit;
}

void fact_guard(const fact *f, clp_guard *guard)
{
    switch (f->kind) {
    case FACT_DISTINCT:
        guard->needs_distinct = true;
        break;
    case FACT_VALUE:
        guard_value(f, &guard->launch);
        break;
    case FACT_ALIGNED:
        guard->alignment = FACT_ALIGNMENT;
        break;
    case FACT_GLOBAL_SIZE:
        guard_sizes(f, CLP_STEADY_GLOBAL, guard->launch.range.global, &guard->launch);
        break;
    case FACT_OFFSET:
        guard_sizes(f, CLP_STEADY_OFFSET, guard->launch.range.offset, &guard->launch);
        break;
    case FACT_GROUP_SIZE:
        /* The guard looks at the application's size, even where the copy runs with another. */
        guard->launch.steady |= CLP_STEADY_LOCAL;
        break;
    }
}

bool argument_gains_restrict(const clp_kernel *kernel, size_t argument)
{
    return clp_kernel_has_effect(kernel, CLP_MAY_RESTRICT, argument) &&
           !clp_has_word(kernel->arguments[argument].qualifiers, "restrict");
}

static void list_restrictable(const clp_kernel *kernel, clp_list *names)
{
    for (size_t i = 0; i < kernel->argument_count; i++) {
        if (!argument_gains_restrict(kernel, i))
            continue;
        clp_buf name = {0};
        put_argument_name(kernel, i, &name);
        clp_list_add(names, name.data);
        clp_buf_free(&name);
    }
}

void fact_advise(const fact *f, author_advice *advice)
{
    clp_buf text = {0};
    switch (f->kind) {
    case FACT_DISTINCT:
        list_restrictable(f->kernel, &advice->restricted);
        break;
    case FACT_VALUE:
        put_value(f, " = ", &text);
        clp_list_add(&advice->constants, text.data);
        break;
    case FACT_ALIGNED:
    case FACT_GLOBAL_SIZE:
    case FACT_OFFSET:
        fact_add_flag(f, false, &advice->flags);
        break;
    case FACT_GROUP_SIZE:
        sizes_format(f->sizes, f->dimensions, &text);
        clp_list_addf(&advice->attributes, "__attribute__((reqd_work_group_size(%s)))", text.data);
        break;
    }
    clp_buf_free(&text);
}

bool fact_is_same(const fact *a, const fact *b)
{
    return a->kind == b->kind && a->argument == b->argument && clp_span_equal(a->value, b->value) &&
           memcmp(a->sizes, b->sizes, sizeof a->sizes) == 0;
}

void fact_list_add(fact_list *list, fact f)
{
    clp_reserve(&list->items, &list->capacity, list->count + 1, sizeof f);
    list->items[list->count++] = f;
}

void fact_list_extend(fact_list *list, const fact_list *more)
{
    for (size_t i = 0; i < more->count; i++)
        fact_list_add(list, more->items[i]);
}

void fact_list_free(fact_list *list)
{
    free(list->items);
    *list = (fact_list){0};
}

void author_advice_free(author_advice *advice)
{
    clp_list_free(&advice->restricted);
    clp_list_free(&advice->constants);
    clp_list_free(&advice->attributes);
    clp_list_free(&advice->flags);
}
