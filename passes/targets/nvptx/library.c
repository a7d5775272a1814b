/* Links bitcode libraries. */
#include "os/os.h"
#include "source/own_functions.h"
#include "targets/nvptx/nvptx.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

static bool link_file(LLVMModuleRef module, const char *path, clp_buf *error)
{
    LLVMMemoryBufferRef bytes;
    LLVMModuleRef library;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &bytes, &message)) {
        clp_fail(error, "cannot read %s: %s; clpipe needs libclc when it is built", path, message);
        LLVMDisposeMessage(message);
        return false;
    }
    if (LLVMGetBitcodeModuleInContext2(LLVMGetModuleContext(module), bytes, &library))
        return clp_fail(error, "%s is damaged, or from a newer LLVM than this clpipe's", path);
    LLVMSetTarget(library, LLVMGetTarget(module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(module));
    own_functions_release_all(library);
    /* The linker takes a function of this linkage only when something calls it. */
    FOR_FUNCTIONS (function, library)
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    return !LLVMLinkModules2(module, library) || clp_fail(error, "%s does not link", path);
}

static bool link_installed(LLVMModuleRef module, const char *name, clp_buf *error)
{
    clp_buf path = {0};
    clp_os_own_folder(&path);
    clp_buf_printf(&path, "/%s", name);
    bool ok = link_file(module, path.data, error);
    clp_buf_free(&path);
    return ok;
}

bool nvptx_link_own_library(LLVMModuleRef module, clp_buf *error)
{
    return link_installed(module, "nvptx.bc", error);
}

bool nvptx_link_libclc(LLVMModuleRef module, clp_buf *error)
{
    return link_installed(module, "libclc.bc", error);
}
