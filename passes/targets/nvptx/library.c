/* Links bitcode libraries. */
#include "ir/builtins.h"
#include "ir/metadata.h"
#include "link/link.h"
#include "os/os.h"
#include "targets/nvptx/nvptx.h"

/* Sets `path` even when the file is not there. */
static bool find_installed(const char *name, clp_buf *path)
{
    clp_os_own_folder(path);
    clp_buf_printf(path, "/%s", name);
    return !clp_os_info(path->data, &(clp_file_info){0});
}

bool nvptx_has_libclc(void)
{
    clp_buf path = {0};
    bool is_found = find_installed("libclc.bc", &path);
    clp_buf_free(&path);
    return is_found;
}

static bool link_installed(LLVMModuleRef module, const char *name, clp_buf *error)
{
    clp_buf path = {0};
    bool ok =
        find_installed(name, &path)
            ? link_library_file(module, path.data, error)
            : clp_fail(error, "%s is missing; clpipe needs libclc when it is built", path.data);
    clp_buf_free(&path);
    return ok;
}

bool nvptx_link_own_library(LLVMModuleRef module, clp_buf *error)
{
    bool ok;
    nvptx_split_maths(module);
    do /* the library's functions may call its maths on vectors */
        ok = link_installed(module, "nvptx.bc", error);
    while (ok && nvptx_split_maths(module));
    return ok;
}

static bool lacks_builtins(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
            clp_starts_with(ir_name(function), "_Z"))
            return true;
    return false;
}

/* libclc says that its loads and stores touch only memory of their own type. But halves.c moves
 * halves with those for shorts, and programs too cast their pointers for them. */
static void let_moves_alias(LLVMValueRef function)
{
    clp_span name = mangled_base_name(ir_name(function));
    if (!clp_span_starts(name, "vload") && !clp_span_starts(name, "vstore"))
        return;
    unsigned types = md_kind(LLVMGetTypeContext(LLVMTypeOf(function)), "tbaa");
    FOR_BODY (at, function)
        LLVMSetMetadata(at, types, NULL);
}

bool nvptx_link_libclc(LLVMModuleRef module, clp_buf *error)
{
    if (!lacks_builtins(module)) /* opening it takes longer than compiling a small kernel */
        return true;
    if (!link_installed(module, "libclc.bc", error))
        return false;
    FOR_FUNCTIONS (function, module)
        let_moves_alias(function);
    return true;
}
