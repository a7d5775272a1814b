#include "cc/job/outputs.h"

#include "cc/job/depfile.h"
#include "common/guard.h"
#include "os/os.h"
#include "os/paths.h"

#include <string.h>

static bool is_same_file(const char *a, const char *b)
{
    clp_file_info first, second;
    return clp_os_info(a, &first) == 0 && clp_os_info(b, &second) == 0 &&
           first.device == second.device && first.inode == second.inode;
}

/* IR may be optimised in place, but only when -o asks for that. */
static void note_inputs(const job *j)
{
    bool writes_ir = j->options->output.path && !j->options->output.preprocess &&
                     clp_has_word(".bc .ll .spv .spir", clp_path_ending(j->output));
    for (size_t i = 0; i < j->input_count; i++) {
        bool is_stream = clp_equal(j->inputs[i], "-");
        const char *path = is_stream ? CLP_STANDARD_INPUT_PATH : j->inputs[i];
        if (writes_ir && (is_stream || !files_is_source(j->options, path, clp_span_of(""))) &&
            is_same_file(path, j->output))
            guard_allow_in_place(path);
        guard_note_read(path);
    }
}

void outputs_temp_stem(const job *j, clp_buf *stem)
{
    const char *base = clp_equal(j->output, "-") ? clp_path_base(j->inputs[0]) : j->output;
    base = clp_equal(base, "-") ? "a" : base;
    clp_buf_add(stem, base, (size_t)(clp_path_ending(base) - base));
}

/* Whether this follows the stem in such a name: ".3-optimise.ll", perhaps after ".variant0". */
static bool is_temp_ending(const char *ending)
{
    static const char digits[] = "0123456789";
    const char *number = clp_after(ending, ".variant");
    ending = number ? number + strspn(number, digits) : ending;
    return *ending == '.' && strspn(ending + 1, digits) == 1 && ending[2] == '-';
}

/* The stages that will run are not known yet, so each file with such a name counts. */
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
        guard_plan(path.data);
    }
    clp_list_free(&names);
    clp_buf_free(&stem);
    clp_buf_free(&path);
}

static void note_each(const clp_list *paths, void (*note)(const char *))
{
    for (size_t i = 0; i < paths->count; i++)
        note(paths->items[i]);
}

exit_status outputs_plan(const job *jobs, size_t count)
{
    const compile_options *o = jobs->options;
    if (clp_equal(jobs->output, "-") && !o->output.preprocess && !jobs->plan->is_text &&
        clp_os_is_terminal(CLP_STANDARD_OUTPUT))
        return fail(STATUS_BAD_USAGE, "will not write binary data to a terminal; -S gives text");
    note_each(&o->internal.was_read, guard_note_read);
    note_each(&o->tools, guard_note_read);
    note_each(&o->code.pipeline.plugins, guard_note_read);
    note_each(&o->internal.will_write, guard_plan);
    for (size_t i = 0; i < count; i++) {
        note_inputs(&jobs[i]);
        guard_plan(jobs[i].output);
        depfile_plan(&jobs[i]);
        if (o->code.job.save_temps)
            plan_temps(&jobs[i]);
    }
    return check_outputs_are_safe();
}
