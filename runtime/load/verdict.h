/* Judges one image for a load: whether anything keeps it from the devices, and how it compares with
 * the others of its form. It calls no driver: only the devices' answers and the options count. */
#ifndef CLP_VERDICT_H
#define CLP_VERDICT_H

#include "load/fit.h"

/* What an image is held against. */
typedef struct {
    const clp_load *load;
    const clp_device *devices; /* which must all accept it */
    size_t device_count;
    clp_macro_fit allowed_fit; /* the worst that the macros which it tested may have */
    const clp_image *variant;  /* whose -D and -U options it must have, or NULL: see pick.h */
} clp_terms;

/* The first thing that keeps an image from a load. The closer it is to serving, the lower this
 * is. */
typedef enum {
    CLP_NO_OBSTACLE,
    CLP_WRONG_MACROS,
    CLP_WRONG_OPTIONS,
    CLP_WRONG_DEVICE,
    CLP_OTHER_VARIANT,
} clp_obstacle;

typedef struct {
    const clp_image *image;
    clp_obstacle obstacle;
    clp_fit fit; /* all zeros if the image did not get as far as the options */
    clp_aim aim; /* the worst among the devices */
} clp_verdict;

/* Gives the reason for an obstacle in the empty `reason`. */
clp_verdict clp_verdict_on(const clp_terms *terms, const clp_image *image, clp_buf *reason);
/* Whether the image cannot serve the terms' variant. It is much quicker than a whole verdict. */
bool clp_verdict_rules_out_variant(const clp_terms *terms, const clp_image *image);
/* A variant with no source of its own may use another's, with its own options. Gives a usable image
 * with the options that it is to be built with. `variant` is that of its terms. */
clp_image clp_image_as_built(const clp_image *image, const clp_image *variant);
/* For two images of one form whose options are usable. If `winner` is the better one, gives why, as
 * words that follow its name. Gives NULL otherwise. */
const char *clp_verdict_beats(const clp_verdict *winner, const clp_verdict *loser);

#endif
