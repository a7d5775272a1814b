/* Follows what a program asks of the macros that it did not define itself. */
#ifndef SEAM_MACROS_HPP
#define SEAM_MACROS_HPP

#include "seam/frontend.h"

namespace clang
{
class CompilerInstance;
}

namespace seam
{

/* Before the preprocessor starts, which then owns the result. */
const seam_macros *watchMacros(clang::CompilerInstance &compiler, const seam_frontend &frontend);

} // namespace seam

#endif
