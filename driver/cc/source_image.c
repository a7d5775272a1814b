/* A bundle's source image: each input with its headers in place, so that it needs no file. */
#include "base/text.h"
#include "cc/job.h"
#include "os/os.h"
#include "source/flatten.h"

#include <stdlib.h>

typedef struct {
    const clp_list *inclusions;
    bool is_ambiguous;
} resolver;

static bool is_same_file(const char *a, const char *b)
{
    clp_file_info first, second;
    return clp_os_info(a, &first) == 0 && clp_os_info(b, &second) == 0 &&
           first.device == second.device && first.inode == second.inode;
}

/* Clang has seen what a macro's #include meant, which may change from one time to the next. */
static const char *resolve(void *user, const char *includer, unsigned line)
{
    resolver *r = user;
    const char *found = NULL;
    for (size_t i = 0; includer && i + 1 < r->inclusions->count; i += 2) {
        char *name;
        const char *header = r->inclusions->items[i + 1];
        if (strtoul(r->inclusions->items[i], &name, 10) != line ||
            !is_same_file(name + 1, includer))
            continue;
        r->is_ambiguous |= found && !is_same_file(found, header);
        found = header;
    }
    return found;
}

static bool add_unit(job *j, const char *path, clp_flattening *how, clp_buf *out, clp_buf *reason)
{
    clp_span data;
    if (job_read_input(j, path, &data) || !job_is_source(j, path, data))
        return clp_fail(reason, "%s is not source", path);
    clp_buf forced = {0}, text = {0};
    for (size_t i = 0; i < j->options->includes.count; i++)
        clp_buf_printf(&forced, "#include \"%s\"\n", j->options->includes.items[i]);
    clp_clean_text(data, &text);
    bool ok =
        (!forced.size || clp_flatten(how, NULL, clp_buf_span(&forced), out, reason)) &&
        clp_flatten(how, clp_equal(path, "-") ? NULL : path, clp_buf_span(&text), out, reason);
    clp_buf_free(&forced);
    clp_buf_free(&text);
    return ok;
}

exit_status add_source_image(job *j)
{
    resolver r = {.inclusions = &j->inclusions};
    clp_flattening how = {.options = &j->build,
                          .resolve = resolve,
                          .user = &r,
                          .hide_folders = true,
                          .files = &j->dependencies};
    clp_buf units = {0}, reason = {0};
    clp_list needs = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < j->input_count; i++) {
        clp_buf_add(&units, "", i > 0);
        ok = add_unit(j, j->inputs[i], &how, &units, &reason);
    }
    if (ok && r.is_ambiguous)
        ok = clp_fail(&reason, "one #include names several files through a macro");
    /* Another -D could name another header, which the image does not have. */
    if (how.used_macro)
        clp_list_add(&needs, "same-options");
    if (ok)
        add_image(j, CLP_SOURCE, clp_buf_span(&units), &needs);
    else if (j->plan->is_default)
        warn("%s: the bundle has no source image: %s", j->inputs[0], reason.data);
    else
        fail(STATUS_BAD_INPUT, "%s: the source cannot go in a bundle: %s", j->inputs[0],
             reason.data);
    clp_list_free(&j->inclusions);
    clp_list_free(&needs);
    clp_buf_free(&units);
    clp_buf_free(&reason);
    return ok || j->plan->is_default ? STATUS_DONE : STATUS_BAD_INPUT;
}
