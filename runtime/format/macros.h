/* What an image records of its program's macros: those of the driver's that it tested, and the
 * names that a -D could act on. docs/bundle-format.md has the layout. */
#ifndef CLP_FORMAT_MACROS_H
#define CLP_FORMAT_MACROS_H

#include "base/index.h"
#include "base/strings.h"

/* This macro counts as one of the driver's where the command names no language. */
#define CLP_LANGUAGE_MACRO "__OPENCL_C_VERSION__"

/* A line of the record "tested": -NAME, NAME, or NAME=VALUE. */
typedef struct {
    const char *name;
    bool is_defined;
    const char *value; /* NULL where only its being defined counts */
} clp_tested;

/* Cuts the line in two, and borrows from it. */
clp_tested clp_tested_read(char *line);
void clp_tested_add(const clp_tested *tested, clp_list *lines);

/* Appends the record "names". It has only checksums, since a stripped bundle must not show the
 * names. `names` is NULL for a program from IR, whose source may have had any. */
void clp_names_write(const clp_index *names, clp_buf *record);
/* Adds the names of `record` to those in `all`, which is such a record too. */
void clp_names_join(clp_span record, clp_buf *all);
/* Whether the program may have the name. Also true for about one in a million of other names. */
bool clp_names_have(clp_span record, clp_span name);

#endif
