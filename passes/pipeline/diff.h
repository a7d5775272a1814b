/* The difference between two texts, by lines. */
#ifndef PASSES_DIFF_H
#define PASSES_DIFF_H

#include "base/buffer.h"

/* Appends the lines that went, with "-", those that came, with "+", and a little of the rest. */
void diff_lines(const char *before, const char *after, clp_buf *out);

#endif
