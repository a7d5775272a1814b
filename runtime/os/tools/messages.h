/* Passes whole messages between a parent and its fork, over a stream socket. A message is its size,
 * as a size_t, and then its bytes. Each function gives 0 or an errno value. A signal ends it with
 * EINTR only if clp_os_is_interrupted. */
#ifndef CLP_TOOLS_MESSAGES_H
#define CLP_TOOLS_MESSAGES_H

#include "base/buffer.h"

/* It waits with no deadline while the socket is full, so the other end must be reading. */
int clp_message_send(int socket, clp_span message);
/* Appends the next message. ETIMEDOUT if it would have to wait past `deadline` on clp_os_seconds,
 * unless that is 0. EPIPE or ECONNRESET when the other end is gone. After an error, what was
 * appended means nothing. */
int clp_message_receive(int socket, double deadline, clp_buf *message);

#endif
