/* Runs ptxas, NVIDIA's assembler, to make a cubin or to learn what each kernel needs. ptxas reads
 * and writes only named files, so it is given the paths of its own streams. Nothing is then left on
 * a disk, however it ends. */
#include "os/child.h"
#include "os/os.h"
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"
#include "vendors/nvidia/toolkit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Adds the program and the arguments that every run has. `architecture` may be NULL. */
static void make_args(const target_options *o, const char *architecture, clp_list *args)
{
    clp_buf path = {0};
    bool is_found = clp_nvidia_find_ptxas(o->flags, &path);
    clp_list_add(args, is_found ? clp_buf_str(&path) : "ptxas");
    clp_buf_free(&path);
    if (architecture)
        clp_list_addf(args, "--gpu-name=%s", architecture);
    const char *level = clp_list_value(o->build, NVPTX_LEVEL_OPTION);
    if (level)
        clp_list_addf(args, "--opt-level=%s", level);
    clp_list_split(args, "-o " CLP_RESULT_STREAM_PATH " " CLP_STANDARD_INPUT_PATH, " ");
}

/* Tells how a ptxas that did start has ended, and explains any failure in `error`. */
static nvptx_assembly judge_ending(const clp_child *child, const char *architecture, clp_buf *error)
{
    clp_buf cause = {0};
    if (clp_child_was_stopped(child, &cause)) {
        clp_fail(error, "ptxas %s", cause.data);
        clp_buf_free(&cause);
        return NVPTX_NOT_RUN;
    }
    if (child->state == CLP_CHILD_DONE && child->code == 0 && child->result.size > 0)
        return NVPTX_ASSEMBLED;
    clp_fail(error, "ptxas failed for %s: %s%s", architecture ? architecture : "its default GPU",
             clp_buf_str(&child->output), clp_buf_str(&child->errors));
    return NVPTX_REJECTED;
}

/* Runs ptxas on `ptx`. The caller frees `child`, whose `result` is the cubin. */
static nvptx_assembly run(const clp_list *args, const char *architecture, clp_span ptx,
                          clp_child *child, clp_buf *error)
{
    clp_child_request request = {.argv = args->items,
                                 .ends_with_parent = true,
                                 .input = &ptx,
                                 .captures_output = true,
                                 .captures_errors = true,
                                 .captures_result = true};
    int failure = clp_child_run(&request, child);
    if (!failure)
        return judge_ending(child, architecture, error);
    if (failure == EFBIG)
        clp_fail(error, "the PTX passed the file size limit; raise it with ulimit -f");
    else
        clp_fail(error,
                 "cannot run %s: %s. A cubin needs ptxas, from NVIDIA's CUDA toolkit: put it on "
                 "PATH or name it with --ptxas. --emit=ptx works without it",
                 args->items[0], strerror(failure));
    return NVPTX_NOT_RUN;
}

nvptx_assembly nvptx_assemble(const target_code *code, const char *architecture, clp_span ptx,
                              clp_buf *cubin, clp_buf *error)
{
    clp_list args = {0};
    clp_child child;
    make_args(&code->options, architecture, &args);
    /* Without this flag a variable may lie at address 0, and equal NULL. The flag is passed only
     * where that matters, since it costs four bytes of local memory, which a kernel that uses all
     * 48 KiB cannot spare. */
    if (nvptx_may_test_for_null(code->module))
        clp_list_add(&args, "--reserve-null-pointer");
    nvptx_assembly result = run(&args, architecture, ptx, &child, error);
    clp_buf_add(cubin, child.result.data, child.result.size);
    clp_child_free(&child);
    clp_list_free(&args);
    return result;
}

bool nvptx_read_help(const target_options *o, clp_buf *help)
{
    clp_list args = {0};
    clp_child child;
    make_args(o, NULL, &args);
    clp_list_add(&args, "--help");
    clp_span no_input = {"", 0};
    clp_child_request request = {.argv = args.items,
                                 .ends_with_parent = true,
                                 .input = &no_input,
                                 .captures_output = true,
                                 .captures_errors = true};
    int error = clp_child_run(&request, &child);
    clp_buf_puts(help, clp_buf_str(&child.output));
    clp_child_free(&child);
    clp_list_free(&args);
    return !error;
}

/* The number that ends where the first `label` starts. It is 0 with no such label, since ptxas
 * leaves out what a kernel has none of. */
static uint64_t number_before(const char *text, const char *label)
{
    const char *digits = strstr(text, label);
    if (!digits)
        return 0;
    while (digits > text && digits[-1] >= '0' && digits[-1] <= '9')
        digits--;
    return strtoull(digits, NULL, 10);
}

/* `part` is what `ptxas --verbose` says of one kernel, from the kernel's name on:
 *     NAME' for 'sm_90'
 *     0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
 *     Used 45 registers, used 1 barriers, 256 bytes smem */
static void add_figures(target_code *code, const char *part)
{
    static const struct {
        const char *name, *label;
    } figures[] = {{"registers", " registers"},
                   {"spill store bytes", " bytes spill stores"},
                   {"spill load bytes", " bytes spill loads"},
                   {"stack bytes", " bytes stack frame"},
                   {"shared bytes", " bytes smem"}};
    enum { KERNEL, WORD_FOR, ARCHITECTURE, NUMBERS }; /* the pieces between the quotes */
    clp_list pieces = {0};
    clp_list_split(&pieces, part, "'");
    if (pieces.count > NUMBERS) {
        for (size_t i = 0; i < CLP_COUNT(figures); i++) {
            uint64_t value = number_before(pieces.items[NUMBERS], figures[i].label);
            target_add_figure(code, pieces.items[KERNEL], pieces.items[ARCHITECTURE],
                              figures[i].name, value);
        }
    }
    clp_list_free(&pieces);
}

static void read_report(target_code *code, const char *report)
{
    static const char heading[] = "Compiling entry function '";
    const char *next = strstr(report, heading);
    while (next) {
        const char *start = next + strlen(heading);
        next = strstr(start, heading);
        size_t size = next ? (size_t)(next - start) : strlen(start);
        clp_buf part = {0};
        clp_buf_add(&part, start, size);
        add_figures(code, clp_buf_str(&part));
        clp_buf_free(&part);
    }
}

void nvptx_measure(target_code *code, const char *architecture, clp_span ptx)
{
    clp_list args = {0};
    clp_buf error = {0};
    clp_child child;
    make_args(&code->options, architecture, &args);
    clp_list_add(&args, "--verbose");
    if (run(&args, architecture, ptx, &child, &error) != NVPTX_ASSEMBLED)
        clp_list_addf(&code->warnings, "has no count of registers: %s", clp_buf_str(&error));
    else
        read_report(code, clp_buf_str(&child.errors));
    clp_child_free(&child);
    clp_buf_free(&error);
    clp_list_free(&args);
}
