/* A bundle's source image: each input with its headers in place, so that it needs no file. */
#include "base/text.h"
#include "cc/stages/stages.h"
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

static bool add_unit(unit *u, const char *path, clp_flattening *how, clp_buf *out, clp_buf *reason)
{
    clp_span data;
    if (files_read_input(&u->files, path, &data) || !files_is_source(u->options, path, data))
        return clp_fail(reason, "%s is not source", path);
    clp_buf forced = {0}, text = {0};
    for (size_t i = 0; i < u->options->includes.count; i++)
        clp_buf_printf(&forced, "#include \"%s\"\n", u->options->includes.items[i]);
    clp_clean_text(data, &text);
    bool ok =
        (!forced.size || clp_flatten(how, NULL, clp_buf_span(&forced), out, reason)) &&
        clp_flatten(how, clp_equal(path, "-") ? NULL : path, clp_buf_span(&text), out, reason);
    clp_buf_free(&forced);
    clp_buf_free(&text);
    return ok;
}

exit_status stage_source_image(unit *u)
{
    resolver r = {.inclusions = &u->inclusions};
    clp_flattening how = {.options = &u->build,
                          .resolve = resolve,
                          .user = &r,
                          .hide_folders = true,
                          .files = &u->files.dependencies};
    clp_buf units = {0}, reason = {0};
    clp_list needs = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < u->request.job->input_count; i++) {
        clp_buf_add(&units, "", i > 0);
        ok = add_unit(u, u->request.job->inputs[i], &how, &units, &reason);
    }
    if (ok && r.is_ambiguous)
        ok = clp_fail(&reason, "one #include names several files through a macro");
    /* Another -D could name another header, which the image does not have. */
    if (how.used_macro)
        clp_list_add(&needs, "same-options");
    if (ok)
        add_image(u, CLP_SOURCE, clp_buf_span(&units), &needs);
    else if (u->request.job->plan->is_default)
        warn("%s: the bundle has no source image: %s", u->name, reason.data);
    else
        fail(STATUS_BAD_INPUT, "%s: the source cannot go in a bundle: %s", u->name, reason.data);
    clp_list_free(&u->inclusions);
    clp_list_free(&needs);
    clp_buf_free(&units);
    clp_buf_free(&reason);
    return ok || u->request.job->plan->is_default ? STATUS_DONE : STATUS_BAD_INPUT;
}
