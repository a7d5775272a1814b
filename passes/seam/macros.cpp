#include "seam/macros.hpp"

#include "seam/reach.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/MapVector.h>

using namespace clang;
using Names = llvm::DenseSet<const IdentifierInfo *>;

struct seam_macros : PPCallbacks {
    /* What the program has asked about one name. */
    struct Test {
        const MacroInfo *macro; /* null if the name was not defined */
        bool usesValue;         /* the macro was expanded */
        /* False if the name was only an argument of a macro, which may paste or quote it. */
        bool isSure;
    };
    enum class Use { TESTED, EXPANDED, PASSED_TO_MACRO };

    seam_macros(CompilerInstance &compiler, const seam_frontend &frontend)
        : compiler(compiler), preprocessor(compiler.getPreprocessor()),
          sources(compiler.getSourceManager()), frontend(frontend)
    {
    }

    /* Whether the file is one of the program's, or holds the text that ## made. */
    bool isProgramFile(FileID file) const
    {
        StringRef name = sources.getBufferName(sources.getLocForStartOfFile(file));
        return file != preprocessor.getPredefinesFileID() && name != frontend.prelude &&
               !name.consume_front(frontend.own_headers);
    }

    /* Whether a token is used in the program, and was written there or on the command line. */
    bool isInProgram(SourceLocation place) const
    {
        if (place.isInvalid())
            return false;
        SourceLocation spelled = sources.getSpellingLoc(place);
        return isProgramFile(sources.getFileID(sources.getExpansionLoc(place))) &&
               (isProgramFile(sources.getFileID(spelled)) ||
                sources.isWrittenInCommandLineFile(spelled));
    }

    /* Records a use of a name, unless the program itself has settled what that name means. */
    void note(const Token &token, const MacroInfo *macro, Use use)
    {
        const IdentifierInfo *name = token.getIdentifierInfo();
        bool isOwn = macro ? ownMacros.count(macro) : undefined.count(name);
        if (!name || isOwn || !isInProgram(token.getLocation()))
            return;
        Test &test = tests[name];
        test.macro = macro;
        test.usesValue |= use == Use::EXPANDED;
        test.isSure |= use != Use::PASSED_TO_MACRO;
    }

    void MacroDefined(const Token &token, const MacroDirective *definition) override
    {
        if (isInProgram(token.getLocation()))
            ownMacros.insert(definition->getMacroInfo());
    }
    void MacroUndefined(const Token &token, const MacroDefinition &,
                        const MacroDirective *) override
    {
        if (isInProgram(token.getLocation()))
            undefined.insert(token.getIdentifierInfo());
    }
    /* After pop_macro, a name that the program has undefined may be the driver's again. */
    void PragmaDirective(SourceLocation place, PragmaIntroducerKind) override
    {
        const char *line = sources.getCharacterData(place);
        if (StringRef(line, strcspn(line, "\n")).contains("pop_macro"))
            undefined.clear();
    }
    void MacroExpands(const Token &token, const MacroDefinition &definition, SourceRange,
                      const MacroArgs *arguments) override
    {
        const MacroInfo *macro = definition.getMacroInfo();
        if (macro->isBuiltinMacro() && token.getIdentifierInfo()->isStr("__has_builtin")) {
            isInQuery = isInProgram(token.getLocation());
            note(token, macro, Use::TESTED);
            return;
        }
        note(token, macro, Use::EXPANDED);
        if (!arguments)
            return;
        for (unsigned i = 0; i < arguments->getNumMacroArguments(); i++) {
            const Token *tokens = arguments->getUnexpArgument(i); /* they end with an eof */
            const bool isLoneName = isNoMacro(tokens[0]) && tokens[1].is(tok::eof);
            if (isLoneName)
                note(tokens[0], nullptr, Use::PASSED_TO_MACRO);
        }
    }
    void Defined(const Token &token, const MacroDefinition &definition, SourceRange) override
    {
        note(token, definition.getMacroInfo(), Use::TESTED);
    }
    void Ifdef(SourceLocation, const Token &token, const MacroDefinition &definition) override
    {
        note(token, definition.getMacroInfo(), Use::TESTED);
    }
    void Ifndef(SourceLocation, const Token &token, const MacroDefinition &definition) override
    {
        note(token, definition.getMacroInfo(), Use::TESTED);
    }
    using PPCallbacks::Elifdef;
    void Elifdef(SourceLocation, const Token &token, const MacroDefinition &definition) override
    {
        note(token, definition.getMacroInfo(), Use::TESTED);
    }
    using PPCallbacks::Elifndef;
    void Elifndef(SourceLocation, const Token &token, const MacroDefinition &definition) override
    {
        note(token, definition.getMacroInfo(), Use::TESTED);
    }

