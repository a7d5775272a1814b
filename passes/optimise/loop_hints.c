#include "optimise/loop_hints.h"

#include "ir/metadata.h"

/* Is set where the count comes from clpipe, and from no pragma. */
#define IS_SUGGESTED LOOP_NOTE "suggested"
#define NO_REMAINDER "llvm.loop.unroll.runtime.disable"

/* A property's operands are its name, and then its value if it has one. */
enum { PROPERTY_VALUE = 1 };

static LLVMContextRef context_of(const seam_loop *loop)
{
    return LLVMGetTypeContext(LLVMTypeOf(LLVMBasicBlockAsValue(seam_loop_header(loop))));
}

static LLVMValueRef property_of(const seam_loop *loop, const char *name)
{
    LLVMMetadataRef node = seam_loop_property(loop, name);
    return node ? LLVMMetadataAsValue(context_of(loop), node) : NULL;
}

/* Drops the properties whose names start with `replaced`, and adds one. `value` may be NULL. */
static void set_property(seam_loop *loop, const char *replaced, const char *name,
                         LLVMValueRef value)
{
    LLVMValueRef operands[] = {md_string(context_of(loop), name), value};
    LLVMValueRef node = md_node(context_of(loop), operands, value ? 2 : 1);
    seam_loop_replace(loop, replaced, LLVMValueAsMetadata(node));
}

loop_hint loop_hint_of(const seam_loop *loop)
{
    loop_hint hint = {.count = loop_number(loop, "llvm.loop.unroll.count", 0)};
    hint.keep_rolled = hint.count == 1 || seam_loop_property(loop, "llvm.loop.unroll.disable");
    bool is_asked = hint.count || seam_loop_property(loop, "llvm.loop.unroll.enable") ||
                    seam_loop_property(loop, "llvm.loop.unroll.full");
    hint.has_pragma = is_asked && !hint.keep_rolled && !seam_loop_property(loop, IS_SUGGESTED);
    hint.forbids_remainder = seam_loop_property(loop, NO_REMAINDER) != NULL;
    return hint;
}

void loop_set_unroll_count(seam_loop *loop, uint64_t count)
{
    if (count > 1)
        set_property(loop, "llvm.loop.unroll", "llvm.loop.unroll.count",
                     ir_i32(context_of(loop), (unsigned)count));
    else
        set_property(loop, "llvm.loop.unroll", "llvm.loop.unroll.disable", NULL);
}

void loop_suggest_unroll_count(seam_loop *loop, uint64_t count)
{
    loop_set_unroll_count(loop, count);
    loop_set_number(loop, IS_SUGGESTED, 1);
}

void loop_forbid_remainder(seam_loop *loop)
{
    set_property(loop, NO_REMAINDER, NO_REMAINDER, NULL);
}

uint64_t loop_number(const seam_loop *loop, const char *name, uint64_t fallback)
{
    LLVMValueRef node = property_of(loop, name);
    return node ? md_number(node, PROPERTY_VALUE) : fallback;
}

void loop_set_number(seam_loop *loop, const char *name, uint64_t value)
{
    set_property(loop, name, name,
                 LLVMConstInt(LLVMInt64TypeInContext(context_of(loop)), value, false));
}

const char *loop_text(const seam_loop *loop, const char *name)
{
    return md_text(property_of(loop, name), PROPERTY_VALUE);
}

void loop_set_text(seam_loop *loop, const char *name, const char *text)
{
    set_property(loop, name, name, md_string(context_of(loop), text));
}

void loop_visit(const seam_loop_tree *tree, const seam_loop *parent, loop_visitor *visit,
                void *user)
{
    for (size_t i = 0; seam_loop_child(tree, parent, i); i++) {
        seam_loop *loop = seam_loop_child(tree, parent, i);
        loop_visit(tree, loop, visit, user);
        visit(user, tree, loop);
    }
}

void loop_visit_function(LLVMValueRef function, loop_visitor *visit, void *user)
{
    if (LLVMGetFirstBasicBlock(function) == LLVMGetLastBasicBlock(function))
        return;
    seam_loop_tree *tree = seam_loop_tree_new(function);
    loop_visit(tree, NULL, visit, user);
    seam_loop_tree_free(tree);
}
