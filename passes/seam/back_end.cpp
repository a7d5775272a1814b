#include "seam/back_end.h"

#include "seam/stream.hpp"

#include <llvm/CodeGen/StackProtector.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Pass.h>
#include <llvm/Target/TargetMachine.h>

#include <vector>

using namespace llvm;

#if LLVM_VERSION_MAJOR >= 18
static constexpr auto ASSEMBLY = CodeGenFileType::AssemblyFile;
static constexpr auto OBJECT = CodeGenFileType::ObjectFile;
#else
static constexpr auto ASSEMBLY = CGFT_AssemblyFile;
static constexpr auto OBJECT = CGFT_ObjectFile;
#endif

namespace
{

/* Runs a hook as a pass of the legacy pass manager, which back ends still use. */
struct HookPass : FunctionPass {
    explicit HookPass(const seam_hook &hook) : FunctionPass(id), run(hook.run) {}
    StringRef getPassName() const override { return "A pass of clpipe's"; }
    /* The back end cannot run the stack protector's analysis a second time. */
    void getAnalysisUsage(AnalysisUsage &usage) const override
    {
        usage.setPreservesCFG();
        usage.addPreserved<StackProtector>();
    }
    bool runOnFunction(Function &function) override
    {
        run(wrap(&function));
        return true;
    }

    static inline char id;
    void (*run)(LLVMValueRef function);
};

/* A back end adds its passes one by one, which is the only chance to get between them. */
struct HookedPasses : legacy::PassManager {
    void add(Pass *pass) override
    {
        auto isDue = [pass](const seam_hook &hook) { return pass->getPassName() == hook.precedes; };
        for (const seam_hook &hook : waiting)
            if (isDue(hook))
                PassManager::add(new HookPass(hook));
        erase_if(waiting, isDue);
        PassManager::add(pass);
    }

    std::vector<seam_hook> waiting; /* the hooks whose pass has not been added yet */
};

} // namespace

bool seam_write_code(LLVMTargetMachineRef machine, LLVMModuleRef module, LLVMCodeGenFileType type,
                     const seam_hook *hooks, size_t hook_count, seam_writer out, seam_writer error)
{
    SmallString<0> bytes;
    raw_svector_ostream stream(bytes);
    HookedPasses passes;
    passes.waiting.assign(hooks, hooks + hook_count);
    const auto fileType = type == LLVMAssemblyFile ? ASSEMBLY : OBJECT;
    const bool hasFailed = reinterpret_cast<TargetMachine *>(machine)->addPassesToEmitFile(
        passes, stream, nullptr, fileType);
    if (hasFailed) {
        seam::WriterStream(error) << "the back end cannot write that kind of file";
        return false;
    }
    if (!passes.waiting.empty()) {
        seam::WriterStream(error) << "the back end has no pass '" << passes.waiting[0].precedes
                                  << "', before which clpipe must mend the code";
        return false;
    }
    passes.run(*unwrap(module));
    out.write(out.user, bytes.data(), bytes.size());
    return true;
}
