/* Late constants: macros whose values a compiled image gets at load. `--late=N:int=4` declares one,
 * and a load's -DN=8 then sets it with no compiler.
 *
 * An image holds each as an unsigned integer of 32 or 64 bits, and the loader writes the value into
 * a copy of the image. This file has the declarations, which the command, the compiler and the
 * loader share. load/late_values.h has what a load does with them. */
#ifndef CLP_LATE_H
#define CLP_LATE_H

#include "format/numbers.h"

enum { CLP_MOST_LATE = 64 };
/* The SpecId of the specialisation constant that stands for the first late constant in SPIR-V. */
#define CLP_FIRST_LATE_ID 0x7fff0000U
/* Every image of such a program has this need, so that an older loader takes none. */
#define CLP_LATE_NEED "late-constants"

typedef struct {
    clp_span name; /* borrowed from its declaration */
    const clp_scalar_type *type;
    bool has_default;
    uint64_t bits; /* the default, until a load gives a value */
} clp_late;

/* A program's late constants, in the order by which its images number them. */
typedef struct clp_late_set {
    clp_late items[CLP_MOST_LATE];
    size_t count;
} clp_late_set;

/* Some of a set's constants, with a bit for each by its place in the set. */
typedef uint64_t clp_late_mask;

static inline clp_late_mask clp_late_mask_of(size_t place)
{
    CLP_ASSERT(place < CLP_MOST_LATE);
    return (clp_late_mask)1 << place;
}

/* Adds the late constant that `text` declares as NAME:TYPE[=DEFAULT]. */
bool clp_late_declare(clp_late_set *set, clp_span text, clp_buf *error);
/* Sets `late->bits` from a literal of C. False, with the message, if the type cannot hold that. */
bool clp_late_parse_value(clp_late *late, clp_span text, clp_buf *error);
/* Whether the option is a -D or a -U of that macro. */
bool clp_late_is_set_by(const clp_late *late, const char *option);
/* Appends OpenCL C that gives the macro's type to `bits`, an expression of an unsigned type. */
void clp_late_spell(const clp_late *late, const char *bits, clp_buf *out);

#endif
