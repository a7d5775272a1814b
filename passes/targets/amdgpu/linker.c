/* Runs the linker lld, since the back end writes an object file and the driver loads only shared
 * objects. lld reads its standard input and writes its standard output, so nothing goes through a
 * disk. */
#include "os/child.h"
#include "os/os.h"
#include "seam/lld.h"
#include "targets/amdgpu/amdgpu.h"
#include "vendors/amd/toolkit.h"
#include "vendors/find.h"

#include <stdlib.h>
#include <string.h>

/* An lld that is older than LLVM may refuse its objects. So that of the same version is tried
 * first: the one that a release has in clpipe-cc itself, or else by Debian's name for it. */
bool amdgpu_find_linker(const clp_list *flags, clp_buf *path, clp_buf *error)
{
    if (seam_has_lld() && clp_os_own_folder(path) == 0) {
        clp_buf_puts(path, "/clpipe-cc");
        return true;
    }
    unsigned major = clp_number_after(seam_llvm_version(), "");
    clp_list names = {0};
    clp_list_addf(&names, "ld.lld-%u", major);
    clp_list_add(&names, "ld.lld");
    bool is_found = false;
    for (size_t i = 0; !is_found && i < names.count; i++)
        is_found = clp_os_find_program(names.items[i], path) == 0;
    clp_list_free(&names);
    if (is_found)
        return true;
    const char *rocm = clp_list_value(flags, CLP_ROCM_PATH_FLAG);
    if (rocm && clp_find_file(clp_span_of(rocm), "llvm/bin/ld.lld", path))
        return true;
    return clp_fail(error, "AMD's code needs the linker ld.lld: install the package lld-%u", major);
}

bool amdgpu_link(const char *linker, clp_span object, clp_buf *out, clp_buf *error)
{
    CLP_ASSERT(error->size == 0);
    clp_list args = {0};
    clp_child child;
    clp_buf cause = {0};
    clp_list_add(&args, linker);
    clp_list_split(
        &args, "-flavor gnu -shared --no-undefined --threads=1 -o - " CLP_STANDARD_INPUT_PATH, " ");
    int code = clp_child_run(&(clp_child_request){.argv = args.items,
                                                  .ends_with_parent = true,
                                                  .input = &object,
                                                  .captures_output = true,
                                                  .captures_errors = true},
                             &child);
    const char *log = clp_buf_str(&child.errors);
    if (code)
        clp_fail(error, "cannot run %s: %s", linker, strerror(code));
    else if (clp_child_was_stopped(&child, &cause))
        clp_fail(error, "lld %s", cause.data);
    else if (child.state != CLP_CHILD_DONE || child.code || !child.output.size)
        clp_fail(error, "lld failed: %.*s", (int)strcspn(log, "\n"), log);
    else
        clp_buf_add(out, child.output.data, child.output.size);
    clp_child_free(&child);
    clp_buf_free(&cause);
    clp_list_free(&args);
    return !error->size;
}
