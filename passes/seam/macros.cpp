#include "seam/macros.hpp"

#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/MapVector.h>

using namespace clang;

struct seam_macros : PPCallbacks {
    struct Test {
        const MacroInfo *macro;
        bool usesValue, isGuard;
    };

    seam_macros(Preprocessor &preprocessor, StringRef prelude)
        : preprocessor(preprocessor), sources(preprocessor.getSourceManager()), prelude(prelude)
    {
    }

    /* One of the program's files, or the text that ## made. By its start, since a file may call the
     * rest of itself a system header. */
    bool isProgramFile(FileID file) const
    {
        SourceLocation start = sources.getLocForStartOfFile(file);
        return file != preprocessor.getPredefinesFileID() && !sources.isInSystemHeader(start) &&
               sources.getBufferName(start) != prelude;
    }

    bool isInProgram(SourceLocation place) const
    {
        SourceLocation spelled = sources.getSpellingLoc(place);
        return isProgramFile(sources.getFileID(sources.getExpansionLoc(place))) &&
               (isProgramFile(sources.getFileID(spelled)) ||
                sources.isWrittenInCommandLineFile(spelled));
    }

    void note(const Token &token, const MacroInfo *macro, bool usesValue)
    {
        const IdentifierInfo *name = token.getIdentifierInfo();
        if (!name || own.count(name) || !isInProgram(token.getLocation()))
            return;
        Test &test = tests[name];
        test.macro = macro;
        test.usesValue |= usesValue;
        lastTested = name;
    }

    bool isEmptyOrOne(const MacroInfo &macro) const
    {
        return macro.isObjectLike() &&
               (macro.tokens_empty() ||
                (macro.getNumTokens() == 1 && preprocessor.getSpelling(macro.tokens()[0]) == "1"));
    }

    void MacroDefined(const Token &token, const MacroDirective *definition) override
    {
        const IdentifierInfo *name = token.getIdentifierInfo();
        if (!isInProgram(token.getLocation()) || !own.insert(name).second || name != lastTested)
            return;
        Test &test = tests[name];
        test.isGuard = !test.macro && isEmptyOrOne(*definition->getMacroInfo());
    }
    void MacroUndefined(const Token &token, const MacroDefinition &,
                        const MacroDirective *) override
    {
        if (isInProgram(token.getLocation()))
            own.insert(token.getIdentifierInfo());
    }
    void MacroExpands(const Token &token, const MacroDefinition &definition, SourceRange,
                      const MacroArgs *) override
    {
        note(token, definition.getMacroInfo(), true);
    }
    void Defined(const Token &token, const MacroDefinition &definition, SourceRange) override
    {
        note(token, definition.getMacroInfo(), false);
    }
    void Ifdef(SourceLocation, const Token &token, const MacroDefinition &definition) override
    {
        note(token, definition.getMacroInfo(), false);
    }
    void Ifndef(SourceLocation, const Token &token, const MacroDefinition &definition) override
    {
        note(token, definition.getMacroInfo(), false);
    }
    using PPCallbacks::Elifdef;
    void Elifdef(SourceLocation, const Token &token, const MacroDefinition &definition) override
    {
        note(token, definition.getMacroInfo(), false);
    }
    using PPCallbacks::Elifndef;
    void Elifndef(SourceLocation, const Token &token, const MacroDefinition &definition) override
    {
        note(token, definition.getMacroInfo(), false);
    }

    /* In `#if NAME`, a name that is no macro counts as 0, and no callback hears of it. */
    void hear(const Token &token)
    {
        if (preprocessor.isParsingIfOrElifDirective() && token.is(tok::identifier) &&
            !token.getIdentifierInfo()->hasMacroDefinition())
            note(token, nullptr, false);
    }

    std::string textOf(const MacroInfo &macro) const
    {
        std::string text;
        for (const Token &token : macro.tokens()) {
            text += !text.empty() && token.hasLeadingSpace() ? " " : "";
            text += preprocessor.getSpelling(token);
        }
        return text;
    }

    Preprocessor &preprocessor;
    const SourceManager &sources;
    StringRef prelude;
    llvm::DenseSet<const IdentifierInfo *> own; /* that the program has defined or undefined */
    llvm::MapVector<const IdentifierInfo *, Test> tests;
    const IdentifierInfo *lastTested = nullptr;
};

const seam_macros *seam::watchMacros(Preprocessor &preprocessor, const char *prelude)
{
    auto owner = std::make_unique<seam_macros>(preprocessor, prelude);
    seam_macros *macros = owner.get();
    preprocessor.addPPCallbacks(std::move(owner));
    preprocessor.setPreprocessToken(true);
    preprocessor.setTokenWatcher([macros](const Token &token) { macros->hear(token); });
    return macros;
}

/* A name is in the table once it has been read outside skipped text, if only in its definition. */
bool seam_has_seen_macro(const seam_macros *macros, const char *name)
{
    const IdentifierTable &names = macros->preprocessor.getIdentifierTable();
    auto found = names.find(name);
    if (found == names.end())
        return false;
    const MacroInfo *macro = macros->preprocessor.getMacroInfo(found->second);
    return !macro || macro->isUsed();
}

void seam_list_tests(const seam_macros *macros, void (*add)(void *, const seam_test *), void *user)
{
    for (const auto &[name, test] : macros->tests) {
        const std::string text = test.macro ? macros->textOf(*test.macro) : "";
        const seam_test found = {name->getNameStart(), test.macro != nullptr,
                                 test.usesValue ? text.c_str() : nullptr, test.isGuard};
        add(user, &found);
    }
}

static void listNames(const seam_macros &macros, FileID file, void (*add)(void *, const char *),
                      void *user)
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
            add(user, found->second->getNameStart());
    } while (!token.is(tok::eof));
}

void seam_list_names(const seam_macros *macros, void (*add)(void *, const char *), void *user)
{
    const SourceManager &sources = macros->sources;
    llvm::DenseSet<const SrcMgr::ContentCache *> done;
    for (unsigned i = 1; i < sources.local_sloc_entry_size(); i++) {
        const SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(i);
        if (!entry.isFile() || !done.insert(&entry.getFile().getContentCache()).second)
            continue;
        FileID file = sources.getFileID(SourceLocation::getFromRawEncoding(entry.getOffset()));
        if (macros->isProgramFile(file))
            listNames(*macros, file, add, user);
    }
}
