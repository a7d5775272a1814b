#include "seam/remarks.h"

#include "seam/loops.hpp"

#include <llvm/IR/DiagnosticInfo.h>

using namespace llvm;

static void remark(const DiagnosticLocation &place, const BasicBlock &block, const char *pass,
                   bool isMissed, const char *text)
{
    if (isMissed)
        block.getContext().diagnose(OptimizationRemarkMissed(pass, pass, place, &block) << text);
    else
        block.getContext().diagnose(OptimizationRemark(pass, pass, place, &block) << text);
}

void seam_remark_on_function(LLVMValueRef function, const char *pass, bool is_missed,
                             const char *text)
{
    const Function &body = *unwrap<Function>(function);
    remark(body.getSubprogram(), body.getEntryBlock(), pass, is_missed, text);
}

void seam_remark_on_loop(const seam_loop *loop, const char *pass, bool is_missed, const char *text)
{
    const Loop &found = seam::loopOf(loop);
    remark(found.getStartLoc(), *found.getHeader(), pass, is_missed, text);
}
