/* A loop with two entries comes from goto, from Duff's device, or from the optimiser. OpenCL lets a
 * driver refuse one, and Rusticl 26.2 hangs in it or computes other values. */
#include "seam/loops.h"
#include "legalise/legalise.h"

bool legalise_loops(LLVMValueRef function, clp_buf *error)
{
    (void)error;
    seam_give_loops_one_entry(function);
    return true;
}
