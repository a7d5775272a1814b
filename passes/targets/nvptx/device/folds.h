/* The constants that ../groups.c passes to the __fold_ functions of groups.cl. Both C and OpenCL C
 * include this. A fold is a reduction or a scan over the values of a group's work-items. */
#ifndef PASSES_NVPTX_FOLDS_H
#define PASSES_NVPTX_FOLDS_H

/* The work-items in a warp, which is NVIDIA's sub-group. */
enum { WARP_SIZE = 32 };
/* The kinds of fold: a reduction, and the scans with and without the work-item's own value. */
enum { FOLD_REDUCE, FOLD_INCLUSIVE, FOLD_EXCLUSIVE };
/* The operations. Integers are passed as unsigned, so a signed minimum or maximum has its own. */
enum {
    FOLD_ADD,
    FOLD_MUL,
    FOLD_MIN,
    FOLD_MAX,
    FOLD_AND,
    FOLD_OR,
    FOLD_XOR,
    FOLD_SIGNED_MIN,
    FOLD_SIGNED_MAX,
};

#endif
