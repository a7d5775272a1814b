#include "common/compiler.h"

/* Says what the compiler could not say itself, and frees the result. */
static exit_status finish(clp_compile_result *result)
{
    exit_status status = STATUS_INTERNAL;
    if (result->status <= CLP_COMPILE_INTERNAL)
        status = (exit_status)result->status;
    else if (result->status == CLP_COMPILE_NO_COMPILER)
        status = fail(STATUS_BAD_INPUT, "%s", result->error.data);
    else if (result->status != CLP_COMPILE_INTERRUPTED)
        fail(status, "%s", result->error.data);
    clp_compile_result_free(result);
    return status;
}

exit_status compiler_exec(clp_compile_request request)
{
    clp_compile_result result = clp_compile_in_place(&request);
    return finish(&result);
}

exit_status compiler_run(clp_compile_request request, clp_buf *bytes)
{
    request.shows_log = true;
    clp_compile_result result = clp_compile(&request);
    if (bytes)
        clp_buf_add(bytes, result.bytes.data, result.bytes.size);
    return finish(&result);
}

exit_status compiler_describe(const char *path, clp_buf *bundle)
{
    return compiler_run(
        (clp_compile_request){.goal = CLP_MAKE_DESCRIPTION, .inputs = CLP_LIST_OF(path)}, bundle);
}
