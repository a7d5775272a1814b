/* clpipe-cc, the compiler process. `clpipe` starts it with checked options and a resolved profile.
 */
#include "cc/observe.h"
#include "os/os.h"
#include "seam/spirv.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static exit_status set_llvm_options(const options *o)
{
    clp_list all = {0};
    clp_buf error = {0};
    if (o->inline_threshold != UNSET) {
        clp_list_addf(&all, "-inline-threshold=%" PRIu64, o->inline_threshold);
        clp_list_addf(&all, "-inlinehint-threshold=%" PRIu64, o->inline_threshold);
    }
    clp_list_extend(&all, &o->llvm);
    bool ok = !all.count ||
              seam_set_options((const char *const *)all.items, all.count, ir_writer(&error));
    if (!ok)
        fail(STATUS_BAD_USAGE, "%.*s", (int)strcspn(clp_buf_str(&error), "\n"),
             error.size ? error.data : "-mllvm: LLVM refused the option");
    clp_list_free(&all);
    clp_buf_free(&error);
    return ok ? STATUS_DONE : STATUS_BAD_USAGE;
}

/* Before any job starts, so that a wrong pipeline is reported once. */
static exit_status check_pipeline(const options *o)
{
    if (!o->passes && !o->disabled.count && !o->plugins.count && !o->print_pipeline &&
        !o->list_passes)
        return STATUS_DONE;
    clp_buf text = {0};
    pipeline_config config = pipeline_config_of(o, NULL);
    pipeline *p = pipeline_new(&config, &text);
    if (!p) {
        fail(STATUS_BAD_USAGE, "%s", clp_buf_str(&text));
        clp_buf_free(&text);
        return STATUS_BAD_USAGE;
    }
    if (o->list_passes) {
        pipeline_list(p, &text);
    } else if (o->print_pipeline) {
        pipeline_print(p, &text);
        clp_buf_putc(&text, '\n');
    }
    pipeline_free(p);
    return print_and_free(&text);
}

/* IR may be optimised in place, but only when -o asks for that. */
static exit_status check_output(const job *j)
{
    clp_file_info out, in;
    if (clp_equal(j->output, "-")) {
        bool is_binary = !j->options->preprocess && j->plan->wrap != WRAP_TEXT &&
                         !clp_equal(j->plan->ending, ".ptx");
        return is_binary && isatty(STDOUT_FILENO)
                   ? fail(STATUS_BAD_USAGE,
                          "will not write binary data to a terminal; -S gives text")
                   : STATUS_DONE;
    }
    bool in_place =
        j->options->output && clp_has_word(".bc .ll .spv .spir", clp_path_ending(j->output));
    for (size_t i = 0; !in_place && i < j->input_count; i++)
        if (clp_os_info(j->output, &out) == 0 && clp_os_info(j->inputs[i], &in) == 0 &&
            out.is_file && in.device == out.device && in.inode == out.inode)
            return fail(STATUS_BAD_USAGE,
                        "the output would replace the input %s; name another with -o",
                        j->inputs[i]);
    return STATUS_DONE;
}

static exit_status check_distinct(clp_list *outputs)
{
    clp_list_sort(outputs);
    for (size_t i = 1; i < outputs->count; i++)
        if (clp_equal(outputs->items[i - 1], outputs->items[i]))
            return fail(STATUS_BAD_USAGE, "two inputs would both be written to %s",
                        outputs->items[i]);
    return STATUS_DONE;
}

static exit_status compile(const options *o, const output_plan *plan)
{
    size_t count = o->out_dir ? o->operands.count : 1;
    job *jobs = clp_zalloc(count, sizeof *jobs);
    clp_list outputs = {0};
    clp_buf input = {0}, path = {0};
    exit_status status = clp_list_has(&o->operands, "-") ? read_input("-", &input) : STATUS_DONE;
    for (size_t i = 0; !status && i < count; i++) {
        clp_buf_truncate(&path, 0);
        output_path(o, plan, o->operands.items[i], &path);
        clp_list_add(&outputs, path.data);
        jobs[i] = (job){.options = o,
                        .plan = plan,
                        .inputs = &o->operands.items[i],
                        .input_count = o->out_dir ? 1 : o->operands.count,
                        .standard_input = clp_buf_span(&input),
                        .output = outputs.items[i]};
        status = check_output(&jobs[i]);
    }
    if (!status)
        status = check_distinct(&outputs);
    int error = !status && o->out_dir ? clp_os_make_folders(o->out_dir, false) : 0;
    if (error)
        status =
            fail(STATUS_BAD_INPUT, "cannot make the folder %s: %s", o->out_dir, strerror(error));
    if (!status)
        status = run_jobs(jobs, count);
    clp_list_free(&outputs);
    clp_buf_free(&input);
    clp_buf_free(&path);
    free(jobs);
    return status;
}

static exit_status run(const options *o)
{
    if (o->version) {
        clp_buf text = {0};
        clp_buf_printf(&text, "LLVM and Clang %s\n", seam_llvm_version());
        return print_and_free(&text);
    }
    output_plan plan;
    exit_status status = output_plan_of(o, &plan);
    if (!status)
        status = set_llvm_options(o);
    if (!status)
        status = observe_prepare(o);
    if (!status)
        status = check_pipeline(o);
    if (status || o->print_pipeline || o->list_passes)
        return status;
    if (!o->operands.count)
        return fail(STATUS_BAD_USAGE, "no input; --help shows how to use clpipe");
    if ((plan.forms & CLP_FORM_BIT(CLP_SPIRV)) && !o->preprocess && !o->describe &&
        seam_spirv_writer() == SEAM_NO_WRITER) {
        if (!plan.is_default || !(plan.forms & CLP_FORM_BIT(CLP_SPIR)))
            return fail(STATUS_BAD_USAGE,
                        "this clpipe cannot write SPIR-V: with LLVM %s that needs the SPIR-V "
                        "translator's library. -o k.bc writes SPIR",
                        seam_llvm_version());
        warn("this clpipe cannot write SPIR-V, so the bundle has none");
        plan.forms &= ~CLP_FORM_BIT(CLP_SPIRV);
    }
    if ((plan.forms & CLP_FORM_BIT(CLP_CUBIN)) && !o->arches.count)
        return fail(STATUS_BAD_USAGE,
                    "a cubin is for one kind of GPU: name it with --arch=sm_NN or --device");
    return compile(o, &plan);
}

int main(int argc, char **argv)
{
    /* LLVM allocates and frees in bursts; giving memory back only means faulting it in again. */
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TOP_PAD, 4 << 20);
    message_start();
    options o;
    exit_status status = options_parse(argv + (argc > 0), COMPILE_GROUPS, &o);
    if (!status)
        status = run(&o);
    seam_flush();
    _exit((int)status); /* LLVM's destructors would take longer than a small job */
}
