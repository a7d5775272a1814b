/* What the layer is told by variables, and what it tells back. */
#include "format/recording.h"
#include "format/tuned.h"
#include "layer/layer.h"
#include "os/paths.h"

/* A copy, since the application may change its environment. */
static const char *variable(const char *name)
{
    const char *value = clp_os_env(name);
    clp_buf copy = {0};
    if (value)
        clp_buf_puts(&copy, value);
    return copy.data;
}

/* Tuning leaves the general kernels to the driver, so that is no fallback. */
static void find_tuned(layer_settings *s)
{
    clp_list names = {0};
    bool has_bundles = false;
    clp_os_list(s->bundles, &names);
    for (size_t i = 0; i < names.count; i++) {
        has_bundles |= clp_equal(clp_path_ending(names.items[i]), ".clb");
        if (clp_equal(clp_path_ending(names.items[i]), CLP_TUNED_ENDING))
            clp_list_add(&s->tuned, names.items[i]);
    }
    s->tuned_folder = s->bundles;
    if (s->tuned.count && !has_bundles)
        s->bundles = NULL;
    clp_list_free(&names);
}

const layer_settings *layer_settings_get(void)
{
    static clp_mutex lock;
    static layer_settings settings;
    static bool is_read;
    clp_os_lock(&lock);
    if (!is_read) {
        unsigned failed_before = layer_failed_allocations();
        const char *strict = clp_os_env("CLPIPE_STRICT"),
                   *limit = clp_os_env("CLPIPE_RECORD_LIMIT");
        settings = (layer_settings){.flags = variable("CLPIPE_FLAGS"),
                                    .capture = variable("CLPIPE_CAPTURE"),
                                    .bundles = variable("CLPIPE_BUNDLES"),
                                    .record = variable("CLPIPE_RECORD"),
                                    .record_limit = CLP_RECORD_LIMIT,
                                    .summary = variable("CLPIPE_SUMMARY"),
                                    .temporary = variable("CLPIPE_TEMPORARY")};
        if (limit && !clp_parse_size(limit, &settings.record_limit))
            layer_warn("CLPIPE_RECORD_LIMIT=%s is no size such as 500M, and is ignored", limit);
        settings.names_programs = settings.capture || settings.bundles || settings.record;
        if (settings.bundles)
            find_tuned(&settings);
        settings.serves = settings.flags || settings.bundles;
        settings.needs_copies = strict && !clp_equal(strict, "0");
        settings.strict = settings.serves && settings.needs_copies;
        settings.are_incomplete = layer_failed_allocations() != failed_before;
    }
    is_read = true;
    clp_os_unlock(&lock);
    return &settings;
}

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

void layer_count_many(const char *event, unsigned long long count)
{
    if (count)
        add_line(event, (long long)count);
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
