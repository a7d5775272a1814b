/* What a device says of itself, and from that alone, which images it can take. */
#ifndef CLP_DEVICE_H
#define CLP_DEVICE_H

#include "base/hash.h"
#include "device/drivers.h"
#include "format/macros.h"
#include "forms/bundle.h"
#include "opencl/device_info.h"

/* Free the result even after failure. */
cl_int clp_device_query(cl_device_id id, clp_device *device);
void clp_device_free(clp_device *device);

/* Sets what follows from the names and versions of the device and its platform: `identity`,
 * `driver`, `opencl` and `llvm`. */
void clp_device_identify(clp_device *device);
/* The highest x of "SPIR-V_1.x" in the list, or -1. */
int clp_highest_spirv(const char *il_versions);

/* The digest of the device's identity. */
clp_digest clp_device_digest(const clp_device *device);
/* Appends its name and its driver's, for people. */
void clp_device_title(const clp_device *device, clp_buf *out);

/* profile.c: what code compiled for the device may assume, as words for clpipe-cc. */
void clp_device_profile(const clp_device *device, clp_buf *words);
/* A flag of clpipe-cc. It names a profile's GPU, and unlike --arch does not ask for the forms that
 * need a vendor's tool. */
#define CLP_DEVICE_ARCH_FLAG "--device-arch="
/* profile.c: a profile as clpipe-cc's arguments, for a device here or for a saved profile. */
void clp_device_compiler_args(const clp_device *device, clp_list *args);
void clp_profile_compiler_args(const char *words, unsigned address_bits, const char *arch,
                               clp_list *args);

/* The forms that the device loads and that need no more than clpipe-cc, but for source. */
clp_form_set clp_device_compiled_forms(const clp_device *device);
/* The best of those, or else source. */
clp_form clp_device_best_form(const clp_device *device);
bool clp_device_takes(const clp_device *device, clp_form form);
/* needs.c. False, with the reason, when the image must be kept from the device. Its bytes count
 * only once they are there. */
bool clp_device_accepts(const clp_device *device, const clp_image *image, clp_buf *reason);

/* Whom an image is meant for, as one device sees it. The best answer is first. */
typedef enum { CLP_FOR_DEVICE, CLP_FOR_PLATFORM, CLP_FOR_ANY, CLP_FOR_OTHERS } clp_aim;
/* aim.c */
clp_aim clp_device_aim(const clp_device *device, const clp_image *image);

/* Whether a driver would define the macros that a program tested as its image has them. The best
 * answer is first. */
typedef enum { CLP_MACROS_MATCH, CLP_MACROS_UNKNOWN, CLP_MACROS_DIFFER } clp_macro_fit;
/* macros.c. Unless they match, puts the name of the one that fits worst in the empty `name`. */
clp_macro_fit clp_device_macro_fit(const clp_device *device, const clp_image *image,
                                   const clp_list *load_options, clp_buf *name);

#endif
