#include "optimise/effects.h"

#include "format/signature.h"
#include "ir/builtins.h"
#include "ir/metadata.h"
#include "ir/signatures.h"
#include "ir/worklist.h"
#include "link/spec_constants.h"
#include "optimise/estimates.h"
#include "optimise/free_rounding.h"
#include "optimise/veils.h"
#include "seam/flow.h"
#include "seam/maths.h"

#include <string.h>

typedef struct {
    bool talks; /* work-items may order their accesses among each other */
    /* A pointer may come from elsewhere than an argument, as from an integer. */
    bool finds_pointers;
    /* Each of these three ties a work-item to a place of its own in the launch. */
    bool meets_group; /* it has barriers, group functions or local memory */
    bool is_opaque;   /* it has code that cannot be followed, which may do anything */
    bool may_wait;    /* it may go round a loop until another work-item has written something */
    bool prints;
    /* The rest become the words of the same names, which format/signature.h explains. */
    bool sees_groups, has_state;
    bool has_floats, reorders_floats, rounds_freely, estimates_uniforms;
} effects;

ir_values effects_reach(LLVMValueRef function)
{
    worklist w = {0};
    worklist_add(&w, function);
    for (size_t i = 0; i < w.all.count; i++)
        FOR_BODY (at, w.all.items[i])
            worklist_add(&w, ir_callee(at));
    clp_map_free(&w.seen);
    return w.all;
}

/* `parts` ends with NULL. */
static bool contains_any(clp_span name, const char *const *parts)
{
    for (size_t i = 0; parts[i]; i++)
        if (clp_span_find(name, parts[i]))
            return true;
    return false;
}

/* Adds the effects of a function that has no body, which only its name can tell. */
static void note_declaration(LLVMValueRef function, effects *e)
{
    /* Parts of the names of builtins that order accesses, and of those whose results may
     * depend on how work-items are grouped. For printf, that is the order of its lines. */
    static const char *const ordering[] = {"barrier", "fence", "atom", "group", "pipe", NULL};
    static const char *const placing[] = {"group", "local", "printf", "clock", NULL};
    static const char *const meeting[] = {"barrier", "work_group", "sub_group", "group_events",
                                          NULL};
    bool is_intrinsic = LLVMGetIntrinsicID(function) != 0;
    bool is_plain_intrinsic = is_intrinsic && !seam_is_target_intrinsic(function);
    /* The first two are clpipe's own placeholders for constants, which touch no memory. */
    if (spec_is_function(function) || veil_is_function(function) || is_plain_intrinsic)
        return;

    const char *name = ir_name(function);
    bool enqueues = strstr(name, "enqueue_kernel") != NULL;
    bool may_do_anything =
        is_intrinsic || !builtin_is_known(name) || strstr(name, "__spirv_") || enqueues;
    if (may_do_anything) {
        e->is_opaque = true;
        e->talks = true;
        e->sees_groups = true;
        e->finds_pointers = true;
    }
    clp_span base = clp_starts_with(name, "_Z") ? builtin_base_name(name) : clp_span_of(name);
    e->has_state |= enqueues;
    e->prints |= clp_span_is(base, "printf");
    /* get_group_id and the like only ask, and order nothing. */
    e->talks |= !clp_span_starts(base, "get_") && contains_any(base, ordering);
    e->sees_groups |= contains_any(base, placing);
    e->meets_group |= contains_any(base, meeting);
}

/* Adds the effects of an operand that is a constant: the variables that it leads to, and any
 * pointer that it makes of an integer. */
static void note_constant(LLVMValueRef value, worklist *seen, effects *e)
{
    if (!LLVMIsAConstant(value) || LLVMIsAFunction(value) || worklist_has(seen, value))
        return;
    worklist_add(seen, value);
    if (LLVMIsAGlobalVariable(value)) {
        bool is_local = ir_space(value) == IR_LOCAL; /* the same number on every target */
        e->sees_groups |= is_local;
        e->meets_group |= is_local;
        e->is_opaque |= LLVMIsDeclaration(value);
        e->has_state |= !is_local && !LLVMIsGlobalConstant(value);
    }
    e->finds_pointers |= LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMIntToPtr;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        note_constant(LLVMGetOperand(value, (unsigned)i), seen, e);
}

