/* The profile of a unit that makes a GPU's own code. Unless --device or --profile names a device,
 * such a unit gets the extensions, features and macros that the vendor's driver gives that GPU.
 * They come from the vendor's record in source/predefines.h, and from the target's row. */
#ifndef CC_GPU_PROFILE_H
#define CC_GPU_PROFILE_H

#include "cc/job/unit.h"
#include "source/predefines.h"

/* The vendor's record if the unit takes its profile from that, or else NULL. */
const clp_predefines *gpu_profile_vendor(const unit *u);
/* Whether the version of OpenCL C is clpipe's own choice, where a driver might choose another. */
bool assumes_language(const unit *u);
/* The value of -cl-std for which the options name none, or NULL for the usual one. */
const char *gpu_profile_language(unit *u);
/* The unit's profile, changed by -cl-ext. Its target's options must be set already. */
clp_list gpu_profile_words(const unit *u, const clp_list *of_inputs);

#endif
