#include "seam/accumulators.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopAccessAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/LoopVersioning.h>

using namespace llvm;

namespace
{

/* Past these, the copy and the test cost more than a store does. */
constexpr size_t MOST_INSTRUCTIONS = 200, MOST_CHECKS = 12;

/* The addresses that a loop of one block stores to in every round. */
SmallVector<const Value *> accumulatorsOf(const Loop &loop)
{
    SmallVector<const Value *> addresses;
    for (const Instruction &instruction : *loop.getHeader())
        if (const auto *store = dyn_cast<StoreInst>(&instruction))
            if (store->isSimple() && loop.isLoopInvariant(store->getPointerOperand()))
                addresses.push_back(store->getPointerOperand());
    return addresses;
}

bool isCandidate(const Loop &loop, const DominatorTree &dominators)
{
    return loop.getNumBlocks() == 1 && loop.getHeader()->size() <= MOST_INSTRUCTIONS &&
           loop.isLoopSimplifyForm() && loop.getExitBlock() && loop.isLCSSAForm(dominators) &&
           loop.isSafeToClone() && !accumulatorsOf(loop).empty();
}

bool canTestAccumulator(const Loop &loop, const LoopAccessInfo &accesses)
{
    const RuntimePointerChecking &checks = *accesses.getRuntimePointerChecking();
    if (accesses.hasConvergentOp() || !checks.Need || checks.getNumberOfChecks() > MOST_CHECKS)
        return false;
    const SmallVector<const Value *> accumulators = accumulatorsOf(loop);
    const auto holdsOne = [&](const RuntimeCheckingPtrGroup *group) {
        return any_of(group->Members, [&](unsigned member) {
            const Value *pointer = checks.getPointerInfo(member).PointerValue;
            return is_contained(accumulators, pointer);
        });
    };
    return any_of(checks.getChecks(), [&](const RuntimePointerCheck &check) {
        return holdsOne(check.first) || holdsOne(check.second);
    });
}

bool version(Loop &loop, Function &function, FunctionAnalysisManager &analyses)
{
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    if (!isCandidate(loop, dominators))
        return false;
    ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
#if LLVM_VERSION_MAJOR >= 16
    LoopAccessInfoManager &manager = analyses.getResult<LoopAccessAnalysis>(function);
    manager.clear(); /* what it knows is from before the last copy */
    const LoopAccessInfo &accesses = manager.getInfo(loop);
#else
    const LoopAccessInfo accesses(&loop, &evolution,
                                  &analyses.getResult<TargetLibraryAnalysis>(function),
                                  &analyses.getResult<AAManager>(function), &dominators, &loops);
#endif
    if (!canTestAccumulator(loop, accesses))
        return false;
    LoopVersioning versions(accesses, accesses.getRuntimePointerChecking()->getChecks(), &loop,
                            &loops, &dominators, &evolution);
    versions.versionLoop();
    versions.annotateLoopWithNoAlias();
    return true;
}

} // namespace

PreservedAnalyses seam::VersionAccumulators::run(Function &function,
                                                 FunctionAnalysisManager &analyses)
{
    bool changed = false;
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
        changed |= version(*loop, function, analyses);
    return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
