#include "cc/reproduce.h"

#include "os/os.h"
#include "os/paths.h"
#include "source/flatten.h"
#include "source/text.h"

#include <stdlib.h>

/* Source is saved with its headers in place, where that can be done. */
static bool save_input(job *j, const char *input, const char *path)
{
    clp_span data;
    if (files_read_input(&j->files, input, &data))
        return false;
    clp_buf text = {0}, flat = {0}, reason = {0};
    clp_flattening how = {.options = &j->options->code.source.build};
    if (files_is_source(j->options, input, data) && clp_clean_text(data, &text) &&
        clp_flatten(&how, input, clp_buf_span(&text), &flat, &reason))
        data = clp_buf_span(&flat);
    else if (reason.size)
        inform("%s is saved without its headers: %s", input, reason.data);
    bool ok = !write_output(path, data);
    clp_buf_free(&text);
    clp_buf_free(&flat);
    clp_buf_free(&reason);
    return ok;
}

void save_reproducer(job *j, bool was_fallback)
{
    clp_buf folder = {0}, text = {0}, path = {0};
    clp_list args = {0};
    bool ok = !clp_os_temporary_folder("clpipe-failure", &folder);
    clp_list_extend(&args, &j->options->code.flags);
    clp_list_add(&args, was_fallback ? "-O0" : "--strict");
    clp_list_addf(&args, "-o%s/out%s", folder.data, j->plan->ending);
    for (size_t i = 0; ok && i < j->input_count; i++) {
        clp_list_addf(&args, "%s/%zu-%s", folder.data, i, clp_path_base(j->inputs[i]));
        ok = save_input(j, j->inputs[i], args.items[args.count - 1]);
    }
    clp_join_words(&args, &text);
    clp_buf_putc(&text, '\n');
    clp_buf_printf(&path, "%s/args", folder.data);
    if (ok && !write_output(path.data, clp_buf_span(&text)))
        inform("'clpipe @%s' repeats this; please send that folder with a bug report", path.data);
    clp_list_free(&args);
    clp_buf_free(&folder);
    clp_buf_free(&text);
    clp_buf_free(&path);
}
