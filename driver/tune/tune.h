/* The two kinds of tuning. Each runs with interrupts held. */
#ifndef TUNE_TUNE_H
#define TUNE_TUNE_H

#include "options/options.h"

exit_status tune_typed(const options *o);
/* Tunes the kernel `name` of a recording, or the hottest ones for NULL, into the folder `output`.
 */
exit_status tune_recorded(const options *o, const char *recording, const char *name,
                          const char *output);

#endif
