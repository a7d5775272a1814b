/* The type mapper, for the rest of the seam. */
#ifndef SEAM_RETYPE_HPP
#define SEAM_RETYPE_HPP

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Module.h>

namespace seam
{

/* Gives the type that takes the place of one, or null where only its parts may change. */
using TypeChoice = llvm::function_ref<llvm::Type *(llvm::Type *)>;

/* The module's pointers must be opaque. */
void replaceTypes(llvm::Module &module, TypeChoice choose);

} // namespace seam

#endif
