/* --stats: what each kernel holds before and after the pipeline, and what it needs of a device. */
#ifndef CC_STATS_H
#define CC_STATS_H

#include "cc/job/unit.h"

/* Around the pipeline. They do nothing without --stats. */
void stats_count_before(const unit *u);
void stats_count_after(const unit *u);
/* After the last stage: prints tables, or with --json adds an object for each kernel to the result.
 */
void stats_report(unit *u);

#endif
