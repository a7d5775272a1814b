/* `clpipe tune`: the space of candidates, the search through it, and its reports. */
#ifndef TUNE_SEARCH_H
#define TUNE_SEARCH_H

#include "devices/json.h"
#include "tune/experiment.h"

/* Choices of which a candidate has one. Each is words of options, and the first is the default. */
typedef struct {
    clp_list choices;
    bool is_local; /* the choices are group sizes */
} axis;

typedef struct {
    axis *axes;
    size_t count, capacity;
} space;

/* space.c. The --vary defines come first, and `space_add_rest` needs the kernel's signature. */
exit_status space_add_defines(space *s, const options *o);
void space_add_rest(space *s, const experiment *e);
/* The candidate with choice `point[i]` of each axis, or with the defaults for NULL. */
candidate space_candidate(const space *s, const size_t *point);
void space_free(space *s);

/* confirm.c. Speeds from fresh processes. False when a run fails, or the best does not win one. */
typedef struct {
    double over_default, over_driver;
} confirmation;
bool confirm_best(experiment *e, candidate *best, candidate *plain, candidate *reference,
                  confirmation *out);
bool confirm_default(experiment *e, candidate *plain, candidate *reference, confirmation *out);

/* report.c. The report is JSON, which is also what a search resumes from. */
json_t *report_candidate(const candidate *c);
/* The user's compile options and the candidate's, as a response file. */
void report_flags(const options *o, const candidate *c, clp_buf *out);
/* page.c */
void report_page(clp_span json, clp_buf *out);

#endif
