/* What a recording shows of a kernel's launches: as facts for the compiler, as a guard for the
 * layer, and as advice for the kernel's author. */
#ifndef TUNE_FACTS_H
#define TUNE_FACTS_H

#include "format/tuned.h"
#include "tune/experiment.h"

/* Its value is the candidate's group size, or else the launches' own. */
#define LOCAL_FACT "--assume=local="

/* Why no copy may stand for the kernel, or NULL. */
const char *facts_why_no_copy(const subject *s);
/* Adds words of options for each kind of fact that held in every launch. */
void facts_find(const subject *s, clp_list *facts);
bool facts_allow_other_groups(const subject *s);
/* Guards all that the candidate assumes. Free `tuned->guard`; the rest is borrowed. */
void facts_guard(const subject *s, const candidate *c, clp_copy *tuned);
/* Adds a sentence for each thing that would give the same gain without the layer. */
void facts_advise(const subject *s, const candidate *c, clp_list *advice);

#endif
