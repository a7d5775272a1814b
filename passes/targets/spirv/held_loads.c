#include "targets/spirv/held_loads.h"

#include "base/map.h"
#include "ir/builtins.h"
#include "optimise/convergence.h"
#include "optimise/loop_hints.h"

/* Sizes of expressions, in instructions. PoCL repeats up to 11, but may simplify ours first. To
 * fetch a value that it has saved takes 5. */
enum { MOST_REPEATED = 16, SAVED = 5, NEVER_REPEATED = MOST_REPEATED + 1 };

/* What a path from a load has passed. */
enum { BARRIER = 1, LOOP = 2, WRITE = 4 };

typedef struct {
    clp_map stretches; /* a number for each instruction, new at each block and barrier */
    clp_map sizes;     /* of the expression that ends in each instruction */
    clp_map headers;   /* of loops */
    clp_map changed;   /* whether anything may write to each object, once that is known */
    ir_values writers;
} survey;

static void push_once(ir_values *list, clp_map *seen, LLVMValueRef value)
{
    if (clp_map_get(seen, value, NULL))
        return;
    clp_map_put(seen, value, 0);
    ir_push(list, value);
}

static size_t number_of(const clp_map *map, const void *key, size_t fallback)
{
    size_t number = 0;
    return clp_map_get(map, key, &number) ? number : fallback;
}

/* The one variable or kernel argument that a pointer leads into, or NULL. */
static LLVMValueRef object_of(LLVMValueRef pointer)
{
    ir_values all = {0};
    clp_map seen = {0};
    LLVMValueRef source = NULL;
    size_t sources = 0;
    push_once(&all, &seen, pointer);
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef at = all.items[i];
        if (LLVMIsAGetElementPtrInst(at) || LLVMIsABitCastInst(at) ||
            LLVMIsAAddrSpaceCastInst(at) || LLVMIsAConstantExpr(at)) {
            push_once(&all, &seen, LLVMGetOperand(at, 0));
        } else if (LLVMIsAPHINode(at)) {
            for (unsigned k = 0; k < LLVMCountIncoming(at); k++)
                push_once(&all, &seen, LLVMGetIncomingValue(at, k));
        } else {
            source = at;
            sources++;
        }
    }
    ir_values_free(&all);
    clp_map_free(&seen);
    if (sources != 1)
        return NULL;
    if (LLVMIsAArgument(source))
        return ir_is_kernel(LLVMGetParamParent(source)) ? source : NULL;
    return LLVMIsAGlobalVariable(source) || LLVMIsAAllocaInst(source) ? source : NULL;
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

/* A builtin writes only through its arguments. */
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

/* An operand that is needed elsewhere too may have been saved, whatever it is made of. */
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

/* Notes each instruction before which PoCL may repeat the load. For a phi, that is the branch to
 * it. Returns whether any is outside the load's stretch. */
static bool find_users(const survey *s, LLVMValueRef load, clp_map *users)
{
    ir_values repeated = {0};
    clp_map seen = {0};
    bool is_held = false;
    push_once(&repeated, &seen, load);
    for (size_t i = 0; i < repeated.count; i++) {
        is_held |= leaves_its_stretch(s, repeated.items[i]);
        FOR_USES (use, repeated.items[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            if (is_short(s, user))
                push_once(&repeated, &seen, user);
            if (!LLVMIsAPHINode(user)) {
                clp_map_put(users, user, 0);
                continue;
            }
            for (unsigned k = 0; k < LLVMCountIncoming(user); k++)
                if (LLVMGetIncomingValue(user, k) == repeated.items[i])
                    clp_map_put(users, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, k)),
                                0);
        }
    }
    ir_values_free(&repeated);
    clp_map_free(&seen);
    return is_held;
}

/* A search of the paths that start at a load and do not come back to it. */
typedef struct {
    const survey *survey;
    LLVMValueRef load;
    clp_map users;
    clp_map passed;    /* at the start of each block, by any path */
    ir_values pending; /* blocks for which that has grown */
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

static void follow(search *s, LLVMValueRef first, size_t passed)
{
    for (LLVMValueRef at = first; at && at != s->load && !has_found_risk(s);
         at = LLVMGetNextInstruction(at)) {
        if (clp_map_get(&s->users, at, NULL)) {
            s->is_used_after_barrier |= (passed & BARRIER) != 0;
            s->is_used_after_loop_and_write |= (passed & LOOP) && (passed & WRITE);
        }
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
    search s = {.survey = survey, .load = load};
    if (find_users(survey, load, &s.users) && is_ever_changed(survey, LLVMGetOperand(load, 0)))
        follow(&s, LLVMGetNextInstruction(load), 0);
    while (s.pending.count) {
        LLVMBasicBlockRef block = LLVMValueAsBasicBlock(s.pending.items[--s.pending.count]);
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
