#include "os/tools/messages.h"

#include "os/os.h"
#include "os/signals.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

/* How often a receiver that is waiting looks at its deadline, and for an interrupt. */
enum { POLL_MILLISECONDS = 100 };

static int send_bytes(int socket, const char *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = send(socket, data + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && (errno != EINTR || clp_os_is_interrupted()))
            return errno;
        if (count > 0)
            done += (size_t)count;
    }
    return 0;
}

static int receive_bytes(int socket, double deadline, char *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        if (clp_os_is_interrupted())
            return EINTR;
        struct pollfd readable = {.fd = socket, .events = POLLIN};
        if (poll(&readable, 1, POLL_MILLISECONDS) <= 0) {
            if (deadline > 0 && clp_os_seconds() > deadline)
                return ETIMEDOUT;
            continue;
        }
        ssize_t count = recv(socket, data + done, size - done, 0);
        if (count < 0)
            return errno;
        if (count == 0)
            return EPIPE;
        done += (size_t)count;
    }
    return 0;
}

int clp_message_send(int socket, clp_span message)
{
    int error = send_bytes(socket, (const char *)&message.size, sizeof message.size);
    if (error)
        return error;
    return send_bytes(socket, message.data, message.size);
}

int clp_message_receive(int socket, double deadline, clp_buf *message)
{
    size_t size;
    int error = receive_bytes(socket, deadline, (char *)&size, sizeof size);
    if (error)
        return error;
    char *data = clp_buf_grow(message, size);
    if (!data)
        return ENOMEM;
    return receive_bytes(socket, deadline, data, size);
}
