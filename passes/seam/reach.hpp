/* Finds the functions and variables that the wanted kernels need, so that Clang generates no code
 * for the rest of a large file. It walks Clang's syntax tree, which only C++ can. */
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

/* The functions and variables that some roots refer to, directly or through others. The walk is
 * complete only for OpenCL C: it does not follow what C++ calls implicitly. */
class Reach
{
public:
    void addRoot(const clang::Decl *root);
    bool has(const clang::Decl *decl) const;
    /* Whether a statement that was reached has an attribute, which an unroll pragma is. */
    bool sawUnrollHint() const { return unrollHint; }
    /* A comparison of two queues or two events that was reached, or null. */
    const clang::Stmt *comparisonOfHandles() const { return comparison; }
    /* False when the program has an alias or an assembler label. Those name code by a string, which
     * this walk cannot follow. */
    bool isComplete() const { return complete; }

private:
    void add(const clang::Decl *decl);
    void visit(const clang::Stmt *statement);

    llvm::DenseSet<const clang::Decl *> reached;
    std::vector<const clang::Stmt *> pending; /* statements yet to visit; some may be null */
    const clang::Stmt *comparison = nullptr;
    bool unrollHint = false;
    bool complete = true;
};

} // namespace seam

#endif
