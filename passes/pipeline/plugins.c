#include "pipeline/plugins.h"

#include "base/strings.h"
#include "ir/ir.h"
#include "os/os.h"
#include "seam/passes.h"

#include <stdlib.h>

/* Where a plugin's file may have its LLVM's major version: in the name of the library that it
 * links, and in the paths of headers, which assertions and debug data hold. */
static const struct {
    const char *before, *after;
} SIGNS[] = {{"libLLVM-", ".so"}, {"libLLVM.so.", "."}, {"llvm-", "/include/llvm/"}};

/* The first number in `bytes` that stands between `before` and `after`, or 0 if there is none. A
 * NUL must follow the bytes. */
static unsigned number_between(clp_span bytes, const char *before, const char *after)
{
    const char *end = bytes.data + bytes.size;
    const char *at = clp_span_find(bytes, before);
    while (at) {
        char *rest;
        unsigned number = (unsigned)strtoul(clp_after(at, before), &rest, 10);
        if (number && clp_starts_with(rest, after))
            return number;
        at = clp_span_find((clp_span){rest, (size_t)(end - rest)}, before);
    }
    return 0;
}

/* The major version of the LLVM that a plugin was built for, or 0 if its file does not show that.
 */
static unsigned llvm_of(const char *path)
{
    clp_buf file = {0};
    unsigned version = 0;
    clp_os_read_regular(path, CLP_MAX_FILE_SIZE, &file, &(clp_file_info){0});
    for (size_t i = 0; !version && i < CLP_COUNT(SIGNS); i++)
        version = number_between(clp_buf_span(&file), SIGNS[i].before, SIGNS[i].after);
    clp_buf_free(&file);
    return version;
}

static bool load(const char *path, clp_buf *error)
{
    unsigned version = llvm_of(path);
    if (version && !seam_is_llvm_among(version, version))
        return clp_fail(error, "the plugin %s was built for LLVM %u", path, version);
    return seam_pipeline_load_plugin(NULL, path, ir_writer(error));
}

bool plugins_load(const clp_list *paths, clp_buf *error)
{
    for (size_t i = 0; i < paths->count; i++)
        if (!load(paths->items[i], error)) {
            bool exists = clp_os_info(paths->items[i], &(clp_file_info){0}) == 0;
            if (exists)
                plugins_advise(error);
            return false;
        }
    return true;
}

void plugins_advise(clp_buf *error)
{
    unsigned own = clp_number_after(seam_llvm_version(), "");
    if (error->size && error->data[error->size - 1] == '.')
        clp_buf_truncate(error, error->size - 1);
    clp_buf_printf(error,
                   ". clpipe has LLVM %u, and a plugin that was built for another LLVM does not "
                   "work; build it with the flags of llvm-config-%u",
                   own, own);
}
