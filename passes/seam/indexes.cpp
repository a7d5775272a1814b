#include "seam/indexes.h"

#include "seam/loops.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

static constexpr unsigned INDEX_BITS = 32;

static const SCEV *formulaOf(const seam_term *term)
{
    return reinterpret_cast<const SCEV *>(term);
}

static const seam_term *termOf(const SCEV *formula)
{
    return reinterpret_cast<const seam_term *>(formula);
}

bool seam_index_in_elements(const seam_loop_tree *tree, LLVMValueRef address, seam_indexed *parts)
{
    ScalarEvolution &evolution = tree->evolution();
    const DataLayout &layout = evolution.getDataLayout();
    Value *pointer = unwrap(address);
    APInt offset(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
    auto *element = dyn_cast<GetElementPtrInst>(
        pointer->stripAndAccumulateConstantOffsets(layout, offset, true));
    if (!element || !element->hasIndices() || element->getType() != pointer->getType())
        return false;

    SmallVector<Value *, 4> indexes(element->indices());
    const auto *first = dyn_cast<SExtInst>(indexes[0]);
    if (!first || !first->getSrcTy()->isIntegerTy(INDEX_BITS))
        return false;
    indexes[0] = Constant::getNullValue(first->getType());
    if (!all_of(indexes, [](const Value *index) { return isa<ConstantInt>(index); }))
        return false;
    Type *type = element->getSourceElementType();
    const uint64_t scale = layout.getTypeAllocSize(type);
    *parts = {wrap(element->getPointerOperand()), termOf(evolution.getSCEV(first->getOperand(0))),
              static_cast<unsigned>(scale),
              offset.getSExtValue() + layout.getIndexedOffsetInType(type, indexes)};
    return isUInt<INDEX_BITS - 1>(scale);
}

bool seam_index_in_bytes(const seam_loop_tree *tree, LLVMValueRef address, seam_indexed *parts)
{
    ScalarEvolution &evolution = tree->evolution();
    const SCEV *whole = evolution.getSCEV(unwrap(address));
    const auto *array = dyn_cast<SCEVUnknown>(evolution.getPointerBase(whole));
    if (!array)
        return false;
    Type *word = Type::getIntNTy(evolution.getContext(), INDEX_BITS);
    const SCEV *bytes = evolution.getTruncateOrNoop(evolution.removePointerBase(whole), word);
    *parts = {wrap(array->getValue()), termOf(bytes), 1, 0};
    return true;
}

const seam_term *seam_term_minus(const seam_loop_tree *tree, const seam_term *a, const seam_term *b)
{
    return termOf(tree->evolution().getMinusSCEV(formulaOf(a), formulaOf(b)));
}

bool seam_term_is_constant(const seam_term *term, int32_t *number)
{
    const auto *constant = dyn_cast<SCEVConstant>(formulaOf(term));
    if (constant)
        *number = static_cast<int32_t>(constant->getAPInt().getSExtValue());
    return constant != nullptr;
}

unsigned seam_term_size(const seam_term *term)
{
    return formulaOf(term)->getExpressionSize();
}

bool seam_term_has_counter(const seam_loop_tree *tree, const seam_term *term)
{
    return tree->evolution().containsAddRecurrence(formulaOf(term));
}

bool seam_term_walks(const seam_loop_tree *tree, const seam_term *term, const seam_loop *loop,
                     const seam_term **start, const seam_term **step)
{
    const auto *walk = dyn_cast<SCEVAddRecExpr>(formulaOf(term));
    if (!walk || walk->getLoop()->getHeader() != seam::loopOf(loop).getHeader() ||
        !walk->isAffine())
        return false;
    *start = termOf(walk->getStart());
    *step = termOf(walk->getStepRecurrence(tree->evolution()));
    return true;
}

LLVMValueRef seam_term_build(const seam_loop_tree *tree, const seam_term *term, LLVMValueRef before)
{
    ScalarEvolution &evolution = tree->evolution();
#if LLVM_VERSION_MAJOR >= 22
    SCEVExpander expander(evolution, "", false);
#else
    SCEVExpander expander(evolution, evolution.getDataLayout(), "", false);
#endif
    const SCEV *formula = formulaOf(term);
    auto *place = unwrap<Instruction>(before);
    if (!expander.isSafeToExpandAt(formula, place))
        return nullptr;
    return wrap(expander.expandCodeFor(formula, formula->getType(), place));
}
