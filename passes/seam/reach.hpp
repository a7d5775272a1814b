#ifndef SEAM_REACH_HPP
#define SEAM_REACH_HPP

#include <llvm/ADT/DenseSet.h>

#include <vector>

namespace clang
{
class Decl;
class Stmt;
} // namespace clang

namespace seam
{

bool isKernel(const clang::Decl *decl);

/* The functions and variables that some roots of an OpenCL C program refer to, however far. */
class Reach
{
public:
    void addRoot(const clang::Decl *root);
    bool has(const clang::Decl *decl) const;
    bool sawUnrollHint() const { return unrollHint; }
    /* False when the program names code in a way that this walk cannot follow. */
    bool isComplete() const { return complete; }

private:
    void add(const clang::Decl *decl);
    void visit(const clang::Stmt *statement);

    llvm::DenseSet<const clang::Decl *> reached;
    std::vector<const clang::Stmt *> pending;
    bool unrollHint = false;
    bool complete = true;
};

} // namespace seam

#endif
