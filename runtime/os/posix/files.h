/* File descriptors, which only this folder knows of. Each gives 0 or an errno value. */
#ifndef CLP_POSIX_FILES_H
#define CLP_POSIX_FILES_H

#include "os/os.h"

int clp_posix_read(int fd, size_t limit, clp_buf *out);
int clp_posix_write(int fd, clp_span data);
/* Writing past the limit would end the application with SIGXFSZ. */
bool clp_posix_fits_file_limit(size_t size);

#endif