    static bool isNoMacro(const Token &token)
    {
        return token.is(tok::identifier) && !token.getIdentifierInfo()->hasMacroDefinition();
    }

    /* The tokens of __has_builtin(NAME) come by, and then the number that it stands for. */
    void hearQuery(const Token &token)
    {
        if (token.is(tok::numeric_constant)) {
            isInQuery = false;
            if (queried)
                builtins[queried] = preprocessor.getSpelling(token) != "0";
            queried = nullptr;
        } else if (!token.isAnnotation() && token.getIdentifierInfo()) {
            queried = token.getIdentifierInfo();
        }
    }

    /* Gets every token. In `#if NAME`, a name that is no macro counts as 0, and none of the
     * callbacks above hears of it. */
    void hear(const Token &token)
    {
        if (isInQuery)
            hearQuery(token);
        if (preprocessor.isParsingIfOrElifDirective() && isNoMacro(token))
            note(token, nullptr, Use::TESTED);
        if (token.is(tok::annot_pragma_fp_contract))
            turnsContractionOff |=
                reinterpret_cast<uintptr_t>(token.getAnnotationValue()) == tok::OOS_OFF;
    }

    std::string textOf(const MacroInfo &macro) const
    {
        std::string text;
        for (const Token &token : macro.tokens()) {
            if (!text.empty() && token.hasLeadingSpace())
                text += ' ';
            text += preprocessor.getSpelling(token);
        }
        return text;
    }

    CompilerInstance &compiler;
    Preprocessor &preprocessor;
    const SourceManager &sources;
    const seam_frontend &frontend;
    llvm::DenseSet<const MacroInfo *> ownMacros; /* the definitions that the program made */
    Names undefined;                             /* the names that the program has undefined */
    llvm::MapVector<const IdentifierInfo *, Test> tests;
    llvm::MapVector<const IdentifierInfo *, bool> builtins; /* the answers of __has_builtin */
    const IdentifierInfo *queried = nullptr;
    bool isInQuery = false;
    bool turnsContractionOff = false;
};

bool seam::turnsContractionOff(const seam_macros &macros)
{
    return macros.turnsContractionOff;
}

const seam_macros *seam::watchMacros(CompilerInstance &compiler, const seam_frontend &frontend)
{
    auto owner = std::make_unique<seam_macros>(compiler, frontend);
    seam_macros *macros = owner.get();
    macros->preprocessor.addPPCallbacks(std::move(owner));
    macros->preprocessor.setPreprocessToken(true);
    macros->preprocessor.setTokenWatcher([macros](const Token &token) { macros->hear(token); });
    return macros;
}

/* The table of identifiers has each name that was read outside skipped text. A macro is there by
 * its definition alone, so a macro must also have been used. */
bool seam_has_seen_macro(const seam_macros *macros, const char *name)
{
    const IdentifierTable &names = macros->preprocessor.getIdentifierTable();
    auto found = names.find(name);
    if (found == names.end())
        return false;
    const MacroInfo *macro = macros->preprocessor.getMacroInfo(found->second);
    return !macro || macro->isUsed();
}

