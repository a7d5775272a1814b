#include "cc/stages/stats.h"

#include "optimise/stats.h"

#include <inttypes.h>
#include <string.h>

static const char *const TITLES[STAT_COUNT] = {"instructions", "loops", "memory accesses",
                                               "private bytes", "local bytes"};

/* A unit has a process of its own, so its state can be that of the process. */
static struct {
    clp_list names;
    struct {
        kernel_stats before, after;
    } * counts;
    size_t capacity;
    bool is_complete;
} kernels;

void stats_count_before(const unit *u)
{
    FOR_FUNCTIONS (function, u->code.module)
        if (u->options->code.job.stats && ir_is_kernel(function)) {
            size_t k = kernels.names.count;
            clp_reserve(&kernels.counts, &kernels.capacity, k + 1, sizeof *kernels.counts);
            kernels.counts[k].before = stats_of(function);
            clp_list_add(&kernels.names, ir_name(function));
        }
}

void stats_count_after(const unit *u)
{
    for (size_t k = 0; k < kernels.names.count; k++) {
        LLVMValueRef kernel = LLVMGetNamedFunction(u->code.module, kernels.names.items[k]);
        kernels.counts[k].after = kernel ? stats_of(kernel) : (kernel_stats){0};
    }
    kernels.is_complete = true;
}

/* The next figure of kernel `k` after `last`, which is NULL at first. */
static const target_figure *next_figure(const unit *u, size_t k, const target_figure *last)
{
    for (size_t i = last ? (size_t)(last - u->code.figures) + 1 : 0; i < u->code.figure_count; i++)
        if (clp_equal(u->code.figures[i].kernel.data, kernels.names.items[k]))
            return &u->code.figures[i];
    return NULL;
}

static bool starts_architecture(const target_figure *figure, const target_figure *last)
{
    return !last || !clp_equal(figure->architecture.data, last->architecture.data);
}

static void print_table(const unit *u, size_t k)
{
    say("%-20s %9s %9s\n", kernels.names.items[k], "before", "after");
    for (size_t i = 0; i < STAT_COUNT; i++)
        say("  %-18s %9" PRIu64 " %9" PRIu64 "\n", TITLES[i], kernels.counts[k].before.counts[i],
            kernels.counts[k].after.counts[i]);
    for (const target_figure *last = NULL, *f; (f = next_figure(u, k, last)); last = f) {
        if (starts_architecture(f, last))
            say("  on %s\n", f->architecture.data);
        say("    %-26s %9" PRIu64 "\n", f->name, f->value);
    }
}

/* Its key is the title with underscores. */
static void put_number(bool is_first, const char *title, uint64_t value, clp_buf *out)
{
    clp_buf_puts(out, is_first ? "\"" : ", \"");
    for (; *title; title++)
        clp_buf_add(out, *title == ' ' ? "_" : title, 1);
    clp_buf_printf(out, "\": %" PRIu64, value);
}

static void put_counts(const char *key, const kernel_stats *stats, clp_buf *out)
{
    clp_buf_printf(out, ", \"%s\": {", key);
    for (size_t i = 0; i < STAT_COUNT; i++)
        put_number(!i, TITLES[i], stats->counts[i], out);
    clp_buf_putc(out, '}');
}

static void put_object(const unit *u, size_t k, clp_buf *out)
{
    const clp_list *variants = &u->options->code.source.variants;
    const target_figure *last = NULL;
    clp_buf_puts(out, "{\"name\": ");
    seam_json_string(kernels.names.items[k], ir_writer(out));
    clp_buf_printf(out, ", \"target\": \"%s\", \"variant\": ", u->request.target->name);
    seam_json_string(variants->count ? variants->items[u->request.variant] : "", ir_writer(out));
    put_counts("before", &kernels.counts[k].before, out);
    put_counts("after", &kernels.counts[k].after, out);
    clp_buf_puts(out, ", \"architectures\": {");
    for (const target_figure *f; (f = next_figure(u, k, last)); last = f) {
        if (starts_architecture(f, last)) {
            clp_buf_puts(out, last ? "}, " : "");
            seam_json_string(f->architecture.data, ir_writer(out));
            clp_buf_puts(out, ": {");
        }
        put_number(starts_architecture(f, last), f->name, f->value, out);
    }
    clp_buf_puts(out, last ? "}}}" : "}}");
}

void stats_report(unit *u)
{
    for (size_t k = 0; kernels.is_complete && k < kernels.names.count; k++) {
        clp_buf object = {0};
        if (u->options->output.json) {
            put_object(u, k, &object);
            clp_list_add(&u->result->stats, clp_buf_str(&object));
        } else {
            print_table(u, k);
        }
        clp_buf_free(&object);
    }
    clp_list_free(&kernels.names);
}
