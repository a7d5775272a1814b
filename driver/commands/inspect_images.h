/* What `clpipe inspect` shows of a bundle's images: their records and kernels, as text or JSON. */
#ifndef DRIVER_INSPECT_IMAGES_H
#define DRIVER_INSPECT_IMAGES_H

#include "common/message.h"
#include "forms/bundle.h"

/* Prints all of them. */
exit_status inspect_images(const clp_bundle *bundle, bool wants_json);
/* Appends the text of one, whose code must be there. */
void inspect_describe_image(const clp_bundle *bundle, size_t index, clp_buf *out);

#endif
