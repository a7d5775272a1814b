/* What a typed argument holds: a pattern, a value or a file. Each fills an empty `out`. */
#ifndef LAUNCH_CONTENTS_H
#define LAUNCH_CONTENTS_H

#include "common/message.h"
#include "format/launch.h"

/* `how` is zero, iota, random or a value. */
exit_status contents_fill(const clp_launch_argument *a, const char *how, uint64_t seed,
                          clp_buf *out);
/* An argument of size 0 takes the file's. */
exit_status contents_load(clp_launch_argument *a, const char *path, clp_buf *out);
/* Refuses a file whose name or content shows that it holds no raw values. */
exit_status contents_check_raw(const clp_launch_argument *a, const char *path, clp_span content);

#endif
