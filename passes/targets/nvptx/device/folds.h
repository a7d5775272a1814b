/* A fold is a reduction or a scan. This is what groups.c tells the pieces in groups.cl. */
#ifndef PASSES_NVPTX_FOLDS_H
#define PASSES_NVPTX_FOLDS_H

enum { WARP_SIZE = 32 };
enum { FOLD_REDUCE, FOLD_INCLUSIVE, FOLD_EXCLUSIVE };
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
