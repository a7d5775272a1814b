/* Compiles a folder that `clpipe exec --capture` wrote: NAME.cl, with NAME.options and
 * NAME.profile as response files, becomes NAME.clb. */
#include "commands/commands.h"
#include "common/compiler.h"
#include "devices/profile.h"
#include "os/os.h"

static exit_status compile_one(const options *o, const clp_list *target, const char *folder,
                               clp_span name)
{
    clp_list args = {0};
    clp_buf output = {0}, profile = {0};
    clp_list_addf(&args, "@%s/%.*s.profile", folder, (int)name.size, name.data);
    exit_status status = read_input(args.items[0] + 1, &profile);
    if (o->profile || o->device) {
        clp_list_remove(&args, 0);
        clp_list_extend(&args, target);
    }
    clp_list_addf(&args, "@%s/%.*s.options", folder, (int)name.size, name.data);
    clp_list_extend(&args, &o->code_flags);
    for (size_t i = 0; i < o->emit.count; i++)
        clp_list_addf(&args, "--emit=%s", o->emit.items[i]);
    bool is_nvidia = o->arches.count || clp_span_find(clp_buf_span(&profile), "--arch=");
    if (!o->emit.count)
        clp_list_add(&args, is_nvidia ? "--emit=ptx" : "--emit=spirv,spir");
    clp_list_addf(&args, "-o%s/%.*s.clb", o->out_dir, (int)name.size, name.data);
    clp_list_add(&args, "--");
    clp_list_addf(&args, "%s/%.*s.cl", folder, (int)name.size, name.data);
    if (!status)
        status = compiler_run(&args, &output, NULL);
    clp_list_free(&args);
    clp_buf_free(&output);
    clp_buf_free(&profile);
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
    exit_status status = profile_add_args(o, &target), worst = status;
    clp_os_make_folders(o->out_dir, false); /* a failure shows in the first write */
    for (size_t i = 0; !status && i < names->count; i++) {
        exit_status one = compile_one(o, &target, folder, clp_path_stem(names->items[i]));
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
