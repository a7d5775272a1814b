/* Notices that memory ran out anywhere in a piece of work.
 *
 * A text or a list that could not grow lacks its end, and so does all that is made from it: a key
 * could lose an option, and name another program. The layer therefore counts failed allocations,
 * and trusts no work during which the count rose. */
#ifndef CLP_LAYER_SHORTAGE_H
#define CLP_LAYER_SHORTAGE_H

void layer_start_counting_failed_allocations(void);
/* How many allocations have failed on the calling thread. */
unsigned layer_failed_allocations(void);

#endif
