/* The programs that clpipe_cache_save may be asked about. */
#ifndef CLP_SAVING_H
#define CLP_SAVING_H

#include "cache/ticket.h"

/* Takes over the ticket. */
void clp_saving_remember(cl_program program, const clp_load *load, clp_ticket *ticket);
cl_int clp_saving_save(cl_program program, clp_buf *error);

#endif
