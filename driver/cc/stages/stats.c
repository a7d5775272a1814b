#include "cc/stages/stats.h"

#include "optimise/stats.h"

#include <inttypes.h>

/* In the order of the counts in kernel_stats. */
static const char *const TITLES[STAT_COUNT] = {"instructions", "loops", "memory accesses",
                                               "private bytes", "local bytes"};

typedef struct {
    clp_buf name;
    kernel_stats before, after;
} counted_kernel;

/* A unit has a process of its own, so its state can be that of the process. */
static struct {
    counted_kernel *items;
    size_t count, capacity;
    bool is_complete; /* `after` has been counted too */
} kernels;

void stats_count_before(const unit *u)
{
    if (!u->options->code.job.stats)
        return;
    FOR_FUNCTIONS (function, u->code.module) {
        if (!ir_is_kernel(function))
            continue;
        clp_reserve(&kernels.items, &kernels.capacity, kernels.count + 1, sizeof *kernels.items);
        counted_kernel *kernel = &kernels.items[kernels.count];
        kernels.count++;
        clp_buf_puts(&kernel->name, ir_name(function));
        kernel->before = stats_of(function);
    }
}

void stats_count_after(const unit *u)
{
    for (size_t i = 0; i < kernels.count; i++) {
        counted_kernel *kernel = &kernels.items[i];
        LLVMValueRef function = LLVMGetNamedFunction(u->code.module, clp_buf_str(&kernel->name));
        if (function)
            kernel->after = stats_of(function);
    }
    kernels.is_complete = true;
}

static bool is_about(const target_figure *figure, const counted_kernel *kernel)
{
    return clp_equal(figure->kernel.data, clp_buf_str(&kernel->name));
}

/* A target gives a kernel's figures an architecture at a time. `previous` is NULL at first. */
static bool starts_architecture(const target_figure *figure, const target_figure *previous)
{
    return !previous || !clp_equal(figure->architecture.data, previous->architecture.data);
}

static void print_table(const target_code *code, const counted_kernel *kernel)
{
    say("%-20s %9s %9s\n", clp_buf_str(&kernel->name), "before", "after");
    for (size_t i = 0; i < STAT_COUNT; i++)
        say("  %-18s %9" PRIu64 " %9" PRIu64 "\n", TITLES[i], kernel->before.counts[i],
            kernel->after.counts[i]);
    const target_figure *previous = NULL;
    for (size_t i = 0; i < code->figure_count; i++) {
        const target_figure *figure = &code->figures[i];
        if (!is_about(figure, kernel))
            continue;
        if (starts_architecture(figure, previous))
            say("  on %s\n", figure->architecture.data);
        say("    %-26s %9" PRIu64 "\n", figure->name, figure->value);
        previous = figure;
    }
}

/* Appends a member of a JSON object. Its key is the title, with underscores for spaces. */
static void put_number(const char *title, uint64_t value, clp_buf *out)
{
    clp_buf_putc(out, '"');
    for (const char *c = title; *c; c++)
        if (*c == ' ')
            clp_buf_putc(out, '_');
        else
            clp_buf_putc(out, *c);
    clp_buf_printf(out, "\": %" PRIu64, value);
}

static void put_counts(const char *key, const kernel_stats *stats, clp_buf *out)
{
    clp_buf_printf(out, ", \"%s\": {", key);
    for (size_t i = 0; i < STAT_COUNT; i++) {
        if (i > 0)
            clp_buf_puts(out, ", ");
        put_number(TITLES[i], stats->counts[i], out);
    }
    clp_buf_putc(out, '}');
}

/* Appends a member that has an object of figures for each architecture. */
static void put_architectures(const target_code *code, const counted_kernel *kernel, clp_buf *out)
{
    clp_buf_puts(out, ", \"architectures\": {");
    const target_figure *previous = NULL;
    for (size_t i = 0; i < code->figure_count; i++) {
        const target_figure *figure = &code->figures[i];
        if (!is_about(figure, kernel))
            continue;
        if (starts_architecture(figure, previous)) {
            if (previous)
                clp_buf_puts(out, "}, ");
            seam_json_string(figure->architecture.data, ir_writer(out));
            clp_buf_puts(out, ": {");
        } else {
            clp_buf_puts(out, ", ");
        }
        put_number(figure->name, figure->value, out);
        previous = figure;
    }
    if (previous)
        clp_buf_putc(out, '}');
    clp_buf_putc(out, '}');
}

static void add_object(unit *u, const counted_kernel *kernel)
{
    clp_buf out = {0};
    clp_buf_puts(&out, "{\"name\": ");
    seam_json_string(clp_buf_str(&kernel->name), ir_writer(&out));
    clp_buf_printf(&out, ", \"target\": \"%s\", \"variant\": ", u->request.target->name);
    seam_json_string(clp_buf_str(&u->request.variant->name), ir_writer(&out));
    put_counts("before", &kernel->before, &out);
    put_counts("after", &kernel->after, &out);
    put_architectures(&u->code, kernel, &out);
    clp_buf_putc(&out, '}');
    clp_list_add(&u->result->stats, out.data);
    clp_buf_free(&out);
}

void stats_report(unit *u)
{
    if (!kernels.is_complete)
        return;
    for (size_t i = 0; i < kernels.count; i++)
        if (u->options->output.json)
            add_object(u, &kernels.items[i]);
        else
            print_table(&u->code, &kernels.items[i]);
}
