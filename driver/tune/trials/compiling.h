/* Compiles candidates, as many at once as there are cores. Each compile is a call of clpipe-cc from
 * a child process, since os/child.h can wait for several forks at once, but for only one program.
 */
#ifndef TUNE_COMPILING_H
#define TUNE_COMPILING_H

#include "compile/spawn.h"
#include "tune/trials/experiment.h"

/* Gives each its bundle and its identity. One that does not compile is FAILED, with the first line
 * of the error as its note. The driver's build, and one that has a bundle, only get the identity.
 */
void candidates_compile(const experiment *e, const subject *s, candidate *all, size_t count);
/* The call of the compiler that this makes for each. The caller frees the result. */
clp_compile_result candidate_call_compiler(const experiment *e, const subject *s,
                                           const candidate *c);

#endif
