/* Whether an image was compiled as a load's options ask. docs/bundles.md has the rules.
 *
 * An image fits when it honours every option that the load gives, and has none that the load rules
 * out by leaving it out, such as another variant's macro or -cl-fast-relaxed-math. Source is usable
 * with other options too, since the driver can build it with those. */
#ifndef CLP_FIT_H
#define CLP_FIT_H

#include "load/load.h"

typedef struct {
    bool is_exact;
    bool is_usable;      /* it is exact, or it is source that may get the load's options instead */
    size_t given, extra; /* how many of its options the load gives, and how many it does not */
    /* How far it is from being exact: the number of options that stand in the way, and by how much
     * the values of those that are macros differ. */
    size_t differences;
    double gap;
} clp_fit;

/* All of these need clp_variants_survey to have run. */

/* Gives the reason unless the image is exact. */
clp_fit clp_fit_of(const clp_load *load, const clp_image *image, clp_buf *reason);
/* False only for an image that is not usable. It parses nothing, and so saves most of the time that
 * clp_fit_of would take over hundreds of variants. `suspect` starts as 0, and keeps which option
 * ruled out the last image, since that will most likely rule out the next. */
bool clp_fit_is_possible(const clp_load *load, const clp_image *image, size_t *suspect);
/* Adds the options in force when the image serves the load: its own, less those that the load
 * rules out, and then the load's. */
void clp_fit_options(const clp_load *load, const clp_image *image, clp_list *out);
/* Whether the option is no vendor's, or that of the load's driver. */
bool clp_fit_is_for_driver(const clp_load *load, const clp_build_option *row);

#endif
