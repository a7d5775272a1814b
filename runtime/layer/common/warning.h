/* The layer's warnings, which go to the application's standard error. */
#ifndef CLP_LAYER_WARNING_H
#define CLP_LAYER_WARNING_H

#include "base/buffer.h"

/* Adds "clpipe: warning: " and a line end. The whole line is written at once, so that the warnings
 * of several threads do not mix. */
void layer_warn(const char *format, ...) CLP_PRINTF(1);

#endif
