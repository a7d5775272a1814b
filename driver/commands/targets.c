/* `clpipe targets`: lists the forms and GPUs that this installation can build for. The targets are
 * in clpipe-cc, so cc/survey.c does the work. */
#include "commands/commands.h"
#include "common/compiler.h"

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
