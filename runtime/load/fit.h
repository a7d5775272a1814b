/* Whether an image was compiled as a load's options ask. docs/bundles.md has the rules.
 *
 * An image fits when it honours every option that the load gives, and has none that the load rules
 * out by leaving it out, such as another variant's macro or -cl-fast-relaxed-math. Source fits
 * other options too, at a worse rank, since the driver can build it with those. */
#ifndef CLP_FIT_H
#define CLP_FIT_H

#include "load/load.h"

/* How well an image suits the options; lower is better. Among equals, the first wins. */
typedef size_t clp_rank;
#define CLP_UNUSABLE SIZE_MAX

/* Call this before the rest. Sets load->compared to the options in force, less each macro that the
 * program never names, which cannot have changed an image. */
void clp_fit_prepare(clp_load *load);
/* Gives the reason with CLP_UNUSABLE. */
clp_rank clp_fit_rank(const clp_load *load, const clp_image *image, clp_buf *reason);
/* Adds the options in force when the image serves the load: its own, less those that the load
 * rules out, and then the load's. */
void clp_fit_options(const clp_load *load, const clp_image *image, clp_list *out);
/* Whether the option is no vendor's, or that of the load's driver. */
bool clp_fit_is_for_driver(const clp_load *load, const clp_build_option *row);

#endif
