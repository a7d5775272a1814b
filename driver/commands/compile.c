/* `clpipe INPUT...`. Usually it only does what needs OpenCL, which is to turn --device or --profile
 * into plain arguments, and then replaces itself with clpipe-cc. Two kinds of compile need
 * clpipe-cc several times, and so stay in this process: those of captured.h and of native.h.
 * Merging bundles, in merge.h, does not need it at all. */
#include "commands/captured.h"
#include "commands/commands.h"
#include "commands/merge.h"
#include "commands/native.h"
#include "common/compiler.h"
#include "devices/variant_devices.h"
#include "os/os.h"

static exit_status check_usage(const compile_options *o)
{
    if (o->output.path && o->output.folder)
        return fail(STATUS_BAD_USAGE, "-o names one output and --out-dir many; give only one");
    bool has_several_outputs = o->output.folder && o->inputs.count > 1;
    if (has_several_outputs && (o->depfile.path || o->depfile.targets.count || o->output.symbol))
        return fail(STATUS_BAD_USAGE,
                    "-MF, -MT and --symbol name one output's; with --out-dir use -MD");
    if (o->language && !clp_has_word("cl clcpp ir spir", o->language))
        return fail(STATUS_BAD_USAGE, "-x %s: the kinds are cl, clcpp and ir", o->language);
    if (o->output.object && o->code.source.kernels.count)
        return fail(STATUS_BAD_USAGE, "-c keeps every function; give --kernel when linking");
    return STATUS_DONE;
}

static bool names_one_folder(const clp_list *inputs)
{
    clp_file_info info;
    return inputs->count == 1 && clp_os_info(inputs->items[0], &info) == 0 && info.is_folder;
}

static bool needs_driver(const variant_list *variants)
{
    for (size_t i = 0; i < variants->count; i++) {
        const variant *v = &variants->items[i];
        if (v->plan.goal == GOAL_COMPILE && (v->plan.forms & CLP_FORM_BIT(CLP_NATIVE)))
            return !v->options.code.job.print_pipeline;
    }
    return false;
}

/* Returns only after a failure. */
static exit_status become_compiler(const compile_options *o, const variant_list *variants)
{
    clp_list flags = {0};
    clp_list_extend(&flags, &o->code.flags);
    clp_list_extend(&flags, &o->output_flags);
    clp_list_extend(&flags, &o->device_flags);
    exit_status status = variant_devices_add_args(variants, &o->inputs, &flags);
    if (!status)
        status = compiler_exec(
            (clp_compile_request){.goal = CLP_MAKE_FILES, .inputs = &o->inputs, .flags = &flags});
    clp_list_free(&flags);
    return status;
}

static exit_status compile_variants(const command_line *line, const compile_options *o)
{
    variant_list variants;
    exit_status status = variants_of(line, o, &variants);
    if (!status && needs_driver(&variants))
        status = compile_native(o, &variants);
    else if (!status)
        status = become_compiler(o, &variants);
    variants_free(&variants);
    return status;
}

exit_status command_compile(command_line *line)
{
    compile_options o;
    exit_status status = compile_options_of(line, &o);
    if (!status)
        status = check_usage(&o);
    if (status)
        return status;
    if (names_one_folder(&o.inputs))
        return compile_captured(&o);
    if (merge_is_asked(&o))
        return merge_bundles(line, &o);
    return compile_variants(line, &o);
}
