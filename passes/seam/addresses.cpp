#include "seam/addresses.h"

#include "seam/loops.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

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

namespace
{

/* An address of the form &argument[index] + bytes, whose index fits an int. */
struct IndexedAddress {
    IndexedAddress(ScalarEvolution &evolution, Value *address)
    {
        const DataLayout &layout = evolution.getDataLayout();
        auto *step =
            dyn_cast<GetElementPtrInst>(GetPointerBaseWithConstantOffset(address, bytes, layout));
        if (!step || step->getNumIndices() != 1)
            return;
        if (!step->getOperand(1)->getType()->isIntegerTy() ||
            ComputeMaxSignificantBits(step->getOperand(1), layout) > 32)
            return;
        const SCEV *wide = evolution.getSCEV(step->getOperand(1));
        argument = dyn_cast<Argument>(step->getPointerOperand()->stripPointerCasts());
        element = step->getSourceElementType();
        index = evolution.getTruncateOrSignExtend(wide, Type::getInt32Ty(address->getContext()));
    }

    const Argument *argument = nullptr; /* null for an address of any other form */
    Type *element = nullptr;
    const SCEV *index = nullptr;
    int64_t bytes = 0;
};

/* A difference that is far from wrapping an int, or none. */
bool isSmallConstant(const SCEV *difference, long long *value)
{
    const auto *constant = dyn_cast<SCEVConstant>(difference);
    if (!constant || !constant->getAPInt().isSignedIntN(30))
        return false;
    *value = constant->getAPInt().getSExtValue();
    return true;
}

/* LLVM must allow for an index that has wrapped from the largest int to the least. But an argument
 * is the start of a buffer, so an index that is accessed is not negative. Two such indexes differ
 * by just what their 32 bits do. */
bool differByIndex(ScalarEvolution &evolution, Value *from, Value *to, long long *bytes)
{
    const IndexedAddress first(evolution, from), second(evolution, to);
    long long elements = 0;
    if (!first.argument || first.argument != second.argument || first.element != second.element ||
        !isSmallConstant(evolution.getMinusSCEV(second.index, first.index), &elements))
        return false;
    const uint64_t size = evolution.getDataLayout().getTypeAllocSize(first.element);
    *bytes = elements * static_cast<long long>(size) + second.bytes - first.bytes;
    return true;
}

} // namespace

bool seam_address_distance(const seam_loop_tree *tree, LLVMValueRef from, LLVMValueRef to,
                           long long *bytes)
{
    ScalarEvolution &evolution = tree->evolution();
    const SCEV *first = evolution.getSCEV(unwrap(from)), *second = evolution.getSCEV(unwrap(to));
    if (evolution.getPointerBase(first) != evolution.getPointerBase(second))
        return false;
    return isSmallConstant(evolution.getMinusSCEV(second, first), bytes) ||
           differByIndex(evolution, unwrap(from), unwrap(to), bytes);
}

#if LLVM_VERSION_MAJOR < 18
void seam_restore_sums(LLVMValueRef function)
{
    Function &body = *unwrap<Function>(function);
    AssumptionCache assumptions(body);
    const DominatorTree dominators(body);
    SmallVector<Instruction *, 16> sums;
    for (Instruction &at : instructions(body))
        if (at.getOpcode() == Instruction::Or && at.getType()->isIntegerTy() &&
            haveNoCommonBitsSet(at.getOperand(0), at.getOperand(1),
                                body.getParent()->getDataLayout(), &assumptions, &at, &dominators))
            sums.push_back(&at);
    for (Instruction *at : sums) {
        at->replaceAllUsesWith(
            IRBuilder<>(at).CreateAdd(at->getOperand(0), at->getOperand(1), "", true, true));
        at->eraseFromParent();
    }
}
#else
void seam_restore_sums(LLVMValueRef) {}
#endif
