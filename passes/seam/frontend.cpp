#include "seam/frontend.h"

#include "seam/macros.hpp"
#include "seam/overloads.hpp"
#include "seam/reach.hpp"
#include "seam/stream.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/ChainedDiagnosticConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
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

class TextFile : public vfs::File
{
public:
    TextFile(vfs::Status info, StringRef text) : info(std::move(info)), text(text) {}
    llvm::ErrorOr<vfs::Status> status() override { return info; }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const Twine &name, int64_t, bool,
                                                                 bool) override
    {
        return llvm::MemoryBuffer::getMemBuffer(text, name.str());
    }
    std::error_code close() override { return {}; }

private:
    vfs::Status info;
    StringRef text;
};

/* The real folders, with every file's text supplied by the caller. */
class CallerFiles : public vfs::ProxyFileSystem
{
public:
    explicit CallerFiles(const seam_frontend &frontend)
        : ProxyFileSystem(vfs::getRealFileSystem()), frontend(frontend)
    {
    }

    llvm::ErrorOr<vfs::Status> status(const Twine &path) override
    {
        auto real = ProxyFileSystem::status(path);
        if (real && real->isDirectory())
            return real;
        auto file = openFileForRead(path);
        return file ? (*file)->status() : file.getError();
    }

    llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override
    {
        const char *text = nullptr;
        size_t size = 0;
        if (!frontend.read_file(frontend.user, path.str().c_str(), &text, &size))
            return std::make_error_code(std::errc::no_such_file_or_directory);
        /* The real identity lets #pragma once know a file that two paths lead to. */
        auto real = ProxyFileSystem::status(path);
        vfs::Status info(path, real ? real->getUniqueID() : vfs::getNextVirtualUniqueID(), {}, 0, 0,
                         size, llvm::sys::fs::file_type::regular_file, llvm::sys::fs::all_read);
        return std::make_unique<TextFile>(info, StringRef(text, size));
    }

private:
    const seam_frontend &frontend;
};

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
 * Clang would otherwise emit every function that is not static. */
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
        CodeGenOptions &options = compiler.getCodeGenOpts();
        bool tracksLines =
            frontend.always_track_lines || reach.sawUnrollHint() || ast.getLangOpts().CPlusPlus;
        if (tracksLines && options.getDebugInfo() == debug_kinds::NoDebugInfo)
            options.setDebugInfo(debug_kinds::LocTrackingOnly);
        generator = std::unique_ptr<CodeGenerator>(CreateLLVMCodeGen(
            compiler.getDiagnostics(), options.MainFileName, &compiler.getVirtualFileSystem(),
            compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(), options, context));
        generator->Initialize(ast);
        const auto keptCalls = keepInlineBodies(ast);
        for (const auto &step : steps)
            step();
        generator->HandleTranslationUnit(ast);
        if (generator->GetModule())
            restoreNoInline(keptCalls);
        if (frontend.declared && generator->GetModule())
            reportDeclared();
        result = std::unique_ptr<llvm::Module>(generator->ReleaseModule()).release();
    }

private:
    /* In C, a plain `inline` body is only for inlining. So Clang drops a kernel's, and 19 and 22
     * one that is `noinline`. Drivers take both as definitions. Returns those that were `noinline`.
     */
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

    void reportDeclared()
    {
        for (llvm::Function &function : *generator->GetModule()) {
            const Decl *decl = generator->GetDeclForMangledName(function.getName());
            decl = decl ? decl->getMostRecentDecl() : nullptr;
            if (!function.isDeclaration() ||
                (decl && !decl->isImplicit() &&
                 !compiler.getSourceManager().isInSystemHeader(decl->getLocation())))
                frontend.declared(llvm::wrap(&function));
        }
    }

    void findReach()
    {
        for (const Decl *decl : declarations) {
            const auto *function = dyn_cast<FunctionDecl>(decl);
            if (!frontend.wants_kernel ||
                (function && seam::isKernel(function) &&
                 frontend.wants_kernel(frontend.user, function->getNameAsString().c_str())))
                reach.addRoot(decl);
        }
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
    bool selective = false;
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

bool run(const seam_frontend &frontend, FrontendAction &action)
{
    CompilerInstance compiler;
    TextDiagnosticBuffer early;
#if LLVM_VERSION_MAJOR >= 21
    DiagnosticOptions plain;
#else
    auto *plain = new DiagnosticOptions;
#endif
    DiagnosticsEngine parsing(new DiagnosticIDs, plain, &early, false);
    bool parsed = CompilerInvocation::CreateFromArgs(
        compiler.getInvocation(), ArrayRef<const char *>(frontend.args, frontend.arg_count),
        parsing);
    if (frontend.bracket_depth)
        compiler.getLangOpts().BracketDepth = frontend.bracket_depth;
    connect(compiler, new CallerFiles(frontend));
    DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
    if (frontend.is_silent) {
        diagnostics.setClient(new DiagnosticConsumer);
        compiler.getDiagnosticOpts().ShowCarets = false; /* and with them the count of errors */
    }
    diagnostics.setClient(new ChainedDiagnosticConsumer(diagnostics.takeClient(),
                                                        std::make_unique<ErrorListener>(frontend)));
    early.FlushDiagnostics(diagnostics);
    return parsed && compiler.ExecuteAction(action);
}

} // namespace

LLVMModuleRef seam_compile(const seam_frontend *frontend, LLVMContextRef context)
{
    CompileAction action(*frontend, *llvm::unwrap(context));
    return run(*frontend, action) ? llvm::wrap(action.module) : nullptr;
}

bool seam_preprocess(const seam_frontend *frontend, seam_writer out)
{
    PreprocessAction action(*frontend, out);
    return run(*frontend, action);
}
