/* The difference between two texts, by lines, with which --print-changed shows a pass's work. */
#ifndef PASSES_DIFF_H
#define PASSES_DIFF_H

#include "base/buffer.h"

/* Appends each line that was removed, after "-", each that was added, after "+", and the unchanged
 * lines near those, after " ". A line "..." stands for the rest. Empty lines are ignored. */
void diff_lines(const char *before, const char *after, clp_buf *out);

#endif
