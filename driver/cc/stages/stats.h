/* --stats: what each kernel holds before and after the pipeline, such as instructions and loops,
 * and what the target measured that it needs on each architecture, such as registers. */
#ifndef CC_STATS_H
#define CC_STATS_H

#include "cc/job/unit.h"

/* Call these before and after the pipeline. They do nothing without --stats. */
void stats_count_before(const unit *u);
void stats_count_after(const unit *u);
/* After the last stage, prints a table for each kernel, or with --json adds an object for each to
 * the result. It does nothing unless a pipeline has run to its end. */
void stats_report(unit *u);

#endif
