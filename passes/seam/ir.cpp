#include "seam/ir.h"

#include "seam/stream.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

LLVMTypeRef seam_pointee(LLVMTypeRef pointer)
{
    const Type *type = unwrap(pointer);
    return type->getNumContainedTypes() ? wrap(type->getContainedType(0)) : nullptr;
}

#if LLVM_VERSION_MAJOR >= 17
/* An image's type has the numbers of SPIR-V's OpTypeImage. */
static const char *nameOfImage(const TargetExtType &image)
{
    enum { DIMENSIONS, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED, FORMAT, ACCESS, NUMBER_COUNT };
    constexpr unsigned DIM_2D = 1;
    static const char *const byAccess[] = {"image2d_ro_t", "image2d_wo_t", "image2d_rw_t"};
    const ArrayRef<unsigned> numbers = image.int_params();
    const bool isPlain2d = numbers.size() == NUMBER_COUNT && numbers[DIMENSIONS] == DIM_2D &&
                           !numbers[DEPTH] && !numbers[ARRAYED] && !numbers[MULTISAMPLED] &&
                           numbers[ACCESS] < std::size(byAccess);
    return isPlain2d ? byAccess[numbers[ACCESS]] : "image";
}

static const char *nameOfHandle(const TargetExtType &handle)
{
    if (handle.getName() == "spirv.Image")
        return nameOfImage(handle);
    if (handle.getName() == "spirv.Sampler")
        return "sampler";
    if (handle.getName() == "spirv.Event")
        return "event";
    return "";
}
#endif

const char *seam_handle_name(LLVMTypeRef type)
{
#if LLVM_VERSION_MAJOR >= 17
    if (const auto *handle = dyn_cast<TargetExtType>(unwrap(type)))
        return nameOfHandle(*handle);
#endif
    /* With typed pointers, a handle points to a struct with a name such as opencl.sampler_t. */
    if (!unwrap(type)->isPointerTy())
        return "";
    const auto *pointee = dyn_cast_or_null<StructType>(unwrap(seam_pointee(type)));
    if (!pointee || !pointee->hasName())
        return "";
    StringRef name = pointee->getName();
    if (!name.consume_front("opencl."))
        return "";
    return name.data();
}

LLVMValueRef seam_case_value(LLVMValueRef branch, unsigned index)
{
    return wrap(std::next(unwrap<SwitchInst>(branch)->case_begin(), index - 1)->getCaseValue());
}

void seam_drop_dead_constant_users(LLVMValueRef constant)
{
    unwrap<Constant>(constant)->removeDeadConstantUsers();
}

void seam_copy_flags(LLVMValueRef to, LLVMValueRef from)
{
    if (auto *instruction = dyn_cast<Instruction>(unwrap(to)))
        instruction->copyIRFlags(unwrap(from));
}

float seam_allowed_ulp(LLVMValueRef operation)
{
    return unwrap<FPMathOperator>(operation)->getFPAccuracy();
}

bool seam_may_approximate(LLVMValueRef operation)
{
    return unwrap<FPMathOperator>(operation)->hasApproxFunc();
}

void seam_drop_poison_flags(LLVMValueRef instruction)
{
    unwrap<Instruction>(instruction)->dropPoisonGeneratingFlags();
}

unsigned long long seam_constant_bits(LLVMValueRef constant, unsigned first)
{
    const APInt &value = unwrap<ConstantInt>(constant)->getValue();
    return value.lshr(first).zextOrTrunc(64).getZExtValue();
}

bool seam_never_wraps_signed(LLVMValueRef operation)
{
    return unwrap<Instruction>(operation)->hasNoSignedWrap();
}

void seam_drop_unsigned_wrap_flag(LLVMValueRef operation)
{
    unwrap<Instruction>(operation)->setHasNoUnsignedWrap(false);
}

unsigned long long seam_known_zeros(LLVMValueRef instruction, unsigned index)
{
    const auto *user = unwrap<Instruction>(instruction);
    return computeKnownBits(user->getOperand(index), user->getModule()->getDataLayout())
        .Zero.getZExtValue();
}

bool seam_may_equal(LLVMValueRef integer, unsigned long long value)
{
    const auto *instruction = dyn_cast<Instruction>(unwrap(integer));
    if (!instruction)
        return true;
    const KnownBits known =
        computeKnownBits(instruction, instruction->getModule()->getDataLayout());
    const APInt bits = APInt(64, value).zextOrTrunc(known.getBitWidth());
    return known.One.isSubsetOf(bits) && !known.Zero.intersects(bits);
}

