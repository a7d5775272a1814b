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
    /* A name such as printf is Clang's own business. */
    if (function->getIdentifier() && !function->getIdentifier()->getBuiltinID())
        add(*cast<NamedDecl>(decl), *function);
    show();
}

void BuiltinOverloads::add(const NamedDecl &own, const FunctionDecl &function)
{
    const DeclarationName name = own.getDeclName();
    const bool isFirst = !builtins.count(name);
    LookupResult found(*sema, name, own.getLocation(), Sema::LookupOrdinaryName);
    found.suppressDiagnostics();
    if (isFirst && (!sema->LookupBuiltin(found) || found.empty()))
        return;
    hide();
    std::vector<FunctionDecl *> &others = builtins[name];
    for (NamedDecl *builtin : found)
        others.push_back(cast<FunctionDecl>(builtin));
    if (&own == &function && own.getDeclContext()->getRedeclContext()->isTranslationUnit())
        llvm::erase_if(others, [&](FunctionDecl *builtin) {
            return !sema->IsOverload(const_cast<FunctionDecl *>(&function), builtin, false);
        });
    if (!sema->getLangOpts().CPlusPlus)
        return;
    /* C++ also looks names up in the namespace itself, as for ::max, so there they stay. */
    for (FunctionDecl *builtin : std::exchange(others, {}))
        sema->Context.getTranslationUnitDecl()->makeDeclVisibleInContext(builtin);
}

void BuiltinOverloads::show()
{
    if (std::exchange(shown, true))
        return;
    for (const auto &named : builtins)
        for (FunctionDecl *builtin : named.second)
            sema->IdResolver.AddDecl(builtin);
}

void BuiltinOverloads::hide()
{
    if (!std::exchange(shown, false))
        return;
    for (const auto &named : builtins)
        for (FunctionDecl *builtin : named.second)
            sema->IdResolver.RemoveDecl(builtin);
}

} // namespace seam
