/* Late constants: macros whose values a compiled image gets at load. An image holds each as an
 * unsigned integer of 32 or 64 bits, and the loader writes the value into a copy of it. */
#ifndef CLP_LATE_H
#define CLP_LATE_H

#include "format/numbers.h"

enum { CLP_MOST_LATE = 64 };
/* Of the specialisation constant that stands for the first. */
#define CLP_FIRST_LATE_ID 0x7fff0000U
/* Every image of such a program has this need, so that an older loader takes none. */
#define CLP_LATE_NEED "late-constants"

typedef struct {
    clp_span name; /* borrowed from its declaration */
    const clp_scalar_type *type;
    bool has_default;
    uint64_t bits; /* the default, until a load gives a value */
} clp_late;

typedef struct clp_late_set {
    clp_late items[CLP_MOST_LATE];
    size_t count;
    bool differs; /* some value is not a default */
} clp_late_set;

/* Adds one that is declared as NAME:TYPE[=DEFAULT]. */
bool clp_late_declare(clp_late_set *set, clp_span text, clp_buf *error);
/* The same for each line, as a bundle has them. */
bool clp_late_read(clp_late_set *set, const char *lines, clp_buf *error);
/* Whether the option is a -D or a -U of that macro. */
bool clp_late_is_set_by(const clp_late *late, const char *option);
/* Moves the values out of the options of a load. */
bool clp_late_take(clp_late_set *set, clp_list *options, clp_buf *error);
/* Appends OpenCL C that gives the macro's type to `bits`, an expression of an unsigned type. */
void clp_late_spell(const clp_late *late, const char *bits, clp_buf *out);
/* Adds a -D for each, which gives source the same types and values. */
void clp_late_add_options(const clp_late_set *set, clp_list *options);

#endif
