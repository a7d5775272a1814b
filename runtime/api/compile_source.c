/* The functions of clpipe.h that compile. They run the command through compile/spawn.h, and give
 * its result as a clpipe_output and an OpenCL error. */
#include "compile/spawn.h"
#include "os/os.h"

#include <clpipe/clpipe.h>
#include <stdlib.h>

/* An output and the result that it points into. */
typedef struct {
    clpipe_output output;
    clp_compile_result result;
} owned_output;

static const cl_int ERRORS[] = {
    [CLP_COMPILE_DONE] = CL_SUCCESS,
    [CLP_COMPILE_BAD_INPUT] = CL_BUILD_PROGRAM_FAILURE,
    [CLP_COMPILE_BAD_FLAGS] = CL_INVALID_BUILD_OPTIONS,
    [CLP_COMPILE_INTERNAL] = CL_OUT_OF_RESOURCES,
    [CLP_COMPILE_CRASHED] = CL_OUT_OF_RESOURCES,
    [CLP_COMPILE_INTERRUPTED] = CL_OUT_OF_RESOURCES,
    [CLP_COMPILE_NO_COMPILER] = CL_COMPILER_NOT_AVAILABLE,
    [CLP_COMPILE_NO_MEMORY] = CL_OUT_OF_HOST_MEMORY,
};

/* For when there is no memory to make an output in. */
static clpipe_output no_memory = {.log = "out of memory\n"};

static cl_int compile(const char *source, bool is_path, const char *const *flags,
                      clp_compile_result *result)
{
    if (!source) {
        clp_buf_puts(&result->log, "clpipe_compile needs a source and a place for its output\n");
        return CL_INVALID_VALUE;
    }
    unsigned failed_before = clp_failed_allocations();
    clp_list words = {0};
    for (; flags && *flags; flags++)
        clp_list_add(&words, *flags);
    clp_span text = clp_span_of(source);
    clp_compile_request request = {.goal = CLP_MAKE_AS_COMMAND, .flags = &words};
    /* To the command, a path of "-" would mean the application's standard input. */
    const clp_list *inputs = CLP_LIST_OF(clp_equal(source, "-") ? "./-" : source);
    if (is_path)
        request.inputs = inputs;
    else
        request.source = &text;
    *result = clp_compile(&request);
    clp_list_free(&words);
    if (clp_failed_allocations() != failed_before) {
        clp_buf_free(&result->log);
        clp_buf_puts(&result->log, no_memory.log);
        return CL_OUT_OF_HOST_MEMORY;
    }
    return ERRORS[result->status];
}

static cl_int make_output(const char *source, bool is_path, const char *const *flags,
                          clpipe_output **output)
{
    owned_output *owned = clp_zalloc(1, sizeof *owned);
    clpipe_output *made = owned ? &owned->output : &no_memory;
    cl_int error = CL_OUT_OF_HOST_MEMORY;
    if (owned) {
        error = compile(output ? source : NULL, is_path, flags, &owned->result);
        *made = (clpipe_output){.data = error ? NULL : clp_buf_str(&owned->result.bytes),
                                .size = owned->result.bytes.size,
                                .log = clp_buf_str(&owned->result.log)};
    }
    clp_buf *last_error = clp_os_thread_buffer();
    if (last_error) {
        clp_buf_free(last_error);
        clp_buf_puts(last_error, error ? made->log : "");
    }
    if (output)
        *output = made;
    else
        clpipe_output_free(made);
    return error;
}

cl_int clpipe_compile(const char *source, const char *const *flags, clpipe_output **output)
{
    return make_output(source, false, flags, output);
}

cl_int clpipe_compile_file(const char *path, const char *const *flags, clpipe_output **output)
{
    return make_output(path, true, flags, output);
}

void clpipe_output_free(clpipe_output *output)
{
    if (!output || output == &no_memory)
        return;
    clp_compile_result_free(&((owned_output *)output)->result);
    free(output);
}
