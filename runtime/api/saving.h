/* clpipe_cache_save gets only a cl_program, long after its load has ended. So the library keeps a
 * record of each program that it has loaded, with the lookup that says where in the cache it goes.
 */
#ifndef CLP_SAVING_H
#define CLP_SAVING_H

#include "load/lookup.h"

/* Moves what the lookup owns into the record, and leaves `*lookup` empty. If memory runs out, there
 * is no record. */
void clp_saving_remember(cl_program program, const clp_load *load, clp_lookup *lookup);
/* The work of clpipe_cache_save. After a failure, `error` has the message. */
cl_int clp_saving_save(cl_program program, clp_buf *error);

#endif
