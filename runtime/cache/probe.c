#include "cache/probe.h"

#include "source/directives.h"
#include "source/flatten.h"

/* Whether the probe keeps this directive. Of pragmas it keeps only those on macros, since others
 * may need the code that follows them. */
static bool shapes_conditions(const clp_directive *d)
{
    return !clp_equal(d->name, "pragma") || clp_starts_with(d->rest, "push_macro") ||
           clp_starts_with(d->rest, "pop_macro");
}

/* `flat` has the headers that were found in place, so each #include in it is of one that was not.
 * Leaves the probe empty if there is none. */
static void put_directives(clp_span flat, clp_buf *probe)
{
    clp_directives all;
    bool has_include = false;
    probe->failed |= !clp_find_directives(flat, &all);
    clp_buf_puts(probe, "kernel void clpipe_probe(void) {}\n");
    for (size_t i = 0; i < all.count; i++) {
        const clp_directive *d = &all.items[i];
        if (clp_equal(d->name, "include")) {
            has_include = true;
            clp_buf_puts(probe, "#error\n");
        } else if (shapes_conditions(d)) {
            clp_buf_printf(probe, "#%s %s\n", d->name, d->rest);
        }
    }
    if (!has_include)
        clp_buf_truncate(probe, 0);
    clp_directives_free(&all);
}

bool clp_probe_write(clp_span source, const clp_list *options, clp_buf *probe, clp_buf *reason)
{
    clp_buf flat = {0};
    clp_flattening how = {.options = options, .hide_folders = true};
    bool ok = clp_flatten(&how, NULL, source, &flat, reason);
    if (ok && (how.is_open || how.is_ambiguous))
        ok = clp_fail(reason, "it is not certain which file an #include means");
    if (ok)
        put_directives(clp_buf_span(&flat), probe);
    clp_buf_free(&flat);
    return ok;
}

bool clp_probe_passes(clp_span probe, cl_program program, const cl_device_id *devices, size_t count,
                      const char *options)
{
    cl_context context;
    if (clp_cl->clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof(cl_context), &context, NULL))
        return false;
    cl_program trial =
        clp_cl->clCreateProgramWithSource(context, 1, &probe.data, &probe.size, NULL);
    if (!trial)
        return false;
    cl_int error = clp_cl->clBuildProgram(trial, (cl_uint)count, devices, options, NULL, NULL);
    clp_cl->clReleaseProgram(trial);
    return !error;
}
