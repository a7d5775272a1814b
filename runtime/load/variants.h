/* What a load must know of a bundle's variants as a whole, before it looks at any one image: which
 * of its own options can matter, and which options all images share. A bundle may have a thousand
 * images, so their options are parsed only where a search of the text leaves a doubt. */
#ifndef CLP_VARIANTS_H
#define CLP_VARIANTS_H

#include "load/load.h"

/* Whether the image is too old to have the record "common". An empty record is not written, but
 * "sees" came with it and is never empty. */
bool clp_variants_lacks_common(const clp_image *image);
/* Sets load->compared and load->shared. */
void clp_variants_survey(clp_load *load);
/* Whether the two were compiled with the same -D and -U options. */
bool clp_variants_have_same_macros(const clp_image *a, const clp_image *b);

#endif
