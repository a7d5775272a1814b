/* Runs ocloc, Intel's offline compiler. It reads and writes only files, so it gets the paths of
 * open streams for those, and nothing is left on a disk however it ends. Its flags differ between
 * versions, and its help tells which ones it has. */
#include "format/elf.h"
#include "forms/sniff.h"
#include "os/child.h"
#include "os/os.h"
#include "os/paths.h"
#include "targets/intel/intel.h"
#include "vendors/intel/binary.h"
#include "vendors/intel/gpus.h"

#include <errno.h>
#include <string.h>

enum { MOST_LOG_BYTES = 600 };

/* Returns false if ocloc could not start or was stopped from outside. The caller frees `child`
 * either way. */
static bool run(const clp_list *args, clp_span input, clp_child *child, clp_buf *error)
{
    int code = clp_child_run(&(clp_child_request){.argv = args->items,
                                                  .ends_with_parent = true,
                                                  .input = &input,
                                                  .captures_output = true,
                                                  .captures_errors = true,
                                                  .captures_result = true},
                             child);
    if (code == EFBIG)
        return clp_fail(error, "the SPIR-V passed the file size limit; raise it with ulimit -f");
    if (code)
        return clp_fail(error,
                        "cannot run %s: %s. Code for Intel's GPUs needs ocloc, from Intel's "
                        "compute runtime (the package intel-ocloc or intel-opencl-icd): put it on "
                        "PATH or name it with --ocloc",
                        args->items[0], strerror(code));
    clp_buf cause = {0};
    bool was_stopped = clp_child_was_stopped(child, &cause);
    if (was_stopped)
        clp_fail(error, "ocloc %s", cause.data);
    clp_buf_free(&cause);
    return !was_stopped;
}

/* Whether a line of ocloc's output is always there, repeats the command, or traces the stack.
 * ocloc's -q would silence those, but also the causes of errors. */
static bool is_noise(const char *line)
{
    return clp_starts_with(line, "Compilation from IR") || clp_starts_with(line, "Command was:") ||
           strstr(line, "[0x");
}

/* Appends what ocloc printed, joined into one line. */
static void add_log(const clp_child *child, clp_buf *error)
{
    clp_list lines = {0};
    size_t start = error->size;
    clp_list_split(&lines, clp_buf_str(&child->errors), "\n");
    clp_list_split(&lines, clp_buf_str(&child->output), "\n");
    for (size_t i = 0; i < lines.count && error->size - start < MOST_LOG_BYTES; i++) {
        if (is_noise(lines.items[i]))
            continue;
        const char *separator = error->size == start ? ": " : " ";
        clp_buf_printf(error, "%s%.*s", separator, MOST_LOG_BYTES, lines.items[i]);
    }
    clp_list_free(&lines);
}

bool ocloc_open(const clp_list *flags, ocloc *tool, clp_buf *error)
{
    const char *named = clp_list_value(flags, "--ocloc=");
    clp_list args = {0};
    clp_child child;
    *tool = (ocloc){.program = named ? named : "ocloc"};
    clp_list_add(&args, tool->program);
    clp_list_split(&args, "compile --help", " ");
    bool ok = run(&args, clp_span_of(""), &child, error);
    clp_list_split(&tool->help, clp_buf_str(&child.output), " ,\r\n");
    /* Version 22.43 ends its help with a failure, so the status says nothing. */
    if (ok && !clp_list_has(&tool->help, "-spirv_input")) {
        ok = clp_fail(error,
                      "%s is no working ocloc; name one with --ocloc. Asked for its help, "
                      "it ended with code %d",
                      tool->program, child.code);
        add_log(&child, error);
    }
    clp_child_free(&child);
    clp_list_free(&args);
    return ok;
}

void ocloc_close(ocloc *tool)
{
    clp_list_free(&tool->help);
}

