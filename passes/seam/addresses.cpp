#include "seam/addresses.h"

#include "seam/loops.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

static uint64_t alignmentOf(ScalarEvolution &evolution, const SCEV *address)
{
#if LLVM_VERSION_MAJOR < 17
    const uint32_t zeros = evolution.GetMinTrailingZeros(address);
#else
    const uint32_t zeros = evolution.getMinTrailingZeros(address);
#endif
    return uint64_t{1} << std::min(zeros, uint32_t{Value::MaxAlignmentExponent});
}

bool seam_address_is_in_argument(LLVMValueRef address)
{
    SmallVector<const Value *, 4> objects;
    getUnderlyingObjects(unwrap(address), objects);
    return all_of(objects, [](const Value *object) {
        return isa<Argument>(object) && !cast<Argument>(object)->hasPointeeInMemoryValueAttr();
    });
}

uint64_t seam_address_alignment(const seam_loop_tree *tree, LLVMValueRef address)
{
    ScalarEvolution &evolution = tree->evolution();
    return alignmentOf(evolution, evolution.getSCEV(unwrap(address)));
}

seam_walk seam_address_walk(const seam_loop_tree *tree, const seam_loop *loop, LLVMValueRef address)
{
    /* An index that is an int moves evenly only if it never wraps. The answer is a hint, so that
     * may be assumed. */
    ScalarEvolution &evolution = tree->evolution();
    PredicatedScalarEvolution assuming(evolution, seam::loopOf(loop));
    const SCEVAddRecExpr *walk = assuming.getAsAddRec(unwrap(address));
    if (!walk || walk->getLoop() != &seam::loopOf(loop))
        return {};
    const auto *step = dyn_cast<SCEVConstant>(walk->getStepRecurrence(evolution));
    if (!step)
        return {};
    return {step->getAPInt().getSExtValue(), alignmentOf(evolution, walk->getStart())};
}

bool seam_addresses_differ_by(const seam_loop_tree *tree, LLVMValueRef a, LLVMValueRef b,
                              uint64_t bytes)
{
    ScalarEvolution &evolution = tree->evolution();
    const SCEV *first = evolution.getSCEV(unwrap(a)), *second = evolution.getSCEV(unwrap(b));
    if (evolution.getPointerBase(first) != evolution.getPointerBase(second))
        return false;
    const auto *distance = dyn_cast<SCEVConstant>(evolution.getMinusSCEV(first, second));
    return distance && distance->getAPInt().abs() == bytes;
}
