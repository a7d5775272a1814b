/* Images, and the bundle that holds several. An image is a program in one form, with what the
 * loader must know to choose it: its options, its needs and the macros that it tested. A bundle
 * (.clb) is a container of records (format/records.h), in which an "image" record starts each image
 * and the others fill in its fields. A bare file reads as a bundle of one image. */
#ifndef CLP_BUNDLE_H
#define CLP_BUNDLE_H

#include "forms/forms.h"

/* All borrowed. No string is NULL after reading; a NULL one is written as empty. */
typedef struct {
    clp_form form;
    clp_span data;       /* for source, the translation units with a NUL between each two */
    size_t code;         /* while `data` is NULL, where to fetch it: see bundle_parts.h */
    const char *options; /* the OpenCL build options that shaped it */
    const char *common;  /* the command's options, without the variant's; older bundles lack it */
    const char *sees;    /* which options' macros the program looks at; older bundles lack it */
    const char *tested;  /* which macros of the driver's it has fixed: see format/macros.h */
    const char *asked;   /* the dialect of the driver that answered for all of `tested`, if any */
    const char *names;   /* the program's identifiers; where it is empty, they may be any */
    const char *flags;   /* clpipe's own options, its level among them */
    const char *needs;   /* words for what the device must have: see docs/bundles.md */
    const char *target;  /* for a native image, the device and driver that made it */
    /* The devices that its author had in mind, a line for each name: a GPU's for --arch, or a
     * device's and its platform's. It only makes the loader prefer the image, or prefer another. */
    const char *meant_for;
    const char *fingerprint; /* digests of its source files, by which bundles merge */
    const char *producer;
    const char *late;    /* its late constants, a line for each: see format/late.h */
    const char *unused;  /* the names of those that its code does not use, so any value suits it */
    const char *kernels; /* see format/signature.h */
} clp_image;

typedef struct clp_parts clp_parts;

typedef struct {
    clp_image *images;
    size_t count, capacity;
    clp_form_set forms; /* of the images as they were added */
    bool is_bare;       /* the data was one image, with nothing known of its options */
    clp_list texts;     /* strings that the bundle owns */
    clp_parts *parts;   /* NULL unless it is read in parts */
    bool failed;
} clp_bundle;

/* Reads a bare image, or reads and checks all of a bundle. The result borrows from `data`. After a
 * failure it is empty. */
bool clp_bundle_read(clp_span data, clp_bundle *bundle, clp_buf *error);
bool clp_is_bundle(clp_span data);
/* Whether it is bare source, which goes to the driver with the caller's own option text. */
bool clp_bundle_is_plain_source(const clp_bundle *bundle);
bool clp_bundle_has_source(const clp_bundle *bundle);
/* The late constants, a line for each. They are the program's, so any image that has them
 * serves. */
const char *clp_bundle_late(const clp_bundle *bundle);
/* Copies the struct, and not the bytes that it points to: see clp_bundle_keep. */
void clp_bundle_add(clp_bundle *bundle, const clp_image *image);
/* A copy of `bytes`, with a NUL after it, that lives as long as the bundle. */
clp_span clp_bundle_keep(clp_bundle *bundle, clp_span bytes);
/* Writes the file's bytes into an empty `out`. Each image that has `names` gets those of all. */
void clp_bundle_write(const clp_bundle *bundle, clp_buf *out);
void clp_bundle_free(clp_bundle *bundle);

#endif
