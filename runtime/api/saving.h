/* The programs that clpipe_cache_save may be asked about. */
#ifndef CLP_SAVING_H
#define CLP_SAVING_H

#include "load/lookup.h"

/* Takes over the lookup. */
void clp_saving_remember(cl_program program, const clp_load *load, clp_lookup *lookup);
cl_int clp_saving_save(cl_program program, clp_buf *error);

#endif
