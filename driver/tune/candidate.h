/* One build of a kernel, and what became of it. */
#ifndef TUNE_CANDIDATE_H
#define TUNE_CANDIDATE_H

#include "base/hash.h"

typedef enum {
    UNTRIED,
    RIGHT,
    INEXACT, /* only its floats differ, where the driver's own bits are wanted */
    WRONG,
    CRASHED,
    TIMED_OUT,
    FAILED,
    OUTCOME_COUNT
} outcome;
extern const char *const OUTCOME_NAMES[OUTCOME_COUNT];

typedef struct {
    clp_list flags;  /* after the user's own */
    size_t local[3]; /* zeros for the launch's own */
    clp_buf bundle;
    size_t size;
    outcome outcome;
    bool is_drivers;     /* the driver builds it from the source */
    bool is_loose;       /* it is compiled as if there were a tolerance */
    clp_digest identity; /* of the module and the group size */
    clp_buf note;
    double compile_seconds, build_seconds;
    double seconds, spread; /* the kernel's median, and its interquartile range over that */
    double difference; /* the largest of a float from the driver's, in the measure of --tolerance */
} candidate;

/* Sets the size and the identity, once the bundle is there. `macros` tells apart equal modules that
 * are launched differently. */
void candidate_identify(candidate *c, clp_span macros);
/* Appends its kernels' signatures. */
void candidate_signatures(const candidate *c, clp_buf *out);
/* Appends its flags and its group size, for people. */
void candidate_describe(const candidate *c, unsigned dimensions, clp_buf *out);
void candidate_free(candidate *c);

#endif
