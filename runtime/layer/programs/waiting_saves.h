/* Saves a program's binary in the cache after its launches, and not right after its build.
 *
 * On PoCL, launches add code to a program's binary, but only until the binary is first asked for.
 * There the save waits for the program's next build, its last release, or the exit. */
#ifndef CLP_LAYER_WAITING_SAVES_H
#define CLP_LAYER_WAITING_SAVES_H

#include "layer/programs/last_build.h"

/* Notes when the application started. Only the first call counts. */
void layer_start_clock(void);
/* Saves the binary now, if the build waits for that and the time can be afforded. `native` is the
 * program that was built where `build->built` is NULL. */
void layer_save_if_waiting(layer_build *build, cl_program native);

#endif
