#include "seam/linker.h"

#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

struct seam_linker : llvm::Linker {
    using Linker::Linker;
};

seam_linker *seam_linker_new(LLVMModuleRef destination)
{
    return new seam_linker(*llvm::unwrap(destination));
}

bool seam_linker_add(seam_linker *linker, LLVMModuleRef source)
{
    return !linker->linkInModule(std::unique_ptr<llvm::Module>(llvm::unwrap(source)));
}

void seam_linker_free(seam_linker *linker)
{
    delete linker;
}
