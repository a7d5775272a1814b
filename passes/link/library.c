/* Links a library of bitcode, such as libclc or ROCm's builtins, into a module. A library has
 * thousands of functions and a program uses few. So the library is read lazily, and its symbols get
 * a linkage with which the linker takes only those that the module uses. */
#include "frontend/own_functions.h"
#include "link/link.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

/* The linker takes a linkonce_odr symbol only if something uses it, and accepts it twice. */
static void link_only_if_used(LLVMValueRef symbol)
{
    if (!LLVMIsDeclaration(symbol) && LLVMGetLinkage(symbol) == LLVMExternalLinkage)
        LLVMSetLinkage(symbol, LLVMLinkOnceODRLinkage);
}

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
    FOR_FUNCTIONS (function, library)
        link_only_if_used(function);
    /* libclc 22 exports a variable, and is linked more than once. */
    FOR_GLOBALS (global, library)
        link_only_if_used(global);
    return library;
}

bool link_add_library(LLVMModuleRef module, LLVMModuleRef library, const char *path, clp_buf *error)
{
    /* A library may name the values in its functions. The context may later be set to discard such
     * names, and the optimiser then crashes on a value that has one. So they are discarded now, as
     * the linker reads the functions. */
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMBool discarded_names = LLVMContextShouldDiscardValueNames(context);
    LLVMContextSetDiscardValueNames(context, true);
    LLVMBool failed = LLVMLinkModules2(module, library);
    LLVMContextSetDiscardValueNames(context, discarded_names);
    if (failed)
        return clp_fail(error, "%s does not link", path);
    return true;
}

bool link_library_file(LLVMModuleRef module, const char *path, clp_buf *error)
{
    LLVMModuleRef library = link_open_library(module, path, error);
    if (!library)
        return false;
    return link_add_library(module, library, path, error);
}
