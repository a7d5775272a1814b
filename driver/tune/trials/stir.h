/* Recorded floats are often zeros or small whole numbers, on which every way of rounding gives the
 * same bits. So a copy is also checked on a stirred launch: one whose floats have been changed a
 * little, to use all their digits. */
#ifndef TUNE_STIR_H
#define TUNE_STIR_H

#include "format/launch.h"

/* Whether the launch has a buffer or an image of floats. */
bool stir_finds_floats(const clp_launch *launch);
/* Makes `stirred` from a launch whose memory is loaded. Its blocks borrow from the empty `memory`.
 * The same launch is always stirred in the same way. */
void stir_launch(const clp_launch *launch, clp_launch *stirred, clp_buf *memory);

#endif