/* Whether the instruction is atomic or volatile, or a fence. */
static bool is_ordered(LLVMValueRef at)
{
    enum { IS_VOLATILE = 3 }; /* an operand of memcpy, memmove and memset */
    if (LLVMIsALoadInst(at) || LLVMIsAStoreInst(at))
        return LLVMGetVolatile(at) || LLVMGetOrdering(at) != LLVMAtomicOrderingNotAtomic;
    if (LLVMIsAMemIntrinsic(at))
        return !LLVMIsNull(LLVMGetOperand(at, IS_VOLATILE));
    return LLVMIsAFenceInst(at) || LLVMIsAAtomicRMWInst(at) || LLVMIsAAtomicCmpXchgInst(at);
}

/* Whether the instruction gives a pointer that may_write cannot trace back to an argument. */
static bool is_pointer_from_nowhere(LLVMValueRef at)
{
    LLVMTypeRef type = LLVMTypeOf(at);
    bool is_read = LLVMIsALoadInst(at) || LLVMIsAExtractValueInst(at) ||
                   LLVMIsAExtractElementInst(at) || LLVMIsAAtomicRMWInst(at);
    return LLVMIsAIntToPtrInst(at) || (is_read && ir_holds_pointer(type) && !ir_is_handle(type));
}

static void note_instruction(LLVMValueRef at, worklist *seen_constants, effects *e)
{
    bool is_unknown_call = LLVMIsACallInst(at) && !ir_callee(at); /* such as assembly */
    e->is_opaque |= is_unknown_call;
    e->talks |= is_unknown_call || is_ordered(at);
    e->has_floats |= ir_is_real(at);
    e->rounds_freely |= rounds_freely(at);
    e->reorders_floats |= seam_maths_of(at).rewrites;
    e->finds_pointers |= is_unknown_call || is_pointer_from_nowhere(at);
    for (int i = 0; i < LLVMGetNumOperands(at); i++)
        note_constant(LLVMGetOperand(at, (unsigned)i), seen_constants, e);
}

/* Whether the instruction's result is used, and may tell what another work-item has done. */
static bool listens(LLVMValueRef at)
{
    if (!LLVMGetFirstUse(at))
        return false;
    if (LLVMIsALoadInst(at) && LLVMIsAAllocaInst(LLVMGetOperand(at, IR_LOAD_POINTER)))
        return false;
    bool uses_pipe = ir_calls(at, "__") && strstr(ir_name(ir_callee(at)), "_pipe");
    return is_ordered(at) || clp_span_starts(builtin_called_by(at), "atom") || uses_pipe;
}

/* A helper that listens counts wherever it does, since it may be called from a loop. */
static bool may_wait(LLVMValueRef function, bool is_helper)
{
    seam_flow *flow = NULL;
    bool waits = false;
    FOR_BODY (at, function) {
        if (waits || !listens(at))
            continue;
        if (!flow)
            flow = seam_flow_new(function);
        waits = is_helper || seam_flow_loop(flow, LLVMGetInstructionParent(at));
    }
    seam_flow_free(flow);
    return waits;
}

static effects effects_of(LLVMValueRef kernel)
{
    effects e = {.sees_groups = md_of_function(kernel, "reqd_work_group_size") ||
                                md_of_function(kernel, "intel_reqd_sub_group_size")};
    ir_values functions = effects_reach(kernel);
    worklist seen_constants = {0};
    for (size_t i = 0; i < functions.count; i++) {
        LLVMValueRef function = functions.items[i];
        if (LLVMIsDeclaration(function))
            note_declaration(function, &e);
        e.may_wait |= may_wait(function, function != kernel);
        e.estimates_uniforms |= estimates_uniforms(function);
        FOR_BODY (at, function)
            note_instruction(at, &seen_constants, &e);
    }
    ir_values_free(&functions);
    worklist_free(&seen_constants);
    return e;
}

