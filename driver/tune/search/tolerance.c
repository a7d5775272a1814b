#include "tune/search/tolerance.h"

#include "tune/trials/compiling.h"
#include "tune/trials/trial.h"

#include <stdlib.h>
#include <string.h>

static candidate loose_candidate(const search *s)
{
    size_t *point = clp_zalloc(s->space.count, sizeof *point);
    memcpy(point, s->point, s->space.count * sizeof *point);
    space_take_facts(&s->space, point);
    candidate loose = space_candidate(&s->space, point);
    free(point);
    loose.is_loose = true;
    if (s->has_loose_maths)
        clp_list_add(&loose.pipeline, "-cl-fast-relaxed-math");
    return loose;
}

double tolerance_try(search *s, candidate *rival, double *difference)
{
    candidate loose = loose_candidate(s);
    candidates_compile(s->e, s->subject, &loose, 1);
    bool is_new_code = loose.outcome == UNTRIED && !candidate_is_same(&loose, rival);
    double speed = 1;
    candidate *pair[] = {&loose, rival};
    trial race = {.candidates = pair, .count = 2, .seconds = SEARCH_TRIAL_SECONDS, .is_race = true};
    timings t;
    if (is_new_code && trial_run(s->e, s->subject, race, &t) && timings_beats(&t, 0, 1))
        speed = timings_ratio(&t, 1, 0);
    *difference = loose.difference;
    candidate_free(&loose);
    return speed;
}
