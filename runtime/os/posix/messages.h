/* Passes whole messages between a parent and its fork, over a stream socket. A message is its size,
 * as a size_t, and then its bytes. Each function gives 0 or an errno value. A signal ends it with
 * EINTR only if clp_os_is_interrupted. */
#ifndef CLP_POSIX_MESSAGES_H
#define CLP_POSIX_MESSAGES_H

#include "base/buffer.h"

int clp_posix_send(int socket, clp_span message);
/* Appends the next message. ETIMEDOUT once clp_os_seconds passes `deadline`, unless that is 0.
 * EPIPE when the other end is gone. */
int clp_posix_receive(int socket, double deadline, clp_buf *message);

#endif
