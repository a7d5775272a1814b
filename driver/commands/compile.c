/* `clpipe INPUT...`, `passes` and `targets`: settles the profile; clpipe-cc does the rest. */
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
    if (o->output.folder && o->inputs.count > 1 &&
        (o->depfile.path || o->depfile.targets.count || o->output.symbol))
        return fail(STATUS_BAD_USAGE,
                    "-MF, -MT and --symbol name one output's; with --out-dir use -MD");
    if (o->language && !clp_has_word("cl clcpp ir spir", o->language))
        return fail(STATUS_BAD_USAGE, "-x %s: the kinds are cl, clcpp and ir", o->language);
    if (o->output.object && o->code.source.kernels.count)
        return fail(STATUS_BAD_USAGE, "-c keeps every function; give --kernel when linking");
    return STATUS_DONE;
}

static exit_status compile(const compile_options *o)
{
    output_plan plan;
    clp_list captured = {0}, profile = {0};
    exit_status status = check_usage(o);
    if (!status && find_captured(o, &captured)) {
        status = compile_captured(o, &captured);
        clp_list_free(&captured);
        return status;
    }
    clp_file_info first;
    if (!status && o->inputs.count == 1 && !clp_os_info(o->inputs.items[0], &first) &&
        first.is_folder)
        status =
            fail(STATUS_BAD_INPUT,
                 "%s is a folder with no captured program. 'clpipe exec --capture=DIR' captures "
                 "only what an application builds from source, so empty its own cache of binaries "
                 "first. To compile the files in a folder, name them",
                 o->inputs.items[0]);
    if (!status)
        status = output_plan_of(o, &plan);
    if (!status && (plan.forms & CLP_FORM_BIT(CLP_NATIVE)) && !o->output.preprocess &&
        !o->code.job.print_pipeline && !o->output.syntax_only)
        return compile_native(o, &plan);
    clp_list flags = {0};
    clp_list_extend(&flags, &o->code.flags);
    clp_list_extend(&flags, &o->output_flags);
    if (!status)
        status = profile_add_args(&o->code, &o->inputs, &profile);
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
    return status ? status : compile(&o);
}

exit_status command_passes(command_line *line)
{
    if (line->operands.count)
        return fail(STATUS_BAD_USAGE, "'clpipe passes' takes no operand");
    return compiler_exec((clp_compile_request){.goal = CLP_PRINT_PASSES});
}

exit_status command_targets(command_line *line)
{
    code_options o;
    exit_status status = code_options_of(line, &o);
    if (status)
        return status;
    if (line->operands.count)
        return fail(STATUS_BAD_USAGE, "'clpipe targets' takes no operand");
    return compiler_exec((clp_compile_request){.goal = CLP_PRINT_TARGETS, .flags = &o.flags});
}
