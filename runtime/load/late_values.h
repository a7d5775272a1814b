/* All that a load does with late constants (format/late.h).
 *
 * The bundle declares them, and the load's -D options give their values. Those options are taken
 * out at the start, so the rest of the load never sees them, and they pick no variant. The values
 * then reach the driver in a patched copy of a compiled image, or as -D options for source. For a
 * bundle with no late constants, each function here does nothing. */
#ifndef CLP_LATE_VALUES_H
#define CLP_LATE_VALUES_H

#include "load/load.h"

/* Parses the bundle's declarations into load->late, and moves their values out of load->options.
 * Gives an error, with its message, for a bad declaration and for a bad or missing value. */
cl_int clp_late_values_take(clp_load *load, clp_buf *error);
/* Adds the values to the text of a cache key. */
void clp_late_values_add_to_key(const clp_load *load, clp_buf *key_text);
/* False, with the reason, when the image uses a constant and cannot get the load's value of it. */
bool clp_late_values_suit(const clp_load *load, const clp_image *image, clp_buf *reason);
/* For source: adds a -D for each constant, which gives the type and value that an image has. */
void clp_late_values_add_options(const clp_load *load, clp_list *options);

/* Copies of a load's images, one for each device. The zero value is empty. */
typedef struct {
    clp_buf *copies;
    size_t count;
} clp_patched_images;

/* Where this form is patched, points each device's `data` at a copy that has the values. False when
 * memory runs out. Free `patched` either way, once the driver has taken the data. */
bool clp_late_values_patch(const clp_load *load, clp_form form, clp_span *data,
                           clp_patched_images *patched);
void clp_patched_images_free(clp_patched_images *patched);

#endif