const char *effects_why_apart(LLVMValueRef kernel)
{
    effects e = effects_of(kernel);
    for (LLVMValueRef param = LLVMGetFirstParam(kernel); param; param = LLVMGetNextParam(param))
        e.meets_group |= ir_is_pointer(LLVMTypeOf(param)) && ir_space(param) == IR_LOCAL;
    if (e.meets_group)
        return "it uses barriers, local memory or group functions";
    if (e.is_opaque)
        return "it has assembly, enqueues kernels, or calls a function that clpipe does not know";
    if (e.may_wait)
        return "it reads an atomic or volatile value in a loop or a helper, and so may wait for "
               "another work-item";
    return NULL;
}

bool effects_may_show_order(LLVMValueRef kernel)
{
    effects e = effects_of(kernel);
    return e.talks || e.prints;
}

bool effects_is_buffer(LLVMValueRef kernel, const clp_kernel *signature, unsigned index)
{
    const clp_argument *argument = &signature->arguments[index];
    return !clp_argument_is_image(argument) && clp_has_word("global constant", argument->space) &&
           !clp_has_word(argument->qualifiers, "pipe") &&
           ir_is_pointer(LLVMTypeOf(LLVMGetParam(kernel, index)));
}

/* Whether a call of a builtin only reads through the pointer that is its argument `index`. */
static bool only_reads_operand(LLVMValueRef call, unsigned index)
{
    enum { COPY_SOURCE = 1 };
    LLVMValueRef callee = ir_callee(call);
    clp_span base = builtin_base_name(ir_name(callee));
    if (LLVMIsAMemCpyInst(call) || LLVMIsAMemMoveInst(call) ||
        clp_span_starts(base, "async_work_group_"))
        return index == COPY_SOURCE;
    return seam_only_reads(callee) || clp_span_starts(base, "vload") ||
           clp_span_is(base, "prefetch");
}

/* Follows `pointer` into the function that is called, and on to the call's result, by adding those
 * to `aliases`. Returns whether the call may write through it in a way that is not followed. */
static bool follow_call(LLVMValueRef call, LLVMValueRef pointer, worklist *aliases)
{
    LLVMValueRef callee = ir_callee(call);
    if (!callee)
        return true;
    bool writes = false;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        if (LLVMGetOperand(call, i) != pointer)
            continue;
        if (LLVMIsDeclaration(callee) || i >= LLVMCountParams(callee))
            writes |= !only_reads_operand(call, i);
        else
            worklist_add(aliases, LLVMGetParam(callee, i));
    }
    if (ir_is_pointer(LLVMTypeOf(call)))
        worklist_add(aliases, call);
    return writes;
}

static bool derives_pointer(LLVMValueRef at)
{
    return LLVMIsAGetElementPtrInst(at) || LLVMIsABitCastInst(at) || LLVMIsAPHINode(at) ||
           LLVMIsAAddrSpaceCastInst(at) || LLVMIsASelectInst(at);
}

/* A pointer that is returned is followed from the call that it went into. One that becomes an
 * integer must become a pointer again before a write, which sets `finds_pointers`. */
static bool is_harmless_use(LLVMValueRef at)
{
    return LLVMIsALoadInst(at) || LLVMIsAICmpInst(at) || LLVMIsAReturnInst(at) ||
           LLVMIsAPtrToIntInst(at);
}

/* Whether the kernel may write through an argument, or through a pointer that is derived from it.
 * LLVM's own inference gives up at builtins such as vload, whose declarations say too little. */