/* Adds the names that a declaration declares, and those declared inside it, but no kernel's. */
static void addDeclared(const Decl *decl, Names &names)
{
    const auto *named = dyn_cast<NamedDecl>(decl);
    const auto *function = dyn_cast<FunctionDecl>(decl);
    if (named && !decl->isImplicit() && !seam::isKernel(decl))
        names.insert(named->getIdentifier());
    if (function)
        for (unsigned i = 0; i < function->getNumParams(); i++)
            names.insert(function->getParamDecl(i)->getIdentifier());
    if (const auto *scope = dyn_cast<DeclContext>(decl))
        for (const Decl *inner : scope->decls())
            addDeclared(inner, names);
}

/* The names of the program's types, variables and functions, but not of its kernels. */
static Names declaredNames(const seam_macros &macros)
{
    Names names;
    for (const Decl *decl : macros.compiler.getASTContext().getTranslationUnitDecl()->decls())
        if (macros.isInProgram(macros.sources.getExpansionLoc(decl->getLocation())))
            addDeclared(decl, names);
    return names;
}

void seam_list_tests(const seam_macros *macros, void (*add)(void *, const seam_test *), void *user)
{
    const Names declared = declaredNames(*macros);
    for (const auto &[name, test] : macros->tests) {
        if (!test.isSure && declared.count(name))
            continue; /* a variable or the like that was passed to a macro */
        const std::string text = test.macro ? macros->textOf(*test.macro) : "";
        const MacroInfo *atEnd = macros->preprocessor.getMacroInfo(name);
        seam_test found = {};
        found.name = name->getNameStart();
        found.is_defined = test.macro != nullptr;
        found.value = test.usesValue ? text.c_str() : nullptr;
        found.is_guard = !test.macro && atEnd && atEnd->isUsedForHeaderGuard();
        add(user, &found);
    }
    for (const auto &[name, isThere] : macros->builtins) {
        const std::string query = "__has_builtin(" + name->getName().str() + ")";
        seam_test found = {};
        found.name = query.c_str();
        found.is_defined = isThere;
        add(user, &found);
    }
}

/* Adds the file's identifiers that the preprocessor has met. That leaves out the names which stand
 * only in skipped text. */
static void listNames(const seam_macros &macros, FileID file, Names &names)
{
    const Preprocessor &preprocessor = macros.preprocessor;
    const IdentifierTable &known = preprocessor.getIdentifierTable();
    Lexer lexer(file, macros.sources.getBufferOrFake(file), macros.sources,
                preprocessor.getLangOpts());
    Token token;
    SmallString<64> room;
    do {
        lexer.LexFromRawLexer(token);
        if (!token.is(tok::raw_identifier))
            continue;
        auto found = known.find(preprocessor.getSpelling(token, room));
        if (found != known.end())
            names.insert(found->second);
    } while (!token.is(tok::eof));
}

void seam_list_names(const seam_macros *macros, bool wants_declared,
                     void (*add)(void *, const char *), void *user)
{
    const SourceManager &sources = macros->sources;
    llvm::DenseSet<const SrcMgr::ContentCache *> done;
    Names names;
    /* Entry 0 is a placeholder. A file has an entry for each time that it was included. */
    for (unsigned i = 1; i < sources.local_sloc_entry_size(); i++) {
        const SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(i);
        if (!entry.isFile())
            continue;
        const bool isNew = done.insert(&entry.getFile().getContentCache()).second;
        if (!isNew)
            continue;
        FileID file = sources.getFileID(SourceLocation::getFromRawEncoding(entry.getOffset()));
        if (macros->isProgramFile(file))
            listNames(*macros, file, names);
    }
    const Names unwanted = wants_declared ? Names() : declaredNames(*macros);
    for (const IdentifierInfo *name : names)
        if (!unwanted.count(name) || name->hadMacroDefinition() ||
            macros->tests.lookup(name).isSure)
            add(user, name->getNameStart());
}
