/* Records what a compiled image assumed of macros. A program with `#ifdef cl_khr_fp16` means
 * different things on different drivers, and an image has taken just one of the branches. So the
 * image lists the driver's macros that its program tested, with the answers that it got, and the
 * loader uses it only where the device's driver would have answered alike.
 *
 * An image also lists its program's identifiers, and which macros of build options it looks at.
 * These tell the loader whether an option that the image was not built with would matter. */
#ifndef CC_MACROS_H
#define CC_MACROS_H

#include "cc/job/unit.h"
#include "seam/frontend.h"

/* Clang calls this when it has parsed a file. It adds to the `macros` of the unit, `user`. */
void macros_note(void *user, const seam_macros *macros);
/* Call it once all inputs are one module. It adds what the objects among the inputs tested. If the
 * output is an object too, it stores all of that in the module, for the later link. */
void macros_join_objects(unit *u);
/* Whether a source image must be without -cl-std, so that the driver's macros are those that it
 * would give the bare source. */
bool macros_leave_language_open(const unit *u);
/* Gives the image its records of macros and names. */
void macros_record(unit *u, clp_image *image);

/* These two run in the parent, for a finished bundle that has no source to fall back on. */

/* Adds "NAME as STATE" for each macro whose answer the image only assumed. */
void macros_add_assumed(const code_options *o, const clp_image *image, clp_list *assumed);
/* Warns that those answers, if there are any, are now fixed for every device. */
void macros_warn_of_fixed(const char *input, const clp_list *assumed);

#endif
