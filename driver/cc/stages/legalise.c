/* The legalise stage: the target rewrites what its forms have no word for.
 *
 * If the target cannot do that, it matters who made the code. After the optimiser, the failure is a
 * bug of clpipe's, and the unit may be tried again at -O0. Where no optimiser has run, the program
 * itself has what the forms cannot hold, and they are refused. */
#include "cc/stages/stages.h"

#include <llvm-c/Analysis.h>

static bool was_optimised(const unit *u)
{
    bool has_own_passes = u->options->code.pipeline.passes && !u->request.is_fallback;
    return has_own_passes || !unit_has_level(u, "0");
}

static target_status verify(target_code *code)
{
    char *problem = NULL;
    target_status status = TARGET_DONE;
    if (LLVMVerifyModule(code->module, LLVMReturnStatusAction, &problem))
        status = target_fail(code, TARGET_BUG, "the passes left invalid IR: %.500s", problem);
    LLVMDisposeMessage(problem);
    return status;
}

exit_status stage_legalise(unit *u)
{
    clp_buf error = {0};
    target_status status = TARGET_DONE;
    u->progress->may_fall_back = was_optimised(u);
    if (u->request.target->legalise(&u->code, &error))
        status = verify(&u->code);
    else if (was_optimised(u))
        status = target_fail(&u->code, TARGET_BUG, "%s", error.data);
    else
        target_refuse(&u->code, u->code.forms, "%s", error.data);
    clp_buf_free(&error);
    return unit_report(u, status);
}