bool ocloc_knows(const ocloc *tool, const char *version)
{
    const clp_intel_gpu *gpu = clp_intel_find_version(version);
    if (!gpu)
        return false;
    for (size_t i = 0; i < tool->help.count; i++)
        if (clp_has_word(gpu->names, tool->help.items[i]))
            return true;
    return false;
}

/* What a binary holds. From 24.22 on, ocloc makes code in the "bindless" addressing mode for Arc
 * and later GPUs. The OpenCL driver does not run such code: it compiles the SPIR-V inside the
 * binary again, and refuses a binary that has none. */
typedef enum {
    /* Code in the "bindful" mode, as the driver's own builds are. With no SPIR-V inside, a driver
       that cannot use the code says so, and does not quietly compile. */
    CODE_ALONE,
    CODE_AND_SPIRV, /* where ocloc cannot make bindful code */
} contents;

static void make_args(const ocloc *tool, const char *version, const char *options, contents wanted,
                      clp_list *args)
{
    clp_span folder = clp_path_folder(CLP_RESULT_STREAM_PATH);
    clp_list_add(args, tool->program);
    clp_list_split(args, "compile -spirv_input -file " CLP_STANDARD_INPUT_PATH, " ");
    if (wanted == CODE_ALONE) {
        clp_list_add(args, "-exclude_ir");
        if (clp_list_has(&tool->help, "-stateful_address_mode"))
            clp_list_split(args, "-stateful_address_mode bindful", " ");
    }
    clp_list_add(args, "-device");
    clp_list_add(args, version);
    clp_list_add(args, "-options");
    clp_list_add(args, options);
    clp_list_add(args, "-out_dir");
    clp_list_add_span(args, folder);
    /* The versions of ocloc that have -o add an ending to the name that -output gives. */
    if (clp_list_has(&tool->help, "-o"))
        clp_list_add(args, "-o");
    else
        clp_list_split(args, "-output_no_suffix -output", " ");
    clp_list_add(args, clp_path_base(CLP_RESULT_STREAM_PATH));
}

static bool has_built(const clp_child *child, clp_buf *error)
{
    clp_span binary = clp_buf_span(&child->result);
    clp_buf ignored = {0};
    bool is_whole = clp_intel_is_gpu_code(binary) && clp_elf_check(binary, &ignored);
    clp_buf_free(&ignored);
    if (child->state == CLP_CHILD_DONE && !child->code && is_whole)
        return true;
    if (child->state == CLP_CHILD_SIGNALLED)
        clp_fail(error, "ocloc crashed (%s)", clp_child_signal_name(child->code));
    else if (child->code)
        clp_fail(error, "ocloc failed");
    else
        clp_fail(error, "ocloc wrote no whole binary");
    add_log(child, error);
    return false;
}

/* Whether a build of CODE_ALONE could not give bindful code. Version 24.22 has no flag for that
 * mode, and the "heapless" GPUs lack the mode itself. */
static bool needs_spirv_inside(const clp_child *child)
{
    return strstr(clp_buf_str(&child->output), "bindful addressing mode is not supported") ||
           clp_intel_is_bindless(clp_buf_span(&child->result));
}

ocloc_outcome ocloc_build(const ocloc *tool, const char *version, const char *options,
                          clp_span spirv, clp_buf *binary, clp_buf *error)
{
    clp_list args = {0};
    clp_child child;
    make_args(tool, version, options, CODE_ALONE, &args);
    bool has_run = run(&args, spirv, &child, error);
    if (has_run && needs_spirv_inside(&child)) {
        clp_child_free(&child);
        clp_list_free(&args);
        make_args(tool, version, options, CODE_AND_SPIRV, &args);
        has_run = run(&args, spirv, &child, error);
    }
    ocloc_outcome outcome = OCLOC_NOT_RUN;
    if (has_run)
        outcome = has_built(&child, error) ? OCLOC_BUILT : OCLOC_FAILED;
    if (outcome == OCLOC_BUILT)
        clp_buf_add(binary, child.result.data, child.result.size);
    clp_child_free(&child);
    clp_list_free(&args);
    return outcome;
}