bool seam_constant_string(LLVMValueRef pointer, seam_writer out)
{
    StringRef text;
    bool found = getConstantStringInfo(unwrap(pointer), text);
    seam::WriterStream(out) << text;
    return found;
}

const char *seam_inline_assembly(LLVMValueRef code)
{
    return unwrap<InlineAsm>(code)->getAsmString().data();
}

LLVMValueRef seam_constant_base(LLVMTargetDataRef layout, LLVMValueRef pointer, long long *offset)
{
    int64_t bytes = 0;
    Value *base = GetPointerBaseWithConstantOffset(unwrap(pointer), bytes, *unwrap(layout));
    *offset = bytes;
    return wrap(base);
}

LLVMValueRef seam_expand_constant(LLVMValueRef expression, LLVMValueRef before)
{
    Instruction *instruction = unwrap<ConstantExpr>(expression)->getAsInstruction();
    IRBuilder<>(unwrap<Instruction>(before)).Insert(instruction);
    return wrap(instruction);
}

LLVMValueRef seam_gep_offset(LLVMValueRef gep)
{
    auto *instruction = unwrap<Instruction>(gep);
    IRBuilder<> builder(instruction);
#if LLVM_VERSION_MAJOR < 16
#define emitGEPOffset EmitGEPOffset
#endif
    return wrap(emitGEPOffset(&builder, instruction->getModule()->getDataLayout(), instruction));
}

LLVMBasicBlockRef seam_split_block(LLVMValueRef instruction)
{
    auto *first = unwrap<Instruction>(instruction);
    return wrap(first->getParent()->splitBasicBlock(first));
}

LLVMBasicBlockRef seam_split_edges(LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    return wrap(SplitBlockPredecessors(unwrap(to), {unwrap(from)}, ""));
}

LLVMBasicBlockRef seam_merge_edges(LLVMValueRef *from, size_t count, LLVMBasicBlockRef to)
{
    const ArrayRef<BasicBlock *> blocks(unwrap<BasicBlock>(from, static_cast<unsigned>(count)),
                                        count);
    return wrap(SplitBlockPredecessors(unwrap(to), blocks, ""));
}

void seam_move_cases(LLVMValueRef branch, unsigned count)
{
    auto *first = unwrap<SwitchInst>(branch);
    BasicBlock *from = first->getParent();
    BasicBlock *rest = BasicBlock::Create(from->getContext(), "", from->getParent());
    SwitchInst *second =
        IRBuilder<>(rest).CreateSwitch(first->getCondition(), first->getDefaultDest(), count);
    first->setDefaultDest(rest);
    first->setMetadata(LLVMContext::MD_prof, nullptr);
    for (unsigned i = 0; i < count; i++) {
        const auto last = std::prev(first->case_end());
        second->addCase(last->getCaseValue(), last->getCaseSuccessor());
        first->removeCase(last);
    }
    rest->replaceSuccessorsPhiUsesWith(from, rest);
}

void seam_group_predecessors(LLVMBasicBlockRef block, unsigned count)
{
    const auto &phi = cast<PHINode>(unwrap(block)->front());
    const std::vector<BasicBlock *> group(phi.block_end() - count, phi.block_end());
    SplitBlockPredecessors(unwrap(block), group, "");
}

void seam_mark_unreachable(LLVMBasicBlockRef block)
{
    changeToUnreachable(&*unwrap(block)->getFirstInsertionPt());
}

void seam_order_blocks(LLVMValueRef function)
{
    Function &body = *unwrap<Function>(function);
    EliminateUnreachableBlocks(body);
    BasicBlock *previous = nullptr;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&body)) {
        if (previous)
            block->moveAfter(previous);
        previous = block;
    }
}

void seam_move_before(LLVMValueRef instruction, LLVMValueRef before)
{
    auto *place = unwrap<Instruction>(before);
    unwrap<Instruction>(instruction)->moveBefore(*place->getParent(), place->getIterator());
}

