#include "base/assert.h"

#include <stdio.h>
#include <stdlib.h>

void clp_assertion_failed(const char *condition, const char *file, int line)
{
    (void)fprintf(stderr, "%s:%d: clpipe's assertion failed: %s\n", file, line, condition);
    abort();
}
