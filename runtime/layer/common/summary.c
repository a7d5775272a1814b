#include "layer/common/summary.h"

#include "layer/common/settings.h"
#include "os/os.h"

static void add_line(const char *event, long long number)
{
    const char *path = layer_settings_get()->summary;
    clp_buf line = {0};
    clp_buf_printf(&line, "%s %lld\n", event, number);
    if (path)
        clp_os_append(path, clp_buf_span(&line));
    clp_buf_free(&line);
}

void layer_count(const char *event, double seconds_saved)
{
    add_line(event, (long long)(seconds_saved * 1e6));
}

void layer_count_launches(const char *event, unsigned long long count)
{
    if (count)
        add_line(event, (long long)count);
}
