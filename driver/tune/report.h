/* The report is JSON, which a page shows and from which a search resumes. */
#ifndef TUNE_REPORT_H
#define TUNE_REPORT_H

#include "devices/json.h"
#include "tune/candidate.h"

enum { REPORT_FORMAT = 1 };

json_t *report_candidate(const candidate *c);
/* The same for a winner, with its speeds. */
json_t *report_best(const candidate *best, const candidate *plain, const candidate *reference);
/* Each is about STEM.json and STEM.html. */
void report_plan(const char *stem);
exit_status report_save(json_t *report, const char *stem);

#endif
