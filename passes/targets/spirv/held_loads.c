/* A load is held if three things are so. It is part of a short expression. That expression is used
 * outside the load's *stretch*, the run of instructions that no barrier or end of a block divides.
 * And a path from the load to such a use passes a barrier or a loop, while something may write to
 * the loaded memory.
 *
 * A `survey` answers the first two for a whole function, and a `search` the third for one load. */
#include "targets/spirv/held_loads.h"

#include "base/map.h"
#include "ir/builtins.h"
#include "ir/worklist.h"
#include "optimise/convergence.h"
#include "optimise/loop_hints.h"

/* Sizes of expressions, in instructions. PoCL repeats an expression of up to 11, but may simplify a
 * longer one first. To fetch a value that PoCL has saved takes 5. */
enum { MOST_REPEATED = 16, SAVED = 5, NEVER_REPEATED = MOST_REPEATED + 1 };

/* Bits for what a path from a load has passed: a barrier, the header of a loop, and a write that
 * may change the loaded memory. */
enum { BARRIER = 1, LOOP = 2, WRITE = 4 };

typedef struct {
    clp_map stretches; /* for each instruction, the number of its stretch */
    clp_map sizes;     /* for each instruction, the size of the expression that ends in it */
    clp_map headers;   /* the set of the loops' headers */
    clp_map changed;   /* for each object that was asked about, whether anything may write to it */
    ir_values writers; /* the instructions that may write to memory */
} survey;

static size_t number_of(const clp_map *map, const void *key, size_t fallback)
{
    size_t number = 0;
    if (!clp_map_get(map, key, &number))
        return fallback;
    return number;
}

/* Returns the *object* of a pointer: the one variable or kernel argument that it leads into. NULL
 * if that is not known. */
static LLVMValueRef object_of(LLVMValueRef pointer)
{
    worklist pointers = {0};
    LLVMValueRef source = NULL;
    size_t sources = 0;
    worklist_add(&pointers, pointer);
    for (size_t i = 0; i < pointers.all.count; i++) {
        LLVMValueRef at = pointers.all.items[i];
        if (LLVMIsAGetElementPtrInst(at) || LLVMIsABitCastInst(at) ||
            LLVMIsAAddrSpaceCastInst(at) || LLVMIsAConstantExpr(at)) {
            worklist_add(&pointers, LLVMGetOperand(at, 0));
        } else if (LLVMIsAPHINode(at)) {
            for (unsigned k = 0; k < LLVMCountIncoming(at); k++)
                worklist_add(&pointers, LLVMGetIncomingValue(at, k));
        } else {
            source = at;
            sources++;
        }
    }
    worklist_free(&pointers);
    if (sources != 1)
        return NULL;
    bool is_kernel_argument = LLVMIsAArgument(source) && ir_is_kernel(LLVMGetParamParent(source));
    bool is_variable = LLVMIsAGlobalVariable(source) || LLVMIsAAllocaInst(source);
    return is_kernel_argument || is_variable ? source : NULL;
}

static bool may_overlap(LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef object_a = object_of(a), object_b = object_of(b);
    if (object_a && object_b)
        return object_a == object_b;
    unsigned space_a = ir_space(object_a ? object_a : a);
    unsigned space_b = ir_space(object_b ? object_b : b);
    return space_a == space_b || space_a == IR_GENERIC || space_b == IR_GENERIC;
}

static bool is_vector_load(LLVMValueRef callee)
{
    return clp_span_starts(builtin_base_name(ir_name(callee)), "vload");
}

static bool is_writer(LLVMValueRef at)
{
    if (!LLVMIsACallInst(at))
        return LLVMIsAStoreInst(at) || LLVMIsAAtomicRMWInst(at) || LLVMIsAAtomicCmpXchgInst(at);
    LLVMValueRef callee = ir_callee(at);
    return !callee || !(seam_only_reads(callee) || is_vector_load(callee));
}

/* Whether `writer` may change the memory at `pointer`. A builtin writes only through its arguments,
 * while any other function may write anywhere. */
