#include "seam/overloads.hpp"

#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace seam
{

void BuiltinOverloads::AddedVisibleDecl(const DeclContext *context, const Decl *decl)
{
    const FunctionDecl *function = decl->getAsFunction();
    if (!sema || !sema->TUScope || !function || decl->isImplicit() || !context->isFileContext())
        return;
    /* Clang itself handles the builtins that have an ID, such as printf. */
    if (function->getIdentifier() && !function->getIdentifier()->getBuiltinID())
        add(*cast<NamedDecl>(decl), *function);
    show();
}

/* `own` is what the program has declared: `function` itself, or a template of it. */
void BuiltinOverloads::add(const NamedDecl &own, const FunctionDecl &function)
{
    const DeclarationName name = own.getDeclName();
    const bool isFirst = !builtins.count(name);
    LookupResult found(*sema, name, own.getLocation(), Sema::LookupOrdinaryName);
    found.suppressDiagnostics();
    if (isFirst) {
        const bool isBuiltin = sema->LookupBuiltin(found); /* which declares the overloads */
        if (!isBuiltin || found.empty())
            return;
    }
    hide();
    std::vector<FunctionDecl *> &others = builtins[name];
    for (NamedDecl *builtin : found)
        others.push_back(cast<FunctionDecl>(builtin));
    /* A plain function at file scope takes the place of the builtin that has its signature. */
    if (&own == &function && own.getDeclContext()->getRedeclContext()->isTranslationUnit())
        llvm::erase_if(others, [&](FunctionDecl *builtin) {
            return !sema->IsOverload(const_cast<FunctionDecl *>(&function), builtin, false);
        });
    if (!sema->getLangOpts().CPlusPlus)
        return;
    /* C++ also looks names up in the namespace itself, as for ::max, so the builtins are declared
     * there for good, and are not shown and hidden. */
    for (FunctionDecl *builtin : std::exchange(others, {}))
        sema->Context.getTranslationUnitDecl()->makeDeclVisibleInContext(builtin);
}

void BuiltinOverloads::show()
{
    if (shown)
        return;
    shown = true;
    for (const auto &named : builtins)
        for (FunctionDecl *builtin : named.second)
            sema->IdResolver.AddDecl(builtin);
}

void BuiltinOverloads::hide()
{
    if (!shown)
        return;
    shown = false;
    for (const auto &named : builtins)
        for (FunctionDecl *builtin : named.second)
            sema->IdResolver.RemoveDecl(builtin);
}

} // namespace seam
