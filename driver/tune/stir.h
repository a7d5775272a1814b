/* Recorded floats are often zeros or small whole numbers, on which every way of rounding gives the
 * same bits. So a copy is also checked on a launch whose floats use all their digits. */
#ifndef TUNE_STIR_H
#define TUNE_STIR_H

#include "format/launch.h"

bool stir_finds_floats(const clp_launch *launch);
/* Copies a launch whose memory is loaded. The copy borrows its blocks from `memory`. */
void stir_launch(const clp_launch *launch, clp_launch *copy, clp_buf *memory);

#endif