static bool may_change(LLVMValueRef writer, LLVMValueRef pointer)
{
    if (LLVMIsAStoreInst(writer))
        return may_overlap(LLVMGetOperand(writer, 1), pointer);
    if (!LLVMIsACallInst(writer) || LLVMIsAMemIntrinsic(writer))
        return may_overlap(LLVMGetOperand(writer, 0), pointer);
    LLVMValueRef callee = ir_callee(writer);
    if (!callee || !(LLVMGetIntrinsicID(callee) || builtin_is_known(ir_name(callee))))
        return true;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(writer); i++) {
        LLVMValueRef argument = LLVMGetOperand(writer, i);
        LLVMTypeRef type = LLVMTypeOf(argument);
        if (ir_is_pointer(type) && !ir_is_handle(type) && may_overlap(argument, pointer))
            return true;
    }
    return false;
}

/* PoCL repeats no call but those of work-item functions. But some builtins that only compute, such
 * as mul24 and conversions, reach it as instructions. */
static bool can_repeat(LLVMValueRef at)
{
    LLVMValueRef callee = ir_callee(at);
    if (callee)
        return builtin_is_known(ir_name(callee)) && seam_only_reads(callee) &&
               !is_vector_load(callee);
    if (LLVMIsALoadInst(at))
        return !LLVMGetVolatile(at);
    return !LLVMIsAPHINode(at) && !LLVMIsAAllocaInst(at) && !LLVMIsATerminatorInst(at) &&
           !is_writer(at);
}

static bool leaves_its_stretch(const survey *s, LLVMValueRef value)
{
    size_t own = number_of(&s->stretches, value, 0);
    FOR_USES (use, value)
        if (number_of(&s->stretches, LLVMGetUser(use), 0) != own)
            return true;
    return false;
}

/* What an operand adds to the size of its user's expression. An operand that another stretch needs
 * too may have been saved, whatever it is made of. */
static size_t operand_size(const survey *s, LLVMValueRef operand)
{
    if (!LLVMIsAInstruction(operand))
        return 0;
    size_t size = number_of(&s->sizes, operand, SAVED);
    bool is_shared = LLVMGetNextUse(LLVMGetFirstUse(operand)) != NULL;
    if (size > SAVED && is_shared && !LLVMIsAAllocaInst(operand) && leaves_its_stretch(s, operand))
        return SAVED;
    return size;
}

static size_t expression_size(const survey *s, LLVMValueRef at)
{
    if (!can_repeat(at))
        return NEVER_REPEATED;
    size_t size = 1;
    for (int i = 0; i < LLVMGetNumOperands(at); i++)
        size += operand_size(s, LLVMGetOperand(at, (unsigned)i));
    return size;
}

static void note_header(void *user, const seam_loop_tree *tree, seam_loop *loop)
{
    (void)tree;
    clp_map_put(user, seam_loop_header(loop), 0);
}

static survey survey_of(LLVMValueRef function)
{
    survey s = {0};
    size_t stretch = 0;
    seam_order_blocks(function);
    loop_visit_function(function, note_header, &s.headers);
    FOR_BODY (at, function) {
        if (!LLVMGetPreviousInstruction(at) || convergence_is_collective(at))
            stretch++;
        clp_map_put(&s.stretches, at, stretch);
        if (is_writer(at))
            ir_push(&s.writers, at);
    }
    FOR_BODY (at, function)
        clp_map_put(&s.sizes, at, expression_size(&s, at));
    return s;
}

static bool is_short(const survey *s, LLVMValueRef at)
{
    return number_of(&s->sizes, at, NEVER_REPEATED) <= MOST_REPEATED;
}

/* A phi uses a value at the end of the block from which the value comes. */
static void note_use_by_phi(LLVMValueRef phi, LLVMValueRef value, clp_map *users)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingValue(phi, i) == value)
            clp_map_put(users, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i)), 0);
}

/* Adds to `users` each instruction before which PoCL may repeat the load: those that use it, or use
 * a short expression that holds it. Returns whether any use is outside the load's stretch. */
static bool find_users(const survey *s, LLVMValueRef load, clp_map *users)
{
    worklist repeated = {0};
    bool is_used_outside = false;
    worklist_add(&repeated, load);
    for (size_t i = 0; i < repeated.all.count; i++) {
        LLVMValueRef value = repeated.all.items[i];
        if (leaves_its_stretch(s, value))
            is_used_outside = true;
        FOR_USES (use, value) {
            LLVMValueRef user = LLVMGetUser(use);
            if (is_short(s, user))
                worklist_add(&repeated, user);
            if (LLVMIsAPHINode(user))
                note_use_by_phi(user, value, users);
            else
                clp_map_put(users, user, 0);
        }
    }
    worklist_free(&repeated);
    return is_used_outside;
}

