#include "seam/loops.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/IteratedDominanceFrontier.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/MC/TargetRegistry.h> /* for Triple, whose own header has moved */
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/BreakCriticalEdges.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>
#include <llvm/Transforms/Utils/LoopPeel.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>

using namespace llvm;
using seam::loopOf;

namespace
{

/* A function's analyses, computed with no pass manager. */
struct Analyses {
    explicit Analyses(Function &function)
        : function(function), dominators(function), info(dominators), assumptions(function)
    {
    }

    ScalarEvolution &scalarEvolution()
    {
        static const TargetLibraryInfoImpl noLibrary{Triple()};
        static TargetLibraryInfo library(noLibrary);
        if (!scalars)
            scalars =
                std::make_unique<ScalarEvolution>(function, library, assumptions, dominators, info);
        return *scalars;
    }

    Function &function;
    DominatorTree dominators;
    LoopInfo info;
    AssumptionCache assumptions;
    std::unique_ptr<ScalarEvolution> scalars;
};

struct OwningTree : Analyses, seam_loop_tree {
    explicit OwningTree(Function &function)
        : Analyses(function),
          seam_loop_tree(info, [this]() -> ScalarEvolution & { return scalarEvolution(); })
    {
    }
};

/* The name of a loop's property. Empty for other metadata, such as a debug location. */
StringRef nameOf(const Metadata *property)
{
    const auto *node = dyn_cast_or_null<MDTuple>(property);
    if (!node || !node->getNumOperands())
        return "";
    const auto *name = dyn_cast_or_null<MDString>(node->getOperand(0));
    return name ? name->getString() : "";
}

} // namespace

seam_loop_tree *seam_loop_tree_new(LLVMValueRef function)
{
    return new OwningTree(*unwrap<Function>(function));
}

void seam_loop_tree_free(seam_loop_tree *tree)
{
    delete tree;
}

seam_loop *seam_loop_child(const seam_loop_tree *tree, const seam_loop *parent, size_t index)
{
    const auto &loops = parent ? loopOf(parent).getSubLoops() : tree->loops.getTopLevelLoops();
    return index < loops.size() ? wrap(loops[index]) : nullptr;
}

seam_loop *seam_loop_parent(const seam_loop *loop)
{
    return wrap(loopOf(loop).getParentLoop());
}

LLVMBasicBlockRef seam_loop_header(const seam_loop *loop)
{
    return wrap(loopOf(loop).getHeader());
}

LLVMBasicBlockRef seam_loop_preheader(const seam_loop *loop)
{
    return wrap(loopOf(loop).getLoopPreheader());
}

LLVMBasicBlockRef seam_loop_latch(const seam_loop *loop)
{
    return wrap(loopOf(loop).getLoopLatch());
}

bool seam_loop_contains(const seam_loop *loop, LLVMBasicBlockRef block)
{
    return loopOf(loop).contains(unwrap(block));
}

LLVMBasicBlockRef seam_loop_block(const seam_loop *loop, size_t index)
{
    ArrayRef<BasicBlock *> blocks = loopOf(loop).getBlocks();
    return index < blocks.size() ? wrap(blocks[index]) : nullptr;
}

size_t seam_loop_size(const seam_loop *loop)
{
    size_t size = 0;
    for (const BasicBlock *block : loopOf(loop).blocks())
        size += static_cast<size_t>(block->sizeWithoutDebug());
    return size;
}

unsigned seam_loop_trips(const seam_loop_tree *tree, const seam_loop *loop, bool *exact)
{
    ScalarEvolution &evolution = tree->evolution();
    SmallVector<BasicBlock *, 8> exits;
    loopOf(loop).getExitingBlocks(exits);
    unsigned trips = 0;
    for (const BasicBlock *exit : exits) {
        const unsigned count = evolution.getSmallConstantTripCount(&loopOf(loop), exit);
        if (count && (!trips || count < trips))
            trips = count;
    }
    *exact = trips != 0;
    return trips ? trips : evolution.getSmallConstantMaxTripCount(&loopOf(loop));
}

unsigned seam_signed_bits(const seam_loop_tree *tree, LLVMValueRef integer)
{
    ScalarEvolution &evolution = tree->evolution();
    return evolution.getSignedRange(evolution.getSCEV(unwrap(integer))).getMinSignedBits();
}

bool seam_is_never_negative(const seam_loop_tree *tree, LLVMValueRef integer, LLVMValueRef place)
{
    ScalarEvolution &evolution = tree->evolution();
    const SCEV *value = evolution.getSCEV(unwrap(integer));
    return evolution.isKnownPredicateAt(
        ICmpInst::ICMP_SGE, value, evolution.getZero(value->getType()), unwrap<Instruction>(place));
}

