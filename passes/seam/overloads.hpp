/* Lets a program overload a builtin, such as max, and still call the builtin's own overloads.
 *
 * Clang declares a builtin on demand only when the name means nothing else, so one overload of the
 * program's would hide all of the builtin's. This declares the builtin's overloads beside the
 * program's, as they would be with opencl-c.h. It works inside Clang's lookup of names, which is
 * why its rules are in C++. */
#ifndef SEAM_OVERLOADS_HPP
#define SEAM_OVERLOADS_HPP

#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/DeclarationName.h>
#include <llvm/ADT/MapVector.h>

#include <vector>

namespace clang
{
class Sema;
} // namespace clang

namespace seam
{

/* Hears of each declaration that the parser makes. */
class BuiltinOverloads : public clang::ASTMutationListener
{
public:
    void start(clang::Sema &analysis) { sema = &analysis; }
    void AddedVisibleDecl(const clang::DeclContext *context, const clang::Decl *decl) override;
    /* Between the declarations of an OpenCL C file the builtins are out of sight, so that a static
     * function may have the signature of one. */
    void hide();

private:
    void add(const clang::NamedDecl &own, const clang::FunctionDecl &function);
    void show();

    clang::Sema *sema = nullptr;
    /* For each builtin's name that the program has declared, the overloads that it has not. */
    llvm::MapVector<clang::DeclarationName, std::vector<clang::FunctionDecl *>> builtins;
    bool shown = false; /* Clang's lookup finds `builtins` now */
};

} // namespace seam

#endif
