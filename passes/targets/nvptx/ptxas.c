/* Runs NVIDIA's assembler. It reads and writes only files, so it gets its streams by name, and
 * nothing is left on a disk however it ends. */
#include "os/child.h"
#include "os/os.h"
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"
#include "vendors/nvidia/toolkit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void make_args(const target_options *o, const char *architecture, clp_list *args)
{
    clp_buf path = {0};
    const char *level = clp_list_value(o->build, NVPTX_LEVEL_OPTION);
    clp_list_add(args, clp_nvidia_find_ptxas(o->flags, &path) ? clp_buf_str(&path) : "ptxas");
    clp_buf_free(&path);
    if (architecture)
        clp_list_addf(args, "--gpu-name=%s", architecture);
    if (level)
        clp_list_addf(args, "--opt-level=%s", level);
    clp_list_split(args, "-o " CLP_RESULT_STREAM_PATH " " CLP_STANDARD_INPUT_PATH, " ");
}

/* The caller frees `child`. */
static nvptx_assembly run(const clp_list *args, const char *architecture, clp_span ptx,
                          clp_child *child, clp_buf *error)
{
    clp_buf cause = {0};
    int code = clp_child_run(&(clp_child_request){.argv = args->items,
                                                  .ends_with_parent = true,
                                                  .input = &ptx,
                                                  .captures_output = true,
                                                  .captures_errors = true,
                                                  .captures_result = true},
                             child);
    nvptx_assembly result = NVPTX_NOT_RUN;
    if (code == EFBIG)
        clp_fail(error, "the PTX passed the file size limit; raise it with ulimit -f");
    else if (code)
        clp_fail(error,
                 "cannot run %s: %s. A cubin needs ptxas, from NVIDIA's CUDA toolkit: put it on "
                 "PATH or name it with --ptxas. --emit=ptx works without it",
                 args->items[0], strerror(code));
    else if (clp_child_was_stopped(child, &cause))
        clp_fail(error, "ptxas %s", cause.data);
    else
        result = child->state == CLP_CHILD_DONE && !child->code && child->result.size
                     ? NVPTX_ASSEMBLED
                     : NVPTX_REJECTED;
    if (result == NVPTX_REJECTED)
        clp_fail(error, "ptxas failed for %s: %s%s",
                 architecture ? architecture : "its default GPU", clp_buf_str(&child->output),
                 clp_buf_str(&child->errors));
    clp_buf_free(&cause);
    return result;
}

nvptx_assembly nvptx_assemble(const target_code *code, const char *architecture, clp_span ptx,
                              clp_buf *cubin, clp_buf *error)
{
    clp_list args = {0};
    clp_child child;
    make_args(&code->options, architecture, &args);
    /* Without this a variable may lie at 0, and equal NULL. It costs four bytes of local memory,
     * which a kernel that uses all 48 KiB cannot spare. */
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
    int error = clp_child_run(&(clp_child_request){.argv = args.items,
                                                   .ends_with_parent = true,
                                                   .input = &(clp_span){"", 0},
                                                   .captures_output = true,
                                                   .captures_errors = true},
                              &child);
    clp_buf_puts(help, clp_buf_str(&child.output));
    clp_child_free(&child);
    clp_list_free(&args);
    return !error;
}

/* The number before the first `label`. ptxas leaves out what a kernel has none of. */
static uint64_t number_before(const char *text, const char *label)
{
    const char *at = strstr(text, label);
    while (at && at > text && at[-1] >= '0' && at[-1] <= '9')
        at--;
    return at ? strtoull(at, NULL, 10) : 0;
}

/* `part` is one kernel's:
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
    clp_list quoted = {0};
    clp_list_split(&quoted, part, "'");
    for (size_t i = 0; quoted.count > 3 && i < CLP_COUNT(figures); i++)
        target_add_figure(code, quoted.items[0], quoted.items[2], figures[i].name,
                          number_before(quoted.items[3], figures[i].label));
    clp_list_free(&quoted);
}

static void read_report(target_code *code, const char *report)
{
    static const char start[] = "Compiling entry function '";
    for (const char *at = strstr(report, start), *next; at; at = next) {
        clp_buf part = {0};
        at += strlen(start);
        next = strstr(at, start);
        clp_buf_add(&part, at, next ? (size_t)(next - at) : strlen(at));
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
    if (run(&args, architecture, ptx, &child, &error))
        clp_list_addf(&code->warnings, "has no count of registers: %s", clp_buf_str(&error));
    else
        read_report(code, clp_buf_str(&child.errors));
    clp_child_free(&child);
    clp_buf_free(&error);
    clp_list_free(&args);
}
