/* A tuning's report is a JSON file, and a page that shows it. This has the parts that the reports
 * of an application and of a typed kernel share. JSON is only an edge: it is written from the
 * search's own types, and read only to resume a search that was cut short. */
#ifndef TUNE_REPORT_H
#define TUNE_REPORT_H

#include "devices/json.h"
#include "tune/search/search.h"

enum { REPORT_FORMAT = 1 };

/* Adds the members "driver", "default" and "candidates". */
void report_add_search(json_t *report, const search *s);
/* Adds the member "best": the leader, with its speeds. */
void report_add_best(json_t *report, const search *s);
/* The reverse, for the member "candidates". It reads what was found of each, and its identity. */
void report_read_history(const json_t *report, history *out);

/* Each is about STEM.json and STEM.html. The first tells common/clashes.h that they will be
 * written. */
void report_plan(const char *stem);
/* Releases `report`. */
exit_status report_save(json_t *report, const char *stem);

#endif
