/* One kernel of an application's recording that takes enough time to be tuned, and what tuning has
 * made of it so far. */
#ifndef TUNE_HOT_KERNEL_H
#define TUNE_HOT_KERNEL_H

#include "tune/search/confirm.h"

typedef struct {
    /* From the recording. */
    clp_buf label;
    double share; /* of the device's time */
    uint64_t launches;
    double seconds; /* of them all */

    search search; /* which has no subject if no launch was kept to replay */
    bool had_turn; /* the tuner has tried to begin its search */
    confirmation confirmation;
    clp_buf why_left; /* why it stays as it is, or empty while it may yet gain */
    double gain;      /* over the driver's build, once that is confirmed; else 0 */

    /* What --tolerance would have given, for the report. */
    struct {
        bool is_tried;
        double gain; /* over the driver's build; 0 where it is no more than the kernel has */
        double difference;
    } loose;

    /* What an earlier tuning left for this kernel in the folder of the results. */
    struct {
        clp_buf file;
        clp_tuned staying; /* the copies that stay in use, which borrow from `file` */
        clp_list why_gone; /* a reason for each of the others */
    } earlier;
} hot_kernel;

/* Whether the search's leader becomes a copy. It does not if an earlier copy has proved faster. */
bool hot_kernel_has_new_copy(const hot_kernel *k);
/* Its confirmed leader, or else the driver's build. */
candidate *hot_kernel_winner(const hot_kernel *k);
/* Of the file that holds its copies, within the folder. Free it. */
clp_buf hot_kernel_file_name(const hot_kernel *k);
void hot_kernel_free(hot_kernel *k);

#endif
