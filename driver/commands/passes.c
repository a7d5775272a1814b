/* `clpipe passes`: lists what --passes takes. Only clpipe-cc, which has LLVM, knows that. */
#include "commands/commands.h"
#include "common/compiler.h"

exit_status command_passes(command_line *line)
{
    if (line->operands.count)
        return fail(STATUS_BAD_USAGE, "'clpipe passes' takes no operand");
    return compiler_exec((clp_compile_request){.goal = CLP_PRINT_PASSES});
}
