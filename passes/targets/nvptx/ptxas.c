/* Runs NVIDIA's assembler. It reads and writes only files, so it gets its streams by name, and
 * nothing is left on a disk however it ends. */
#include "os/child.h"
#include "os/os.h"
#include "targets/nvptx/nvptx.h"

#include <errno.h>
#include <string.h>

nvptx_assembly nvptx_assemble(const char *ptxas, const char *architecture, clp_span ptx,
                              clp_buf *cubin, clp_buf *error)
{
    clp_list args = {0};
    clp_buf cause = {0};
    clp_child child;
    clp_list_add(&args, ptxas);
    clp_list_addf(&args, "--gpu-name=%s", architecture);
    clp_list_split(&args, "-o " CLP_RESULT_STREAM_PATH " " CLP_STANDARD_INPUT_PATH, " ");
    int code = clp_child_run(&(clp_child_request){.argv = args.items,
                                                  .ends_with_parent = true,
                                                  .input = &ptx,
                                                  .captures_output = true,
                                                  .captures_errors = true,
                                                  .captures_result = true},
                             &child);
    nvptx_assembly result = NVPTX_NOT_RUN;
    if (code == EFBIG)
        clp_fail(error, "the PTX passed the file size limit; raise it with ulimit -f");
    else if (code)
        clp_fail(error,
                 "cannot run %s: %s. A cubin needs ptxas, from NVIDIA's CUDA toolkit: put it on "
                 "PATH or name it with --ptxas. --emit=ptx works without it",
                 ptxas, strerror(code));
    else if (clp_child_was_stopped(&child, &cause))
        clp_fail(error, "ptxas %s", cause.data);
    else
        result = child.state == CLP_CHILD_DONE && !child.code && child.result.size ? NVPTX_ASSEMBLED
                                                                                   : NVPTX_REJECTED;
    if (result == NVPTX_REJECTED)
        clp_fail(error, "ptxas failed for %s: %s%s", architecture, clp_buf_str(&child.output),
                 clp_buf_str(&child.errors));
    clp_buf_add(cubin, child.result.data, child.result.size);
    clp_child_free(&child);
    clp_buf_free(&cause);
    clp_list_free(&args);
    return result;
}
