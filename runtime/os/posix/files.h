/* Reading and writing by file descriptor, which only this folder knows of. Functions that return
 * int give 0 or an errno value. */
#ifndef CLP_POSIX_FILES_H
#define CLP_POSIX_FILES_H

#include "os/os.h"

/* Appends the rest of the file to `out`. EFBIG past `limit` bytes. */
int clp_posix_read(int fd, size_t limit, clp_buf *out);
/* Writes all of `data`, in as many calls as that takes. */
int clp_posix_write(int fd, clp_span data);
/* Whether `ulimit -f` allows a file of this size. The library asks first, since a write past the
 * limit would end the application with SIGXFSZ. */
bool clp_posix_fits_file_limit(size_t size);

#endif