void seam_promote(LLVMValueRef *variables, size_t count)
{
    SmallVector<AllocaInst *, 8> plain;
    for (size_t i = 0; i < count; i++)
        if (isAllocaPromotable(unwrap<AllocaInst>(variables[i])))
            plain.push_back(unwrap<AllocaInst>(variables[i]));
    if (plain.empty())
        return;
    DominatorTree dominators(*plain[0]->getFunction());
    PromoteMemToReg(plain, dominators);
}

void seam_erase_all(LLVMValueRef *instructions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        unwrap<Instruction>(instructions[i])->dropAllReferences();
    for (size_t i = 0; i < count; i++)
        unwrap<Instruction>(instructions[i])->eraseFromParent();
}

bool seam_is_dead(LLVMValueRef instruction)
{
    return isInstructionTriviallyDead(unwrap<Instruction>(instruction));
}

void seam_mark_pure(LLVMValueRef value)
{
    if (auto *call = dyn_cast<CallBase>(unwrap(value))) {
        call->setDoesNotAccessMemory();
        call->setDoesNotThrow();
        call->addFnAttr(Attribute::WillReturn);
        return;
    }
    unwrap<Function>(value)->setDoesNotAccessMemory();
    unwrap<Function>(value)->setDoesNotThrow();
    unwrap<Function>(value)->setWillReturn();
}

bool seam_only_reads(LLVMValueRef function)
{
    return unwrap<Function>(function)->onlyReadsMemory();
}

bool seam_is_target_intrinsic(LLVMValueRef function)
{
    return unwrap<Function>(function)->isTargetIntrinsic();
}

void seam_copy_function_attributes(LLVMValueRef to, LLVMValueRef from)
{
    for (const Attribute &attribute : unwrap<Function>(from)->getAttributes().getFnAttrs())
        unwrap<Function>(to)->addFnAttr(attribute);
}

bool seam_inline_call(LLVMValueRef call)
{
    InlineFunctionInfo info;
    return InlineFunction(*unwrap<CallBase>(call), info).isSuccess();
}

void seam_expand_memory_call(LLVMValueRef call)
{
    auto *instruction = unwrap<Instruction>(call);
    const TargetTransformInfo costs(instruction->getModule()->getDataLayout());
    if (auto *set = dyn_cast<MemSetInst>(instruction))
        expandMemSetAsLoop(set);
    else if (auto *move = dyn_cast<MemMoveInst>(instruction))
#if LLVM_VERSION_MAJOR >= 17
        expandMemMoveAsLoop(move, costs);
#else
        expandMemMoveAsLoop(move);
#endif
    else
        expandMemCpyAsLoop(cast<MemCpyInst>(instruction), costs);
}

void seam_start_lifetime(LLVMValueRef variable, LLVMValueRef before)
{
    IRBuilder<>(unwrap<Instruction>(before)).CreateLifetimeStart(unwrap(variable));
}

void seam_erase_named_metadata(LLVMModuleRef module, const char *name)
{
    if (NamedMDNode *node = unwrap(module)->getNamedMetadata(name))
        node->eraseFromParent();
}

void seam_erase_module_flag(LLVMModuleRef module, const char *name)
{
    NamedMDNode *flags = unwrap(module)->getModuleFlagsMetadata();
    if (!flags)
        return;
    constexpr unsigned FLAG_NAME = 1; /* a flag's operands are its behaviour, name and value */
    const SmallVector<MDNode *, 8> old(flags->operands());
    flags->clearOperands();
    for (MDNode *flag : old)
        if (cast<MDString>(flag->getOperand(FLAG_NAME))->getString() != name)
            flags->addOperand(flag);
    if (!flags->getNumOperands())
        flags->eraseFromParent();
}

bool seam_has_debug_output(LLVMModuleRef module)
{
    return !unwrap(module)->debug_compile_units().empty();
}

void seam_keep_only_lines(LLVMModuleRef module)
{
    stripNonLineTableDebugInfo(*unwrap(module));
}

void seam_set_struct_name(LLVMTypeRef type, const char *name)
{
    unwrap<StructType>(type)->setName(name);
}

void seam_each_struct(LLVMModuleRef module, void (*visit)(LLVMTypeRef))
{
    for (StructType *type : unwrap(module)->getIdentifiedStructTypes())
        visit(wrap(type));
}

void seam_write_bitcode(LLVMModuleRef module, seam_writer out)
{
    seam::WriterStream stream(out);
    WriteBitcodeToFile(*unwrap(module), stream);
}
