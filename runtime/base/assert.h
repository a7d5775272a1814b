/* Checks of what the code takes for granted. They hold whatever the input, so one that fails is a
 * bug in clpipe; bad input and failed allocations get a status instead.
 *
 * Only builds with CLPIPE_TESTS check them, since a released library must not end its application.
 * Other builds still compile the condition, and never run it: it must have no effects. */
#ifndef CLP_ASSERT_H
#define CLP_ASSERT_H

#ifdef CLPIPE_ASSERTIONS
#define CLP_ASSERT(condition)                                                                      \
    ((condition) ? (void)0 : clp_assertion_failed(#condition, __FILE__, __LINE__))
#else
#define CLP_ASSERT(condition) ((void)sizeof((condition) ? 1 : 0))
#endif

/* Prints the place, and aborts. */
_Noreturn void clp_assertion_failed(const char *condition, const char *file, int line);

#endif
