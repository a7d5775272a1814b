/* An image records which of the driver's macros its program tested, so that the loader can tell
 * whether a device's driver would have taken the same branches. */
#ifndef CC_MACROS_H
#define CC_MACROS_H

#include "cc/job/unit.h"
#include "seam/frontend.h"

/* For the front end, when it has parsed a file of the unit. */
void macros_note(void *user, const seam_macros *macros);
/* Once all inputs are one module: adds what the objects among them tested. An object that is being
 * made keeps all of it. */
void macros_join_objects(unit *u);
/* Whether a source image must name no language, so that the driver's macros are those that it would
 * give the bare source. */
bool macros_leave_language_open(const unit *u);
/* Gives the image its records of macros and names. */
void macros_record(unit *u, clp_image *image);
/* Tells which macros are fixed for good, if the bundle has no source. */
void macros_warn_of_fixed(const compile_options *o, const char *input, const clp_bundle *bundle);

#endif
