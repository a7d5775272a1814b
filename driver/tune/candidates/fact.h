/* A fact is something that held in every recorded launch of a kernel, such as "n is 1024".
 *
 * Code that is compiled for a fact may be faster, but is right only where the fact holds. So each
 * fact has three faces, which must agree: the flag that tells the compiler, the guard that the
 * layer checks at each launch, and the advice by which the kernel's author could build it in. Each
 * is one function here. A new kind of fact needs a case in all three, and search/find_facts.c finds
 * it. */
#ifndef TUNE_FACT_H
#define TUNE_FACT_H

#include "format/signature.h"
#include "format/tuned.h"

/* Advice names them in this order. */
typedef enum {
    FACT_DISTINCT,    /* no buffer that the kernel writes overlaps another argument */
    FACT_VALUE,       /* an argument is always the same number or vector */
    FACT_ALIGNED,     /* every buffer starts at a multiple of FACT_ALIGNMENT bytes */
    FACT_GLOBAL_SIZE, /* these three have `sizes` */
    FACT_OFFSET,
    FACT_GROUP_SIZE,
} fact_kind;

/* No access is wider than this, so a larger alignment would only make the guard stricter. */
enum { FACT_ALIGNMENT = 16 };

/* It owns nothing. */
typedef struct {
    fact_kind kind;
    const clp_kernel *kernel; /* that it is about */

    size_t argument; /* these three are for FACT_VALUE */
    clp_value_type type;
    clp_span value;

    size_t sizes[3];
    unsigned dimensions;
} fact;

/* The zero value is empty. */
typedef struct {
    fact *items;
    size_t count, capacity;
} fact_list;

/* What a kernel's author could do to get a copy's gain without the layer. */
typedef struct {
    clp_list restricted; /* arguments to write `restrict` on */
    clp_list constants;  /* arguments to make constants of, as "NAME = VALUE" */
    clp_list attributes; /* to give the kernel */
    clp_list flags;      /* of clpipe, for what OpenCL C cannot say */
} author_advice;

/* Adds the --assume option. Without `names_kernel`, it is about every kernel of the program. */
void fact_add_flag(const fact *f, bool names_kernel, clp_list *flags);
/* Makes the guard refuse every launch in which the fact does not hold. The guard must already have
 * the kernel's arguments, and the range of a recorded launch. */
void fact_guard(const fact *f, clp_guard *guard);
void fact_advise(const fact *f, author_advice *advice);

/* Whether FACT_DISTINCT would give this argument a `restrict` that it lacks. */
bool argument_gains_restrict(const clp_kernel *kernel, size_t argument);

bool fact_is_same(const fact *a, const fact *b);
void fact_list_add(fact_list *list, fact f);
void fact_list_extend(fact_list *list, const fact_list *more);
void fact_list_free(fact_list *list);
void author_advice_free(author_advice *advice);

#endif
