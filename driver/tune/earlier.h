/* Tuning again into a folder must lose nothing good. So a copy that an earlier tuning left there
 * stays in use, unless this tuning finds a fault in it or a better one. */
#ifndef TUNE_EARLIER_H
#define TUNE_EARLIER_H

#include "tune/hot_kernel.h"

/* An earlier copy that stays in use, as the report shows it. */
typedef struct {
    clp_buf kernel, file, summary;
} earlier_copy;

typedef struct {
    earlier_copy *items;
    size_t count, capacity;
} earlier_list;

/* Fills in k->earlier, once the kernel's own result is settled. It may hold trials. */
void earlier_judge(hot_kernel *k, const char *folder);
/* All copies in the folder, of any program, but for those in the files that `fresh` names. */
earlier_list earlier_list_folder(const char *folder, const clp_list *fresh);
void earlier_list_free(earlier_list *list);

#endif
