/* What tuning an application came to, in words. The terminal and the report say the same, so both
 * take their sentences from here. */
#ifndef TUNE_ACCOUNT_H
#define TUNE_ACCOUNT_H

#include "tune/hot_kernel.h"

typedef struct {
    clp_buf verdict; /* what won, or why nothing did */
    clp_list advice; /* for the kernel's author, if it has a new copy */
    clp_list notes;  /* sentences on floats, on --tolerance and on earlier copies */
} kernel_account;

/* Free the result. */
kernel_account account_of_kernel(const hot_kernel *k);
void kernel_account_free(kernel_account *account);
/* Appends the sentence on the whole run. `has_earlier` says that earlier copies stay in use. */
void account_of_run(const hot_kernel *kernels, size_t count, bool has_earlier, clp_buf *out);
/* Whether more time could have found more. */
bool budget_ran_out(const hot_kernel *kernels, size_t count);

#endif
