/* What the layer is told by variables, and what it tells back. */
#include "layer/layer.h"

#include <stdlib.h>
#include <string.h>

/* A copy, since the application may change its environment. */
static const char *variable(const char *name)
{
    const char *value = clp_os_env(name);
    return value ? strdup(value) : NULL;
}

const layer_settings *layer_settings_get(void)
{
    static clp_mutex lock;
    static layer_settings settings;
    static bool is_read;
    clp_os_lock(&lock);
    if (!is_read) {
        const char *strict = clp_os_env("CLPIPE_STRICT");
        settings = (layer_settings){.flags = variable("CLPIPE_FLAGS"),
                                    .capture = variable("CLPIPE_CAPTURE"),
                                    .bundles = variable("CLPIPE_BUNDLES"),
                                    .summary = variable("CLPIPE_SUMMARY"),
                                    .temporary = variable("CLPIPE_TEMPORARY")};
        settings.serves = settings.flags || settings.bundles;
        settings.strict = settings.serves && strict && !clp_equal(strict, "0");
    }
    is_read = true;
    clp_os_unlock(&lock);
    return &settings;
}

void layer_count(const char *event, double seconds_saved)
{
    const char *path = layer_settings_get()->summary;
    clp_buf line = {0};
    clp_buf_printf(&line, "%s %lld\n", event, (long long)(seconds_saved * 1e6));
    if (path)
        clp_os_append(path, clp_buf_span(&line));
    clp_buf_free(&line);
}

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
