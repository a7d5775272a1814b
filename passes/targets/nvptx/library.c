/* Links builtins from the two bitcode libraries that lie beside clpipe-cc. nvptx.bc is the device
 * library, which the build compiles from device/. libclc.bc is a copy of LLVM's libclc, and has the
 * builtins that the device library leaves out. */
#include "ir/builtins.h"
#include "ir/metadata.h"
#include "link/link.h"
#include "os/os.h"
#include "targets/nvptx/bodies.h"

/* Whether the library is installed. `path` gets its place even when it is not. */
static bool find_installed(const char *name, clp_buf *path)
{
    clp_os_own_folder(path);
    clp_buf_printf(path, "/%s", name);
    clp_file_info info;
    return clp_os_info(path->data, &info) == 0;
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
    bool ok = false;
    if (find_installed(name, &path))
        ok = link_library_file(module, path.data, error);
    else
        clp_fail(error, "%s is missing; clpipe needs libclc when it is built", path.data);
    clp_buf_free(&path);
    return ok;
}

bool nvptx_link_own_library(LLVMModuleRef module, clp_buf *error)
{
    nvptx_split_maths(module);
    /* A linked function may itself call maths on vectors, whose scalar forms need another link. */
    for (;;) {
        if (!link_installed(module, "nvptx.bc", error))
            return false;
        if (!nvptx_split_maths(module))
            return true;
    }
}

/* Whether the module calls a function that has a mangled name and no body. */
static bool lacks_builtins(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
            clp_starts_with(ir_name(function), "_Z"))
            return true;
    return false;
}

/* libclc's vload and vstore have TBAA metadata, which says that they touch only memory of their own
 * type. This removes it, since halves.c moves halves with the functions for ushort, and programs
 * too cast their pointers for these calls. */
static void let_moves_alias(LLVMValueRef function)
{
    clp_span name = mangled_base_name(ir_name(function));
    if (!clp_span_starts(name, "vload") && !clp_span_starts(name, "vstore"))
        return;
    unsigned tbaa = md_kind(LLVMGetTypeContext(LLVMTypeOf(function)), "tbaa");
    FOR_BODY (at, function)
        LLVMSetMetadata(at, tbaa, NULL);
}

bool nvptx_link_libclc(LLVMModuleRef module, clp_buf *error)
{
    if (!lacks_builtins(module)) /* opening libclc takes longer than compiling a small kernel */
        return true;
    if (!link_installed(module, "libclc.bc", error))
        return false;
    FOR_FUNCTIONS (function, module)
        let_moves_alias(function);
    return true;
}
