/* The legalise stage. A failure there is the input's fault only where no optimiser has run. */
#include "cc/stages/stages.h"

#include <llvm-c/Analysis.h>

exit_status stage_legalise(unit *u)
{
    bool is_fallback = u->request.is_fallback;
    bool was_optimised = !clp_equal(unit_level(u->options, is_fallback), "0") ||
                         (u->options->code.pipeline.passes && !is_fallback);
    clp_buf error = {0};
    char *problem = NULL;
    target_status status = TARGET_DONE;
    u->progress->may_fall_back = was_optimised;
    if (u->request.target->legalise(&u->code, &error)) {
        if (LLVMVerifyModule(u->code.module, LLVMReturnStatusAction, &problem))
            status =
                target_fail(&u->code, TARGET_BUG, "the passes left invalid IR: %.500s", problem);
    } else if (was_optimised) {
        status = target_fail(&u->code, TARGET_BUG, "%s", error.data);
    } else {
        target_refuse(&u->code, u->code.forms, "%s", error.data);
    }
    LLVMDisposeMessage(problem);
    clp_buf_free(&error);
    return unit_report(u, status);
}
