/* Compiles a folder that `clpipe exec --capture` wrote: NAME.cl, with NAME.options and
 * NAME.profile as response files, becomes NAME.clb. */
#include "base/text.h"
#include "commands/commands.h"
#include "common/compiler.h"
#include "devices/profile.h"
#include "options/output.h"
#include "os/os.h"

/* Reads the words of NAME.ENDING. */
static exit_status read_words(const char *stem, const char *ending, clp_list *words)
{
    clp_buf path = {0}, raw = {0}, text = {0};
    clp_buf_printf(&path, "%s%s", stem, ending);
    exit_status status = read_input(path.data, &raw);
    if (!status &&
        !(clp_clean_text(clp_buf_span(&raw), &text) && clp_split_words(clp_buf_str(&text), words)))
        status =
            fail(STATUS_BAD_USAGE, "%s is not text, or a quote in it is not closed", path.data);
    clp_buf_free(&path);
    clp_buf_free(&raw);
    clp_buf_free(&text);
    return status;
}

/* `target` is NULL for the device that the program was captured on. */
static exit_status compile_one(const options *o, const clp_list *target, clp_form_set forms,
                               clp_span name)
{
    clp_list paths = {0}, profile = {0}, build_options = {0};
    clp_list_addf(&paths, "%s/%.*s", o->operands.items[0], (int)name.size, name.data);
    clp_list_addf(&paths, "%s.cl", paths.items[0]);
    clp_list_addf(&paths, "%s/%.*s.clb", o->out_dir, (int)name.size, name.data);
    exit_status status = read_words(paths.items[0], ".profile", &profile);
    if (!status)
        status = read_words(paths.items[0], ".options", &build_options);
    const char *arch = o->arches.count ? o->arches.items[0] : clp_list_value(&profile, "--arch=");
    if (!forms)
        forms = clp_default_forms(arch) & ~CLP_FORM_BIT(CLP_SOURCE);
    if (!status)
        status = compiler_run((clp_compile_request){.inputs = CLP_LIST_OF(paths.items[1]),
                                                    .profile = target ? target : &profile,
                                                    .forms = forms,
                                                    .build_options = &build_options,
                                                    .flags = &o->code_flags,
                                                    .output = paths.items[2]},
                              NULL);
    clp_list_free(&paths);
    clp_list_free(&profile);
    clp_list_free(&build_options);
    return status;
}

exit_status compile_captured(const options *o, const clp_list *names)
{
    const char *folder = o->operands.items[0];
    if (!o->out_dir || clp_list_has(&o->emit, "native"))
        return fail(
            STATUS_BAD_USAGE,
            "%s holds captured programs, which need --out-dir, and a form other than native",
            folder);
    clp_list target = {0};
    output_plan plan;
    exit_status status = output_plan_of(o, &plan);
    if (!status)
        status = profile_add_args(o, &target);
    exit_status worst = status;
    clp_os_make_folders(o->out_dir, false); /* a failure shows in the first write */
    for (size_t i = 0; !status && i < names->count; i++) {
        exit_status one =
            compile_one(o, o->profile || o->device ? &target : NULL,
                        plan.is_default ? 0 : plan.forms, clp_path_stem(names->items[i]));
        worst = one > worst ? one : worst;
    }
    clp_list_free(&target);
    return worst;
}

bool find_captured(const options *o, clp_list *names)
{
    if (o->operands.count == 1)
        clp_os_list(o->operands.items[0], names);
    for (size_t i = names->count; i-- > 0;)
        if (!clp_equal(clp_path_ending(names->items[i]), ".options"))
            clp_list_remove(names, i);
    clp_list_sort(names);
    return names->count != 0;
}
