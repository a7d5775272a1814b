/* What late constants mean for the stages of a compile. A late constant, such as --late=N:int=4, is
 * a macro that gets its value only when the compiled image is loaded; see format/late.h.
 *
 * late_source.h turns each use of such a macro into a specialisation constant. The functions here
 * are all else that clpipe-cc knows of the matter. Without --late, none of them has any effect. */
#ifndef CC_LATE_H
#define CC_LATE_H

#include "cc/job/unit.h"

/* Before any job: warns that an output which is no bundle will have only the defaults. */
void late_warn_of_defaults(const compile_options *o, const output_plan *plan);

/* Whether --late declares a macro of this name. */
bool late_has_macro(const unit *u, const char *name);

/* For an input that is compiled already: warns that no late constant reaches it. */
void late_warn_of_compiled_input(const unit *u, const char *path);
/* Whether the output has no way to name its constants to a loader, and so gets the defaults. */
bool late_takes_defaults(const unit *u);
/* Makes an input's module safe for constants, if an optimiser will see their values. An input that
 * is compiled already needs that too, since source may pass a late constant to its functions. */
void late_prepare_input(const unit *u, LLVMModuleRef module);

/* Notes the late constants that the linked program does not use. Call it once no function is left
 * that no kernel reaches, and before any constant takes its default. */
void late_note_unused(unit *u);

/* For spec_settle: the target's way to leave a late constant in its code, or NULL if the unit's
 * forms can have only the defaults. */
spec_builder *late_builder(const unit *u);

/* Gives the image the declarations and the unused constants, and adds to `needs` that its loader
 * must understand the declarations. */
void late_record(unit *u, clp_image *image, clp_list *needs);

#endif
