#include "cc/job/outputs.h"

#include "cc/job/depfile.h"
#include "common/clashes.h"
#include "common/whole_files.h"
#include "forms/opencl_c.h"
#include "os/os.h"
#include "os/paths.h"

#include <string.h>

/* IR may be optimised in place, as in `clpipe k.bc -o k.bc`, but only when -o asks for that. */
static bool is_optimised_in_place(const job *j, const char *input, const char *path)
{
    const compile_options *o = j->options;
    bool writes_ir = j->plan->goal != GOAL_PREPROCESS &&
                     clp_has_word(".bc .ll .spv .spir", clp_path_ending(j->output));
    /* Nothing has been read yet, so a file is judged by its name. */
    bool may_be_ir = clp_equal(input, "-") || !files_is_source(o->language, path, clp_span_of(""));
    return o->output.path && writes_ir && may_be_ir && files_are_same(path, j->output);
}

static void note_inputs(const job *j)
{
    for (size_t i = 0; i < j->input_count; i++) {
        const char *input = j->inputs[i];
        const char *path = clp_equal(input, "-") ? CLP_STANDARD_INPUT_PATH : input;
        if (is_optimised_in_place(j, input, path))
            clashes_allow_in_place(path);
        clashes_note_read(path);
    }
}

void outputs_temp_stem(const job *j, clp_buf *stem)
{
    const char *base = j->output;
    if (clp_equal(base, "-"))
        base = clp_path_base(j->inputs[0]);
    if (clp_equal(base, "-"))
        base = "a";
    clp_buf_add(stem, base, (size_t)(clp_path_ending(base) - base));
}

/* Whether this can follow the stem in a file of --save-temps, as ".3-optimise.ll" and
 * ".variant0.3-optimise.ll" can. */
static bool is_temp_ending(const char *ending)
{
    static const char digits[] = "0123456789";
    const char *number = clp_after(ending, ".variant");
    if (number)
        ending = number + strspn(number, digits);
    return *ending == '.' && strspn(ending + 1, digits) == 1 && ending[2] == '-';
}

/* Which stages will run is not known yet, so every existing file that --save-temps might replace is
 * planned. */
static void plan_temps(const job *j)
{
    clp_buf stem = {0}, path = {0};
    clp_list names = {0};
    outputs_temp_stem(j, &stem);
    clp_span folder = clp_path_folder(clp_buf_str(&stem));
    clp_buf_add(&path, folder.data, folder.size);
    clp_os_list(clp_buf_str(&path), &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *ending = clp_after(names.items[i], clp_path_base(clp_buf_str(&stem)));
        if (!ending || !is_temp_ending(ending))
            continue;
        clp_buf_truncate(&path, 0);
        clp_buf_printf(&path, "%s%s", clp_buf_str(&stem), ending);
        clashes_plan(path.data);
    }
    clp_list_free(&names);
    clp_buf_free(&stem);
    clp_buf_free(&path);
}

/* A name that clpipe has chosen for OpenCL C may be that of somebody's source. */
static void plan_output(const job *j)
{
    bool is_opencl_c = clp_equal(j->plan->ending, CLP_FORMS[CLP_OPENCL_C]->ending);
    if (is_opencl_c && !j->options->output.path)
        clashes_plan_beside(j->output, clp_opencl_c_is_written);
    else
        clashes_plan(j->output);
}

static void note_each(const clp_list *paths, void (*note)(const char *))
{
    for (size_t i = 0; i < paths->count; i++)
        note(paths->items[i]);
}

exit_status outputs_plan(const job *jobs, size_t count)
{
    const compile_options *o = jobs->options;
    if (clp_equal(jobs->output, "-") && !jobs->plan->is_text &&
        clp_os_is_terminal(CLP_STANDARD_OUTPUT))
        return fail(STATUS_BAD_USAGE, "will not write binary data to a terminal; -S gives text");
    note_each(&o->internal.was_read, clashes_note_read);
    for (size_t i = 0; i < jobs->variants->count; i++) {
        const compile_options *of_variant = &jobs->variants->items[i].options;
        note_each(&of_variant->tools, clashes_note_read);
        note_each(&of_variant->code.pipeline.plugins, clashes_note_read);
    }
    note_each(&o->internal.will_write, clashes_plan);
    for (size_t i = 0; i < count; i++) {
        note_inputs(&jobs[i]);
        plan_output(&jobs[i]);
        depfile_plan(&jobs[i]);
        if (o->code.job.save_temps)
            plan_temps(&jobs[i]);
    }
    return check_outputs_are_safe();
}
