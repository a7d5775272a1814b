/* Runs NVIDIA's assembler, which reads and writes only files. */
#include "os/child.h"
#include "os/os.h"
#include "targets/nvptx/nvptx.h"

#include <string.h>

static bool run(const clp_list *args, const char *architecture, clp_buf *error)
{
    clp_child child;
    int code = clp_child_run(
        &(clp_child_request){.argv = args->items, .captures_output = true, .captures_errors = true},
        &child);
    bool ok = !code && child.state == CLP_CHILD_DONE && !child.code;
    if (code)
        clp_fail(error,
                 "cannot run %s: %s. A cubin needs ptxas, from NVIDIA's CUDA toolkit: put it on "
                 "PATH or name it with --ptxas. --emit=ptx works without it",
                 args->items[0], strerror(code));
    else if (!ok)
        clp_fail(error, "ptxas failed for %s: %s%s", architecture, clp_buf_str(&child.output),
                 clp_buf_str(&child.errors));
    clp_child_free(&child);
    return ok;
}

bool nvptx_assemble(const char *ptxas, const char *architecture, clp_span ptx, clp_buf *cubin,
                    clp_buf *error)
{
    enum { OUTPUT = 3, INPUT };
    clp_buf folder = {0};
    clp_list args = {0};
    int code = clp_os_temporary_folder("clpipe", &folder);
    if (code)
        return clp_fail(error, "cannot make a temporary folder: %s", strerror(code));
    clp_list_add(&args, ptxas);
    clp_list_addf(&args, "--gpu-name=%s", architecture);
    clp_list_add(&args, "-o");
    clp_list_addf(&args, "%s/k.cubin", folder.data);
    clp_list_addf(&args, "%s/k.ptx", folder.data);
    bool ok = !(code = clp_os_write(args.items[INPUT], ptx, CLP_WRITE_PRIVATE)) &&
              run(&args, architecture, error) &&
              !(code = clp_os_read(args.items[OUTPUT], CLP_MAX_FILE_SIZE, cubin));
    if (code)
        clp_fail(error, "cannot use the temporary folder %s: %s", folder.data, strerror(code));
    clp_os_remove_tree(folder.data);
    clp_list_free(&args);
    clp_buf_free(&folder);
    return ok;
}
