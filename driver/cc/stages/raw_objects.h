/* A *raw object* is what clpipe makes of an application's clCompileProgram.
 *
 * An object of -c is SPIR, which can hold neither inline assembly nor a vendor's builtins, and
 * which is optimised before the link and again after it. A raw object is instead the module as
 * Clang has made it for the unit's own target. So a link of raw objects gives the code that one
 * source would.
 *
 * Its file is a bundle, with an image of bitcode for each unit of its compile. Each unit of the
 * link reads the image that is for its own target and architectures, or else the portable one. The
 * bitcode is that of this clpipe's LLVM, so only clpipe's own calls of clpipe-cc ask for it. */
#ifndef CC_RAW_OBJECTS_H
#define CC_RAW_OBJECTS_H

#include "cc/job/unit.h"

/* The last stage for a raw object. It adds the unit's module as an image. */
exit_status stage_raw_object(unit *u);

/* Whether every input is a raw object that has an image for the unit's own target. The unit's
 * `arches` must be set. */
bool raw_objects_suit_target(unit *u);
/* If `data` is a raw object with an image for the target that the unit reads its inputs as, narrows
 * `data` to that image's bitcode and returns true. */
bool raw_object_pick(const unit *u, clp_span *data);

#endif
