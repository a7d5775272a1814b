/* Sets up one run of Clang: a file system that asks the caller for each file, listeners for
 * includes and errors, and a consumer of the syntax tree that generates only the code wanted. */
#include "seam/frontend.h"

#include "seam/caller_files.hpp"
#include "seam/handles.h"
#include "seam/macros.hpp"
#include "seam/overloads.hpp"
#include "seam/reach.hpp"
#include "seam/stream.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/ChainedDiagnosticConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <functional>

using namespace clang;
namespace vfs = llvm::vfs;

#if LLVM_VERSION_MAJOR >= 17
namespace debug_kinds = llvm::codegenoptions;
#else
namespace debug_kinds = clang::codegenoptions;
#endif
#if LLVM_VERSION_MAJOR < 16
using OptionalFileEntryRef = Optional<FileEntryRef>;
#endif

namespace
{

/* Tells the caller of each #include that found its file. */
class IncludeWatcher : public PPCallbacks
{
public:
    IncludeWatcher(const seam_frontend &frontend, const SourceManager &sources)
        : frontend(frontend), sources(sources)
    {
    }

    void InclusionDirective(SourceLocation hash, const Token &, StringRef, bool, CharSourceRange,
                            OptionalFileEntryRef file, StringRef, StringRef, const Module *,
#if LLVM_VERSION_MAJOR >= 19
                            bool,
#endif
                            SrcMgr::CharacteristicKind) override
    {
        if (file)
            frontend.included(frontend.user, sources.getFilename(hash).str().c_str(),
                              sources.getSpellingLineNumber(hash), file->getName().str().c_str());
    }

private:
    const seam_frontend &frontend;
    const SourceManager &sources;
};

/* Holds back code generation until the whole file is parsed, when it is known what kernels reach.
 * Clang would otherwise emit every function that is not static. Each call that the parser makes is
 * saved as a step, and HandleTranslationUnit plays the steps to the real generator. */
class DeferredCodeGen : public SemaConsumer
{
public:
    DeferredCodeGen(const seam_frontend &frontend, CompilerInstance &compiler,
                    llvm::LLVMContext &context, llvm::Module *&result)
        : frontend(frontend), compiler(compiler), context(context), result(result),
          macros(seam::watchMacros(compiler, frontend))
    {
    }

    void InitializeSema(Sema &sema) override { overloads.start(sema); }
    ASTMutationListener *GetASTMutationListener() override { return &overloads; }

    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        overloads.hide();
        for (Decl *decl : group) {
            declarations.push_back(decl);
            steps.emplace_back([this, decl] {
                if (!selective || reach.has(decl) || !isa<FunctionDecl, VarDecl>(decl))
                    generator->HandleTopLevelDecl(DeclGroupRef(decl));
            });
        }
        return true;
    }
    void HandleInlineFunctionDefinition(FunctionDecl *decl) override
    {
        steps.emplace_back([this, decl] { generator->HandleInlineFunctionDefinition(decl); });
    }
    void HandleCXXStaticMemberVarInstantiation(VarDecl *decl) override
    {
        steps.emplace_back(
            [this, decl] { generator->HandleCXXStaticMemberVarInstantiation(decl); });
    }
    void CompleteTentativeDefinition(VarDecl *decl) override
    {
        steps.emplace_back([this, decl] { generator->CompleteTentativeDefinition(decl); });
    }

    void HandleTranslationUnit(ASTContext &ast) override
    {
        if (compiler.getDiagnostics().hasErrorOccurred())
            return;
        if (frontend.parsed)
            frontend.parsed(frontend.user, macros);
        findReach();
        if (refuseComparisonOfHandles(ast))
            return;
        trackLinesIfNeeded(ast);
        CodeGenOptions &options = compiler.getCodeGenOpts();
        generator = std::unique_ptr<CodeGenerator>(CreateLLVMCodeGen(
            compiler.getDiagnostics(), options.MainFileName, &compiler.getVirtualFileSystem(),
            compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(), options, context));
        generator->Initialize(ast);
        const auto wereNoInline = keepInlineBodies(ast);
        for (const auto &step : steps)
            step();
        generator->HandleTranslationUnit(ast);
        if (generator->GetModule())
            restoreNoInline(wereNoInline);
        if (generator->GetModule() && seam::turnsContractionOff(*macros))
            generator->GetModule()->getOrInsertNamedMetadata(SEAM_CONTRACTION_OFF);
        if (frontend.declared && generator->GetModule())
            reportDeclared();
        /* ReleaseModule gives a plain pointer in some LLVMs, and a unique_ptr in others. */
        result = std::unique_ptr<llvm::Module>(generator->ReleaseModule()).release();
    }

private:
    /* LLVM cannot compare values of a target type, and Clang crashes when it tries. */
    bool refuseComparisonOfHandles(const ASTContext &ast)
    {
        const Stmt *comparison = reach.comparisonOfHandles();
        if (!comparison || !seam_has_target_types() || !ast.getTargetInfo().getTriple().isSPIR())
            return false;
        DiagnosticsEngine &engine = compiler.getDiagnostics();
        const unsigned message = engine.getCustomDiagID(
            DiagnosticsEngine::Error,
            "this LLVM cannot compare queues or events; test an event with is_valid_event, and a "
            "queue by what enqueue_kernel returns");
        engine.Report(comparison->getBeginLoc(), message);
        return true;
    }

