/* A candidate may change the launch, which today means its group size. As a fact does, a change has
 * a guard, a description and advice, and a new kind of change needs a part in each. format/tuned.h
 * has the type, and applies it. */
#ifndef TUNE_CHANGE_H
#define TUNE_CHANGE_H

#include "format/tuned.h"

/* Makes the guard refuse launches for which the change was not measured. */
void change_guard(const clp_launch_change *change, clp_guard *guard);
/* Appends words such as " in groups of 64,4", or nothing. The launch has `dimensions`. */
void change_describe(const clp_launch_change *change, unsigned dimensions, clp_buf *out);
/* Adds a sentence on how the kernel's author could make the change. */
void change_advise(const clp_launch_change *change, unsigned dimensions, clp_list *sentences);

#endif
