/* Holds back what Clang says, for a compile whose failure may turn out to be no error. A unit has a
 * process of its own, so there is one set of held messages. */
#ifndef CC_HELD_MESSAGES_H
#define CC_HELD_MESSAGES_H

#include "seam/frontend.h"

/* Makes a compile with these settings add to the held messages. */
void held_collect(seam_frontend *settings);
/* The text of the first error, or NULL if there was none. */
const char *held_first_error(void);
/* Each of these two leaves nothing held. */
void held_pass_on(void);
void held_drop(void);

#endif
