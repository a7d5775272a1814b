/* Chooses the images to try, from the devices' queries and the options alone. It calls no driver,
 * so `clpipe inspect` asks it about devices that are not there.
 *
 * It goes through the forms by rank, and offers the best image of each. The first round takes only
 * images whose tested macros are as the driver would define them. If none serves, and no source
 * can, later rounds take images whose macros are unknown, and then different. */
#ifndef CLP_CHOOSE_H
#define CLP_CHOOSE_H

#include "load/verdict.h"

/* How far the choice has come. It starts with only the first two fields set. */
typedef struct {
    clp_load *load;           /* which gets a note for each form that is passed over */
    const clp_image **images; /* room for one for each device */
    unsigned rank;            /* of the form that was last looked at in this round */
    clp_macro_fit allowed_fit;
    bool has_skipped; /* whether an image was left for a later round */
} clp_choice;

/* Sets `images` to the next that are worth a try. False when none is left. The first round is
 * followed by the later ones only after clp_choice_relax. */
bool clp_choice_next(clp_choice *choice);
/* Starts the later rounds. False if they could offer nothing new. */
bool clp_choice_relax(clp_choice *choice);

#endif