    /* A warning about an unroll pragma needs its loop's line. In C++, Reach cannot find every loop,
     * so any of them may have a pragma. */
    void trackLinesIfNeeded(const ASTContext &ast)
    {
        CodeGenOptions &options = compiler.getCodeGenOpts();
        const bool isNeeded =
            frontend.always_track_lines || reach.sawUnrollHint() || ast.getLangOpts().CPlusPlus;
        if (isNeeded && options.getDebugInfo() == debug_kinds::NoDebugInfo)
            options.setDebugInfo(debug_kinds::LocTrackingOnly);
    }

    /* In C, the body of a plain `inline` function is only for inlining. So Clang drops such a body
     * if it is a kernel's, and Clang 19 and 22 also if it is `noinline`. Drivers take both as
     * definitions. This takes `inline` off the kernels and `noinline` off the others, and returns
     * those others, for restoreNoInline. */
    std::vector<FunctionDecl *> keepInlineBodies(ASTContext &ast)
    {
        std::vector<FunctionDecl *> hidden;
        for (Decl *decl : declarations) {
            auto *function = dyn_cast<FunctionDecl>(decl);
            if (!function || !function->doesThisDeclarationHaveABody() ||
                ast.GetGVALinkageForFunction(function) != GVA_AvailableExternally)
                continue;
            if (seam::isKernel(function)) {
                function->setInlineSpecified(false);
            } else if (function->hasAttr<NoInlineAttr>()) {
                for (FunctionDecl *each : function->redecls())
                    each->dropAttr<NoInlineAttr>();
                hidden.push_back(function);
            }
        }
        return hidden;
    }

    void restoreNoInline(const std::vector<FunctionDecl *> &hidden)
    {
        for (FunctionDecl *decl : hidden) {
            StringRef name = generator->GetMangledName(decl);
            if (llvm::Function *function = generator->GetModule()->getFunction(name)) {
                function->removeFnAttr(llvm::Attribute::AlwaysInline);
                function->addFnAttr(llvm::Attribute::NoInline);
            }
        }
    }

    /* False for a builtin, which Clang or one of its headers declares. */
    bool isDeclaredBySource(const llvm::Function &function) const
    {
        const Decl *decl = generator->GetDeclForMangledName(function.getName());
        if (!decl)
            return false;
        const Decl *latest = decl->getMostRecentDecl();
        return !latest->isImplicit() &&
               !compiler.getSourceManager().isInSystemHeader(latest->getLocation());
    }

    void reportDeclared()
    {
        for (llvm::Function &function : *generator->GetModule())
            if (!function.isDeclaration() || isDeclaredBySource(function))
                frontend.declared(llvm::wrap(&function));
    }

    /* Whether the declaration is a kernel that the caller wants. When the caller does not choose
     * among kernels, every declaration is a root. */
    bool isRoot(const Decl *decl) const
    {
        if (!frontend.wants_kernel)
            return true;
        const auto *function = dyn_cast<FunctionDecl>(decl);
        return function && seam::isKernel(function) &&
               frontend.wants_kernel(frontend.user, function->getNameAsString().c_str());
    }

    void findReach()
    {
        for (const Decl *decl : declarations)
            if (isRoot(decl))
                reach.addRoot(decl);
        selective =
            frontend.wants_kernel && reach.isComplete() && !compiler.getLangOpts().CPlusPlus;
    }

    const seam_frontend &frontend;
    CompilerInstance &compiler;
    llvm::LLVMContext &context;
    llvm::Module *&result;
    const seam_macros *macros;
    std::vector<Decl *> declarations;
    std::vector<std::function<void()>> steps;
    std::unique_ptr<CodeGenerator> generator;
    seam::BuiltinOverloads overloads;
    seam::Reach reach;
    bool selective = false; /* only the functions and variables in `reach` get code */
};

void watchIncludes(const seam_frontend &frontend, CompilerInstance &compiler)
{
    if (frontend.included)
        compiler.getPreprocessor().addPPCallbacks(
            std::make_unique<IncludeWatcher>(frontend, compiler.getSourceManager()));
}

