/* Why the cache did not give a program. */
#ifndef CLP_MISS_H
#define CLP_MISS_H

typedef enum {
    CLP_NO_MISS,
    /* The program has no key, so it is not saved either. */
    CLP_MISS_CACHE_OFF,
    CLP_MISS_BAD_SETTING,
    CLP_MISS_UNKNOWN_INPUTS, /* the build may read what no key covers */
    CLP_MISS_ARGUMENT_INFO,
    CLP_MISS_NO_MEMORY,
    /* The program has a key. */
    CLP_MISS_NO_ENTRY,
    CLP_MISS_UNTRUSTED_FOLDER,
    CLP_MISS_BAD_ENTRY,
    CLP_MISS_MIXED_IMAGES,
    CLP_MISS_REFUSED,
} clp_miss;

#endif
