#include "layer/common/warning.h"

#include "os/os.h"

void layer_warn(const char *format, ...)
{
    clp_buf line = {0};
    va_list args;
    va_start(args, format);
    clp_buf_puts(&line, "clpipe: warning: ");
    clp_buf_vprintf(&line, format, args);
    va_end(args);
    clp_buf_putc(&line, '\n');
    clp_os_write_stream(CLP_STANDARD_ERROR, clp_buf_span(&line));
    clp_buf_free(&line);
}