static bool may_write(LLVMValueRef argument)
{
    worklist aliases = {0};
    bool writes = false;
    worklist_add(&aliases, argument);
    for (size_t i = 0; !writes && i < aliases.all.count; i++) {
        LLVMValueRef pointer = aliases.all.items[i];
        FOR_USES (use, pointer) {
            LLVMValueRef at = LLVMGetUser(use);
            if (LLVMIsACallInst(at))
                writes |= follow_call(at, pointer, &aliases);
            else if (derives_pointer(at))
                worklist_add(&aliases, at);
            else if (!is_harmless_use(at))
                writes = true;
        }
    }
    worklist_free(&aliases);
    return writes;
}

/* Appends the words for each argument. An argument in local memory also sets `e->sees_groups`. */
static void describe_arguments(LLVMValueRef kernel, const clp_kernel *signature, effects *e,
                               clp_buf *words)
{
    for (unsigned i = 0; i < signature->argument_count; i++) {
        const clp_argument *argument = &signature->arguments[i];
        bool is_image = clp_argument_is_image(argument);
        bool is_buffer = effects_is_buffer(kernel, signature, i);
        bool is_written = false;
        if (is_image)
            is_written = !clp_equal(argument->access, "read_only");
        else if (is_buffer)
            is_written = e->finds_pointers || may_write(LLVMGetParam(kernel, i));
        /* With `restrict`, LLVM would keep the buffer's values in registers across a barrier, and
         * so miss what another work-item has written. */
        bool may_carry_talk = is_written && e->talks;

        e->sees_groups |= clp_equal(argument->space, "local");
        if (is_written)
            clp_buf_printf(words, CLP_WRITES ":%u ", i);
        if (is_buffer && !e->finds_pointers && !may_carry_talk)
            clp_buf_printf(words, CLP_MAY_RESTRICT ":%u ", i);
    }
}

/* Appends all of a kernel's words. */
static void describe_effects(LLVMValueRef kernel, const clp_kernel *signature, clp_buf *words)
{
    effects e = effects_of(kernel);
    describe_arguments(kernel, signature, &e, words);
    if (e.has_floats)
        clp_buf_puts(words, CLP_HAS_FLOATS " ");
    if (e.reorders_floats)
        clp_buf_puts(words, CLP_REORDERS_FLOATS " ");
    if (e.rounds_freely)
        clp_buf_puts(words, CLP_ROUNDS_FREELY " ");
    if (e.estimates_uniforms)
        clp_buf_puts(words, CLP_ESTIMATES_UNIFORMS " ");
    if (e.has_state)
        clp_buf_puts(words, CLP_HAS_STATE " ");
    /* Work-items that talk may rely on which others share their group. */
    if (e.sees_groups || e.talks)
        clp_buf_puts(words, CLP_SEES_GROUPS " ");
    clp_buf_puts(words, CLP_KNOWN);
}

void effects_note(LLVMModuleRef module)
{
    /* Pointers can be followed only where variables have become values, so this reads a clone that
     * has been simplified that far. */
    LLVMModuleRef clone = LLVMCloneModule(module);
    FOR_FUNCTIONS (function, clone)
        ir_remove_attribute(function, "optnone");
    ir_run_passes(clone, "function(sroa),cgscc(inline,function(sroa,dce))");

    clp_buf description = {0};
    clp_signatures signatures;
    describe_kernels(clone, false, &description);
    clp_signatures_read(clp_buf_str(&description), &signatures);
    for (size_t i = 0; i < signatures.count; i++) {
        const clp_kernel *signature = &signatures.kernels[i];
        clp_buf words = {0};
        describe_effects(LLVMGetNamedFunction(clone, signature->name), signature, &words);
        LLVMAddTargetDependentFunctionAttr(LLVMGetNamedFunction(module, signature->name),
                                           EFFECTS_ATTRIBUTE, clp_buf_str(&words));
        clp_buf_free(&words);
    }
    clp_signatures_free(&signatures);
    clp_buf_free(&description);
    LLVMDisposeModule(clone);
}

void effects_forget(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        LLVMRemoveStringAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                         EFFECTS_ATTRIBUTE, sizeof EFFECTS_ATTRIBUTE - 1);
}
