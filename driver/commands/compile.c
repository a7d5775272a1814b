/* `clpipe INPUT...`. Usually it only does what needs OpenCL, which is to turn --device or --profile
 * into plain arguments, and then replaces itself with clpipe-cc. Two kinds of compile need
 * clpipe-cc several times, and so stay in this process: those of captured.h and of native.h. */
#include "commands/captured.h"
#include "commands/commands.h"
#include "commands/native.h"
#include "common/compiler.h"
#include "devices/profile.h"
#include "options/output.h"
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

static bool needs_driver(const compile_options *o, const output_plan *plan)
{
    return plan->goal == GOAL_COMPILE && (plan->forms & CLP_FORM_BIT(CLP_NATIVE)) &&
           !o->code.job.print_pipeline;
}

/* Returns only after a failure. */
static exit_status become_compiler(const compile_options *o)
{
    clp_list flags = {0}, profile = {0};
    clp_list_extend(&flags, &o->code.flags);
    clp_list_extend(&flags, &o->output_flags);
    exit_status status = profile_add_args(&o->code, &o->inputs, &profile);
    if (!status)
        status = compiler_exec((clp_compile_request){
            .goal = CLP_MAKE_FILES, .inputs = &o->inputs, .profile = &profile, .flags = &flags});
    clp_list_free(&profile);
    clp_list_free(&flags);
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
    output_plan plan;
    status = output_plan_of(&o, &plan);
    if (status)
        return status;
    if (needs_driver(&o, &plan))
        return compile_native(&o, &plan);
    return become_compiler(&o);
}
