/* Replaces types throughout a module, for the seam's files that need more than retype.h offers. */
#ifndef SEAM_RETYPE_HPP
#define SEAM_RETYPE_HPP

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Module.h>

namespace seam
{

/* Gives the type that takes the place of its argument. Null keeps the argument's shape, and has the
 * same question asked of its parts. */
using TypeChoice = llvm::function_ref<llvm::Type *(llvm::Type *)>;

/* The module's pointers must be opaque. */
void replaceTypes(llvm::Module &module, TypeChoice choose);

} // namespace seam

#endif
