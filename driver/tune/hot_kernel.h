/* One kernel of an application's recording, and what tuning made of it. */
#ifndef TUNE_HOT_KERNEL_H
#define TUNE_HOT_KERNEL_H

#include "tune/search.h"

typedef struct {
    search search; /* with no subject where it has no launch to replay */
    clp_buf label;
    double share; /* of the device's time */
    uint64_t launches;
    double seconds;   /* of them all, as recorded */
    clp_buf why_left; /* why it stays as it is, or empty */
    bool has_begun;
    double gain; /* over the driver's build, once that is confirmed; else 0 */
    struct {
        bool is_tried;
        double gain; /* over the driver's build; 0 where it is no more than the kernel has */
        double difference;
    } loose;                      /* what a tolerance would have given */
    bool keeps_earlier;           /* an earlier tuning's copy stays in use */
    const char *why_earlier_goes; /* or NULL */
} hot_kernel;

/* For one that has begun: its confirmed leader, or else the driver's build. */
candidate *hot_kernel_winner(const hot_kernel *k);
/* Of its result, within the folder. */
clp_buf hot_kernel_file_name(const hot_kernel *k);

#endif
