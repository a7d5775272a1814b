// A pass plugin: it turns a float division by a constant into a multiplication.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

using namespace llvm;

struct Reciprocal : PassInfoMixin<Reciprocal> {
    PreservedAnalyses run(Function &function, FunctionAnalysisManager &)
    {
        for (Instruction &at : make_early_inc_range(instructions(function))) {
            if (at.getOpcode() != Instruction::FDiv || !isa<Constant>(at.getOperand(1)))
                continue;
            IRBuilder<> builder(&at);
            Value *inverse = builder.CreateFDiv(ConstantFP::get(at.getType(), 1), at.getOperand(1));
            at.replaceAllUsesWith(builder.CreateFMul(at.getOperand(0), inverse));
            at.eraseFromParent();
        }
        return PreservedAnalyses::none();
    }
};

static bool addPass(StringRef name, FunctionPassManager &passes,
                    ArrayRef<PassBuilder::PipelineElement>)
{
    if (name == "reciprocal")
        passes.addPass(Reciprocal());
    return name == "reciprocal";
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo()
{
    return {LLVM_PLUGIN_API_VERSION, "reciprocal", "1",
            [](PassBuilder &builder) { builder.registerPipelineParsingCallback(addPass); }};
}
