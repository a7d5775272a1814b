/* Reads only those parts of a bundle that a load needs. A cache hit needs its identity and its late
 * constants. A miss also needs the table of its images, and the code of each image that is tried.
 * So a load takes about as long from a bundle of hundreds of variants as from a bundle of one. Each
 * part is copied and then checked, so a file that is damaged, or that changes during the load,
 * gives an error. The file is not mapped, since a mapped file that is cut short would kill the
 * application. */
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

/* Reads what a cache hit needs, and leaves the bundle with no images. If the bytes are no bundle
 * with an index, this succeeds and leaves `parts` NULL. Free the bundle even after failure. */
bool clp_bundle_open(clp_origin origin, clp_bundle *bundle, clp_buf *error);
/* Adds the images, unless they are there. An image's `data` is NULL until it is fetched. */
bool clp_bundle_read_table(clp_bundle *bundle, clp_buf *error);
/* Bytes that tell an opened bundle from any other, as all of its bytes would. */
clp_span clp_bundle_identity(const clp_bundle *bundle);
/* Sets the `data` of one of the bundle's images, unless that is there. */
bool clp_bundle_fetch(const clp_bundle *bundle, const clp_image *image, clp_buf *error);
/* Puts all the bytes of an opened bundle in the empty `out`, unless there are more than `limit`, or
 * they are no longer those of this bundle. */
void clp_bundle_copy(const clp_bundle *bundle, size_t limit, clp_buf *out);

#endif
