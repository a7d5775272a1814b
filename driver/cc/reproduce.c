#include "cc/reproduce.h"

#include "common/whole_files.h"
#include "os/os.h"
#include "os/paths.h"
#include "source/flatten.h"
#include "source/text.h"

#include <stdlib.h>

/* Saves the input at `path`. Source gets its headers put in place, where that can be done. */
static exit_status save_input(job *j, const code_options *o, const char *input, const char *path)
{
    clp_span data;
    exit_status status = files_read_input(&j->files, input, &data);
    if (status)
        return status;
    clp_buf text = {0}, flat = {0}, reason = {0};
    if (files_is_source(j->options->language, input, data) && clp_clean_text(data, &text)) {
        clp_flattening how = {.options = &o->source.build};
        if (clp_flatten(&how, input, clp_buf_span(&text), &flat, &reason))
            data = clp_buf_span(&flat);
        else if (reason.size)
            inform("%s is saved without its headers: %s", input, reason.data);
    }
    status = write_output(path, data);
    clp_buf_free(&text);
    clp_buf_free(&flat);
    clp_buf_free(&reason);
    return status;
}

static void save_response_file(const char *folder, const clp_list *args)
{
    clp_buf text = {0}, path = {0};
    clp_join_words(args, &text);
    clp_buf_putc(&text, '\n');
    clp_buf_printf(&path, "%s/args", folder);
    if (write_output(path.data, clp_buf_span(&text)) == STATUS_DONE)
        inform("'clpipe @%s' repeats this; please send that folder with a bug report", path.data);
    clp_buf_free(&text);
    clp_buf_free(&path);
}

static void fill_folder(job *j, const unit_request *unit, const char *folder)
{
    const compile_options *o = &unit->variant->options;
    clp_list args = {0};
    clp_list_extend(&args, &o->code.flags);
    /* Either flag makes the first try the one that failed, with no second try to hide that. */
    clp_list_add(&args, unit->is_fallback ? "-O0" : "--strict");
    for (size_t i = 0; i < o->output.emit.count; i++)
        clp_list_addf(&args, "--emit=%s", o->output.emit.items[i]);
    clp_list_addf(&args, "-o%s/out%s", folder, j->plan->ending);
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < j->input_count; i++) {
        clp_list_addf(&args, "%s/%zu-%s", folder, i, clp_path_base(j->inputs[i]));
        const char *saved_as = args.items[args.count - 1];
        status = save_input(j, &o->code, j->inputs[i], saved_as);
    }
    if (!status)
        save_response_file(folder, &args);
    clp_list_free(&args);
}

void save_reproducer(job *j, const unit_request *unit)
{
    clp_buf folder = {0};
    if (clp_os_temporary_folder("clpipe-failure", &folder) == 0)
        fill_folder(j, unit, folder.data);
    clp_buf_free(&folder);
}
