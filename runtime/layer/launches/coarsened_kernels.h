/* Makes copies, as in tuned_kernels.h, of the kernels that --coarsen has changed.
 *
 * Coarsened code is right only when its launch is divided. An application can take its program
 * where the layer does not follow: it saves the binary, or launches through a vendor's function. So
 * coarsened code never becomes the application's program. It is built beside that, and gets just
 * the launches that the layer sees and can divide. */
#ifndef CLP_LAYER_COARSENED_KERNELS_H
#define CLP_LAYER_COARSENED_KERNELS_H

#include "layer/launches/tuned_kernels.h"

/* Whether any image has a coarsened kernel. */
bool layer_is_coarsened(const clp_bundle *bundle);
/* Appends to `list` a result for each coarsened kernel of `program`, which `load` has just built.
 * Each holds a reference to the program. One is left out when memory runs out. */
void layer_add_coarsened_kernels(const clp_load *load, cl_program program,
                                 layer_tuned_kernel **list);

#endif