/* A search of the paths that start at a load and do not come back to it. */
typedef struct {
    const survey *survey;
    LLVMValueRef load;
    clp_map users;     /* as find_users gives them */
    clp_map passed;    /* for each block, the bits of what any path has passed before its start */
    ir_values pending; /* the blocks whose bits have grown, and that must be followed again */
    bool finds_write, is_used_after_barrier, is_used_after_loop_and_write;
} search;

static void enter(search *s, LLVMBasicBlockRef block, size_t passed)
{
    size_t before = 0;
    bool is_known = clp_map_get(&s->passed, block, &before);
    if (clp_map_get(&s->survey->headers, block, NULL))
        passed |= LOOP;
    if (is_known && (before | passed) == before)
        return;
    clp_map_put(&s->passed, block, before | passed);
    ir_push(&s->pending, LLVMBasicBlockAsValue(block));
}

/* Past a barrier, a write after the use counts too: an earlier work-item has already made it. */
static bool has_found_risk(const search *s)
{
    return (s->is_used_after_barrier && s->finds_write) || s->is_used_after_loop_and_write;
}

/* Follows a path from `first` to the end of its block, and enters the block's successors. */
static void follow(search *s, LLVMValueRef first, size_t passed)
{
    for (LLVMValueRef at = first; at && at != s->load && !has_found_risk(s);
         at = LLVMGetNextInstruction(at)) {
        bool is_use = clp_map_get(&s->users, at, NULL);
        if (is_use && (passed & BARRIER))
            s->is_used_after_barrier = true;
        if (is_use && (passed & LOOP) && (passed & WRITE))
            s->is_used_after_loop_and_write = true;
        if (convergence_is_collective(at))
            passed |= BARRIER;
        if (is_writer(at) && may_change(at, LLVMGetOperand(s->load, 0))) {
            passed |= WRITE;
            s->finds_write = true;
        }
        if (LLVMIsATerminatorInst(at))
            for (unsigned i = 0; i < LLVMGetNumSuccessors(at); i++)
                enter(s, LLVMGetSuccessor(at, i), passed);
    }
}

static bool is_ever_changed(survey *s, LLVMValueRef pointer)
{
    LLVMValueRef object = object_of(pointer);
    size_t is_changed = false;
    if (object && clp_map_get(&s->changed, object, &is_changed))
        return is_changed;
    for (size_t i = 0; !is_changed && i < s->writers.count; i++)
        is_changed = may_change(s->writers.items[i], pointer);
    if (object)
        clp_map_put(&s->changed, object, is_changed);
    return is_changed;
}

static bool is_held_while_changed(survey *survey, LLVMValueRef load)
{
    CLP_ASSERT(LLVMIsALoadInst(load));
    search s = {.survey = survey, .load = load};
    bool is_used_outside = find_users(survey, load, &s.users);
    if (is_used_outside && is_ever_changed(survey, LLVMGetOperand(load, 0)))
        follow(&s, LLVMGetNextInstruction(load), 0);
    while (s.pending.count) {
        s.pending.count--;
        LLVMBasicBlockRef block = LLVMValueAsBasicBlock(s.pending.items[s.pending.count]);
        follow(&s, LLVMGetFirstInstruction(block), number_of(&s.passed, block, 0));
    }
    clp_map_free(&s.users);
    clp_map_free(&s.passed);
    ir_values_free(&s.pending);
    return has_found_risk(&s);
}

static bool reads_shared_memory(LLVMValueRef load)
{
    unsigned space = ir_space(LLVMGetOperand(load, 0));
    return space != IR_PRIVATE && space != IR_CONSTANT;
}

ir_values held_loads_find(LLVMValueRef function)
{
    survey s = survey_of(function);
    ir_values loads = {0};
    FOR_BODY (at, function)
        if (LLVMIsALoadInst(at) && reads_shared_memory(at) && is_short(&s, at) &&
            is_held_while_changed(&s, at))
            ir_push(&loads, at);
    clp_map_free(&s.stretches);
    clp_map_free(&s.sizes);
    clp_map_free(&s.headers);
    clp_map_free(&s.changed);
    ir_values_free(&s.writers);
    return loads;
}
