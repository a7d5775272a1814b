#include "seam/accumulators.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopAccessAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/LoopVersioning.h>

using namespace llvm;

namespace
{

/* Past these, the copy and the test cost more than a store does. */
constexpr size_t MOST_INSTRUCTIONS = 200, MOST_CHECKS = 12;
/* Each holds a register until it is used. */
constexpr size_t MOST_HOISTED = 16;

/* Whether the next round goes on from that value, as that of a running total does. */
bool isCarried(const Loop &loop, const Value *value)
{
    return any_of(loop.getHeader()->phis(), [&](const PHINode &phi) {
        return phi.getIncomingValueForBlock(loop.getHeader()) == value;
    });
}

/* Where a loop of one block stores its sums in every round. */
SmallVector<const Value *> accumulatorsOf(const Loop &loop)
{
    SmallVector<const Value *> addresses;
    for (const Instruction &instruction : *loop.getHeader())
        if (const auto *store = dyn_cast<StoreInst>(&instruction))
            if (store->isSimple() && (loop.isLoopInvariant(store->getPointerOperand()) ||
                                      isCarried(loop, store->getValueOperand())))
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

/* Moves what `value` is computed from, and then itself. False when some of it must stay. */
bool moveBefore(Value *value, Instruction &place)
{
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || instruction->getParent() != place.getParent() ||
        instruction->comesBefore(&place))
        return true;
    if (instruction->mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(instruction) ||
        !all_of(instruction->operands(),
                [&](Value *operand) { return moveBefore(operand, place); }))
        return false;
    instruction->moveBefore(*place.getParent(), place.getIterator());
    return true;
}

/* Only loads with a scope move, which those of a tested copy have. */
void hoistLoads(BasicBlock &block, AAResults &aliases)
{
    SmallVector<Instruction *> stores;
    size_t moved = 0;
    for (Instruction &instruction : make_early_inc_range(block)) {
        auto *load = dyn_cast<LoadInst>(&instruction);
        auto *store = dyn_cast<StoreInst>(&instruction);
        const auto changesIt = [&](Instruction *earlier) {
            return isModSet(aliases.getModRefInfo(earlier, MemoryLocation::get(load)));
        };
        if (store && store->isSimple()) {
            stores.push_back(store);
        } else if (instruction.mayHaveSideEffects() || moved == MOST_HOISTED) {
            return;
        } else if (load && load->hasMetadata(LLVMContext::MD_alias_scope) && !stores.empty() &&
                   none_of(stores, changesIt) &&
                   moveBefore(load->getPointerOperand(), *stores[0])) {
            load->moveBefore(block, stores[0]->getIterator());
            moved++;
        }
    }
}

} // namespace

PreservedAnalyses seam::HoistLoads::run(Function &function, FunctionAnalysisManager &analyses)
{
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
        if (loop->getNumBlocks() == 1)
            hoistLoads(*loop->getHeader(), analyses.getResult<AAManager>(function));
    return PreservedAnalyses::allInSet<CFGAnalyses>();
}

PreservedAnalyses seam::VersionAccumulators::run(Function &function,
                                                 FunctionAnalysisManager &analyses)
{
    bool changed = false;
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
        changed |= version(*loop, function, analyses);
    return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
