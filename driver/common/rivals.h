/* Two images are *rivals* if every load that may get one may get the other. The loader would always
 * take the first, so a bundle with both would ship code that never runs, and hide which does. */
#ifndef DRIVER_RIVALS_H
#define DRIVER_RIVALS_H

#include "base/index.h"
#include "forms/bundle.h"

/* Meets the image at `index`, and gives the index of the first image that was met for the same
 * loads. That is `index` itself if the image has no rival yet. */
size_t rivals_meet(clp_firsts *met, const clp_bundle *bundle, size_t index);
/* The index of an image that the same options may load, and whose launches are divided otherwise
 * than those of the coarsened image at `index`. An application could not know which it has got. The
 * result is `index` if there is none. */
size_t rivals_in_coarsening(const clp_bundle *bundle, size_t index);
#define RIVALS_IN_COARSENING                                                                       \
    "are coarsened by other factors for the same options, so an application could not know how "   \
    "to launch. Give each a macro of its own, or the same --coarsen"
/* Appends words for the loads that the image serves, as in "SPIR-V for the options '-DN=4'". */
void rivals_describe_load(const clp_image *image, clp_buf *out);

#endif
