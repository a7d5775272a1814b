/* Gives each loop a single entry. A loop that can be entered in two places comes from goto, from
 * Duff's device, or from the optimiser. OpenCL lets a driver refuse such a loop, and Rusticl 26.2
 * hangs in it or computes wrong values. LLVM has the transformation, which the seam calls. */
#include "seam/loops.h"
#include "legalise/legalise.h"

void legalise_loops(LLVMValueRef function)
{
    seam_give_loops_one_entry(function);
}
