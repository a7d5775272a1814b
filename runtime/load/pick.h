/* Picks the variant for a load that gives no macro, and so would fit every variant.
 *
 * The pick must come before the choice of a form. Otherwise a variant that merely has a better form
 * would serve, and which values the program computes would depend on the driver. */
#ifndef CLP_PICK_H
#define CLP_PICK_H

#include "load/verdict.h"

/* Gives the verdict on an image of the variant, or all zeros if the load needs no pick or no image
 * is usable. With an earlier pick as `after`, gives the variant that is next in line should that
 * one fail: one that is less closely meant for the device, but not meant for others. */
clp_verdict clp_pick_variant(const clp_load *load, const clp_verdict *after);

#endif
