/* Finds what held in every recorded launch of a kernel, and what the kernel's code allows. Each
 * function needs a subject that experiment_fit has given its signature. */
#ifndef TUNE_FIND_FACTS_H
#define TUNE_FIND_FACTS_H

#include "tune/trials/experiment.h"

/* The search takes or leaves the facts of a set together, since a trial for each would cost too
 * much. */
typedef enum {
    SET_DISTINCT,
    SET_INTEGERS,
    SET_FLOATS,
    SET_RANGE, /* the global size and the offset */
    SET_GROUP_SIZE,
    SET_ALIGNMENT,
    FACT_SET_COUNT
} fact_set;

/* Why no copy may stand in for the kernel, or NULL. */
const char *why_no_copy(const subject *s);
/* Fills the empty lists. Those in which nothing held stay empty. The facts borrow from `s`. */
void find_facts(const subject *s, fact_list sets[FACT_SET_COUNT]);
/* Whether a copy may be launched with another group size than the application gives. */
bool allows_other_groups(const subject *s);
/* Whether the kernel's results may depend on a group size that its source leaves open. A driver
 * that is left the choice may give a copy other groups than its own build, so a launch must name
 * one. */
bool needs_given_group(const subject *s);

#endif
