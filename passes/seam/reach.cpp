#include "seam/reach.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>
#include <clang/AST/Expr.h>

using namespace clang;

namespace seam
{

void Reach::addRoot(const Decl *root)
{
    add(root);
    while (!pending.empty()) {
        const Stmt *statement = pending.back();
        pending.pop_back();
        if (statement)
            visit(statement);
    }
}

bool Reach::has(const Decl *decl) const
{
    return reached.count(decl->getCanonicalDecl()) != 0;
}

void Reach::add(const Decl *decl)
{
    const auto *function = dyn_cast<FunctionDecl>(decl);
    const auto *variable = dyn_cast<VarDecl>(decl);
    if (!function && !(variable && variable->hasGlobalStorage()))
        return;
    const bool isNew = reached.insert(decl->getCanonicalDecl()).second;
    if (!isNew)
        return;
    const Decl *latest = decl->getMostRecentDecl();
    if (latest->hasAttr<AliasAttr>() || latest->hasAttr<AsmLabelAttr>())
        complete = false;
    pending.push_back(function ? function->getBody() : variable->getAnyInitializer());
}

static bool comparesHandles(const Stmt *statement)
{
    const auto *operation = dyn_cast<BinaryOperator>(statement);
    if (!operation || !operation->isComparisonOp())
        return false;
    const QualType type = operation->getLHS()->getType();
    return type->isQueueT() || type->isClkEventT();
}

/* Adds what a statement refers to. The body of a block, the source of an opaque value and a
 * variable's clean-up function are not among a statement's children, so each has a case. */
void Reach::visit(const Stmt *statement)
{
    if (const auto *reference = dyn_cast<DeclRefExpr>(statement))
        add(reference->getDecl());
    else if (const auto *block = dyn_cast<BlockExpr>(statement))
        pending.push_back(block->getBody());
    else if (const auto *opaque = dyn_cast<OpaqueValueExpr>(statement))
        pending.push_back(opaque->getSourceExpr());
    else if (isa<AttributedStmt>(statement))
        unrollHint = true;
    else if (comparesHandles(statement))
        comparison = statement;
    else if (const auto *declarations = dyn_cast<DeclStmt>(statement))
        for (const Decl *local : declarations->decls())
            if (const auto *cleanup = local->getAttr<CleanupAttr>())
                add(cleanup->getFunctionDecl());
    pending.insert(pending.end(), statement->child_begin(), statement->child_end());
}

} // namespace seam

bool seam::isKernel(const clang::Decl *decl)
{
#if LLVM_VERSION_MAJOR >= 21
    return decl->hasAttr<clang::DeviceKernelAttr>();
#else
    return decl->hasAttr<clang::OpenCLKernelAttr>();
#endif
}
