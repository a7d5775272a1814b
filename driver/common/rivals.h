/* Two images are *rivals* if every load that may get one may get the other. The loader would always
 * take the first, so a bundle with both would ship code that never runs, and hide which does. */
#ifndef DRIVER_RIVALS_H
#define DRIVER_RIVALS_H

#include "base/index.h"
#include "forms/bundle.h"

/* The images that have been met, by the loads that they serve. The zero value has none. */
typedef struct {
    clp_index loads;
    size_t *firsts; /* by the number of the load: the first image for it */
    size_t capacity;
} rival_table;

/* Meets the image at `index`, and gives the index of the first image that was met for the same
 * loads. That is `index` itself if the image has no rival yet. */
size_t rivals_meet(rival_table *table, const clp_bundle *bundle, size_t index);
/* Appends words for the loads that the image serves, as in "SPIR-V for the options '-DN=4'". */
void rivals_describe_load(const clp_image *image, clp_buf *out);
void rivals_free(rival_table *table);

#endif
