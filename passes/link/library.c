/* Links what a module uses of a library of bitcode. */
#include "frontend/own_functions.h"
#include "link/link.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

LLVMModuleRef link_open_library(LLVMModuleRef module, const char *path, clp_buf *error)
{
    LLVMMemoryBufferRef bytes;
    LLVMModuleRef library;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &bytes, &message)) {
        clp_fail(error, "cannot read %s: %s", path, message);
        LLVMDisposeMessage(message);
        return NULL;
    }
    if (LLVMGetBitcodeModuleInContext2(LLVMGetModuleContext(module), bytes, &library)) {
        clp_fail(error, "%s is damaged, or from a newer LLVM than this clpipe's", path);
        return NULL;
    }
    LLVMSetTarget(library, LLVMGetTarget(module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(module));
    own_functions_release_all(library);
    /* The linker takes a function of this linkage only when something calls it. */
    FOR_FUNCTIONS (function, library)
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    /* libclc 22 exports a variable, and is linked more than once. */
    FOR_GLOBALS (global, library)
        if (!LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMExternalLinkage)
            LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
    return library;
}

bool link_add_library(LLVMModuleRef module, LLVMModuleRef library, const char *path, clp_buf *error)
{
    /* A library may name its values. The optimiser may be told that none has a name, and then
     * crashes on one. */
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMBool discarded_names = LLVMContextShouldDiscardValueNames(context);
    LLVMContextSetDiscardValueNames(context, true);
    bool ok = !LLVMLinkModules2(module, library);
    LLVMContextSetDiscardValueNames(context, discarded_names);
    return ok || clp_fail(error, "%s does not link", path);
}

bool link_library_file(LLVMModuleRef module, const char *path, clp_buf *error)
{
    LLVMModuleRef library = link_open_library(module, path, error);
    return library && link_add_library(module, library, path, error);
}