bool seam_loop_is_counted_by(const seam_loop_tree *tree, const seam_loop *loop,
                             bool (*is_given)(LLVMValueRef))
{
    const SCEV *count = tree->evolution().getBackedgeTakenCount(&loopOf(loop));
    if (isa<SCEVCouldNotCompute, SCEVConstant>(count))
        return false;
    const auto isOtherInput = [&](const SCEV *part) {
        if (isa<SCEVAddRecExpr>(part)) /* the counter of an outer loop */
            return true;
        const auto *leaf = dyn_cast<SCEVUnknown>(part);
        return leaf && !is_given(wrap(leaf->getValue()));
    };
    return !SCEVExprContains(count, isOtherInput);
}

unsigned seam_loop_peel(LLVMBasicBlockRef header, unsigned rounds, size_t most_size)
{
    const auto owner = std::make_unique<Analyses>(*unwrap(header)->getParent());
    Analyses &all = *owner;
    Loop *loop = all.info.getLoopFor(unwrap(header));
    const size_t roundsThatFit = most_size / (seam_loop_size(wrap(loop)) + 1);
    rounds = static_cast<unsigned>(std::min<size_t>(rounds, roundsThatFit));
    ScalarEvolution *evolution = &all.scalarEvolution();
    simplifyLoop(loop, &all.dominators, &all.info, evolution, &all.assumptions, nullptr, false);
    formLCSSARecursively(*loop->getOutermostLoop(), all.dominators, &all.info, evolution);
    if (!rounds || !canPeel(loop))
        return 0;
#if LLVM_VERSION_MAJOR >= 21
    ValueToValueMapTy copies;
    peelLoop(loop, rounds, false, &all.info, evolution, all.dominators, &all.assumptions, true,
             copies);
#elif LLVM_VERSION_MAJOR >= 16
    ValueToValueMapTy copies;
    peelLoop(loop, rounds, &all.info, evolution, all.dominators, &all.assumptions, true, copies);
#else
    peelLoop(loop, rounds, &all.info, evolution, all.dominators, &all.assumptions, true);
#endif
    return rounds;
}

LLVMMetadataRef seam_loop_property(const seam_loop *loop, const char *name)
{
    return wrap(findOptionMDForLoop(&loopOf(loop), name));
}

void seam_loop_replace(seam_loop *loop, const char *prefix, LLVMMetadataRef property)
{
    /* A loop's node has itself as its first operand, and then the properties. */
    SmallVector<Metadata *, 8> operands{nullptr};
    if (const MDNode *old = loopOf(loop).getLoopID())
        for (const MDOperand &operand : drop_begin(old->operands())) {
            const bool hasPrefix = nameOf(operand).rfind(prefix) == 0;
            if (!hasPrefix)
                operands.push_back(operand);
        }
    if (property)
        operands.push_back(unwrap(property));
    MDNode *id = nullptr;
    if (operands.size() > 1) {
        id = MDNode::getDistinct(loopOf(loop).getHeader()->getContext(), operands);
        id->replaceOperandWith(0, id);
    }
    loopOf(loop).setLoopID(id);
}

LLVMMetadataRef seam_loop_location(const seam_loop *loop)
{
    return wrap(loopOf(loop).getStartLoc().get());
}

void seam_each_controlling_block(LLVMValueRef *blocks, size_t count,
                                 void (*visit)(LLVMBasicBlockRef))
{
    SmallPtrSet<BasicBlock *, 16> controlled;
    for (size_t i = 0; i < count; i++)
        controlled.insert(unwrap<BasicBlock>(blocks[i]));
    PostDominatorTree tree(*unwrap<BasicBlock>(blocks[0])->getParent());
    ReverseIDFCalculator frontier(tree);
    SmallVector<BasicBlock *, 16> controlling;
    frontier.setDefiningBlocks(controlled);
    frontier.calculate(controlling);
    for (BasicBlock *block : controlling)
        visit(wrap(block));
}

void seam_give_loops_one_entry(LLVMValueRef function)
{
    Function &body = *unwrap<Function>(function);
    ReversePostOrderTraversal<const Function *> blocks(&body);
    if (!containsIrreducibleCFG<const BasicBlock *>(blocks, Analyses(body).info))
        return;
    FunctionAnalysisManager analyses;
    PassBuilder().registerFunctionAnalyses(analyses);
    FunctionPassManager passes;
    passes.addPass(LowerSwitchPass()); /* FixIrreduciblePass handles no switch */
    /* In LLVM 15 and 22, that pass can leave wrong phis or invalid IR if an edge is critical. */
    passes.addPass(BreakCriticalEdgesPass());
    passes.addPass(FixIrreduciblePass());
    passes.run(body, analyses);
}
