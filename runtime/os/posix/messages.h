/* Whole messages over a socket. Each gives 0 or an errno value, and EINTR only once
 * clp_os_is_interrupted. */
#ifndef CLP_POSIX_MESSAGES_H
#define CLP_POSIX_MESSAGES_H

#include "base/buffer.h"

int clp_posix_send(int socket, clp_span message);
/* ETIMEDOUT at `deadline` on clp_os_seconds, unless that is 0. EPIPE when the other end is gone. */
int clp_posix_receive(int socket, double deadline, clp_buf *message);

#endif