struct CompileAction : ASTFrontendAction {
    CompileAction(const seam_frontend &frontend, llvm::LLVMContext &context)
        : frontend(frontend), context(context)
    {
    }
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override
    {
        watchIncludes(frontend, compiler);
        return std::make_unique<DeferredCodeGen>(frontend, compiler, context, module);
    }

    const seam_frontend &frontend;
    llvm::LLVMContext &context;
    llvm::Module *module = nullptr;
};

struct PreprocessAction : PreprocessorFrontendAction {
    PreprocessAction(const seam_frontend &frontend, seam_writer out) : frontend(frontend), out(out)
    {
    }
    void ExecuteAction() override
    {
        CompilerInstance &compiler = getCompilerInstance();
        watchIncludes(frontend, compiler);
        compiler.getPreprocessorOutputOpts().ShowCPP = true;
        DoPrintPreprocessedInput(compiler.getPreprocessor(), &out,
                                 compiler.getPreprocessorOutputOpts());
    }

    const seam_frontend &frontend;
    seam::WriterStream out;
};

/* Gives the compiler its files and its diagnostics. */
void connect(CompilerInstance &compiler, const llvm::IntrusiveRefCntPtr<vfs::FileSystem> &files)
{
#if LLVM_VERSION_MAJOR >= 22
    compiler.setVirtualFileSystem(files);
    compiler.createDiagnostics();
    compiler.createFileManager();
#elif LLVM_VERSION_MAJOR >= 20
    compiler.createDiagnostics(*files);
    compiler.createFileManager(files);
#else
    compiler.createDiagnostics();
    compiler.createFileManager(files);
#endif
}

/* Tells the caller of each error, as "TEXT (PLACE)". */
class ErrorListener : public DiagnosticConsumer
{
public:
    explicit ErrorListener(const seam_frontend &frontend) : frontend(frontend) {}

    void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &info) override
    {
        if (level < DiagnosticsEngine::Error || !frontend.met_error)
            return;
        SmallString<128> text;
        info.FormatDiagnostic(text);
        if (info.hasSourceManager() && info.getLocation().isValid())
            text += " (" + info.getLocation().printToString(info.getSourceManager()) + ")";
        frontend.met_error(text.c_str());
    }

private:
    const seam_frontend &frontend;
};

void printDiagnosticsTo(llvm::raw_ostream &out, CompilerInstance &compiler)
{
    DiagnosticOptions &options = compiler.getDiagnosticOpts();
    out.enable_colors(options.ShowColors);
#if LLVM_VERSION_MAJOR >= 21
    compiler.getDiagnostics().setClient(new TextDiagnosticPrinter(out, options));
#else
    compiler.getDiagnostics().setClient(new TextDiagnosticPrinter(out, &options));
#endif
    compiler.setVerboseOutputStream(out); /* for the count of errors */
}

bool run(const seam_frontend &frontend, FrontendAction &action)
{
    seam::WriterStream printed(frontend.diagnostics);
    CompilerInstance compiler;
    /* Messages about the arguments wait here, since those arguments say how to print messages. */
    TextDiagnosticBuffer early;
#if LLVM_VERSION_MAJOR >= 21
    DiagnosticOptions plain;
#else
    auto *plain = new DiagnosticOptions;
#endif
    DiagnosticsEngine parsing(new DiagnosticIDs, plain, &early, /*ShouldOwnClient=*/false);
    bool parsed = CompilerInvocation::CreateFromArgs(
        compiler.getInvocation(), ArrayRef<const char *>(frontend.args, frontend.arg_count),
        parsing);
    if (frontend.bracket_depth)
        compiler.getLangOpts().BracketDepth = frontend.bracket_depth;
    connect(compiler, new seam::CallerFiles(frontend));
    DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
    if (frontend.is_silent) {
        diagnostics.setClient(new DiagnosticConsumer);
        compiler.getDiagnosticOpts().ShowCarets = false; /* or Clang prints its count of errors */
    } else if (frontend.diagnostics.write) {
        printDiagnosticsTo(printed, compiler);
    }
    diagnostics.setClient(new ChainedDiagnosticConsumer(diagnostics.takeClient(),
                                                        std::make_unique<ErrorListener>(frontend)));
    early.FlushDiagnostics(diagnostics);
    if (!parsed)
        return false;
    return compiler.ExecuteAction(action);
}

} // namespace

LLVMModuleRef seam_compile(const seam_frontend *frontend, LLVMContextRef context)
{
    CompileAction action(*frontend, *llvm::unwrap(context));
    if (!run(*frontend, action))
        return nullptr;
    return llvm::wrap(action.module);
}

bool seam_preprocess(const seam_frontend *frontend, seam_writer out)
{
    PreprocessAction action(*frontend, out);
    return run(*frontend, action);
}
