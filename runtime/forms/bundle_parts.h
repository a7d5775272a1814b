/* Reads only those parts of a bundle that a load needs: the table of its images, and then the code
 * of each image that is tried. So a load takes about as long from a bundle of hundreds of variants
 * as from a bundle of one. Each part is copied and then checked, so a file that is damaged, or that
 * changes during the load, gives an error. The file is not mapped, since a mapped file that is cut
 * short would kill the application. */
#ifndef CLP_BUNDLE_PARTS_H
#define CLP_BUNDLE_PARTS_H

#include "forms/bundle.h"
#include "os/os.h"

/* Where the bytes are: in a regular file, or else in memory. Both are borrowed. */
typedef struct {
    const clp_open_file *file;
    const char *memory;
    uint64_t size;
} clp_origin;

/* Reads the table. An image's `data` is then NULL until it is fetched. If the bytes are no bundle
 * with an index, this succeeds and leaves `parts` NULL. Free the bundle even after failure. */
bool clp_bundle_open(clp_origin origin, clp_bundle *bundle, clp_buf *error);
/* Bytes that tell an opened bundle from any other, as all of its bytes would. */
clp_span clp_bundle_identity(const clp_bundle *bundle);
/* Sets the `data` of one of the bundle's images, unless that is there. */
bool clp_bundle_fetch(const clp_bundle *bundle, const clp_image *image, clp_buf *error);
/* Lets an opened bundle outlive its origin. No more can then be fetched. */
void clp_bundle_detach(clp_bundle *bundle);
bool clp_bundle_is_detached(const clp_bundle *bundle);

#endif
