/* Reads and writes a loop's metadata, and walks a function's loops.
 *
 * The metadata is a list of named properties. Some are hints to an unroller, which Clang makes of
 * pragmas. Others are clpipe's own notes: LLVM copies metadata with a loop, so a note follows the
 * loop through inlining and unrolling, where a pointer to it would not. */
#ifndef PASSES_LOOP_HINTS_H
#define PASSES_LOOP_HINTS_H

#include "ir/ir.h"
#include "seam/loops.h"

/* The prefix of every note of ours. None reaches the output. */
#define LOOP_NOTE "clpipe.loop."

typedef struct {
    bool keep_rolled;
    bool has_pragma; /* a pragma asks for unrolling */
    uint64_t count;  /* the copies of the body that it or clpipe asks for, or 0 if none is named */
    bool forbids_remainder; /* see loop_forbid_remainder */
} loop_hint;

loop_hint loop_hint_of(const seam_loop *loop);
/* Replaces the loop's unroll hints. A count of 1 keeps it rolled. */
void loop_set_unroll_count(seam_loop *loop, uint64_t count);
/* Asks for that many copies as a pragma would, but a limit may overrule this with no warning. */
void loop_suggest_unroll_count(seam_loop *loop, uint64_t count);
/* Forbids unrolling that needs a second loop for the remaining rounds, unless a count is named. */
void loop_forbid_remainder(seam_loop *loop);

/* Properties that hold one number or one string. A loop without the property gives `fallback`, or
 * "". To set one also drops any other whose name starts with `name`. */
uint64_t loop_number(const seam_loop *loop, const char *name, uint64_t fallback);
void loop_set_number(seam_loop *loop, const char *name, uint64_t value);
const char *loop_text(const seam_loop *loop, const char *name);
void loop_set_text(seam_loop *loop, const char *name, const char *text);

typedef void loop_visitor(void *user, const seam_loop_tree *tree, seam_loop *loop);
/* Visits the loops inside `parent`, or all of them for NULL, inner ones first. */
void loop_visit(const seam_loop_tree *tree, const seam_loop *parent, loop_visitor *visit,
                void *user);
/* Finds the function's loops, and visits them all. A function of one block is taken to have none.
 */
void loop_visit_function(LLVMValueRef function, loop_visitor *visit, void *user);

#endif
