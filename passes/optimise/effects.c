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
#include "seam/maths.h"

#include <string.h>

typedef struct {
    bool talks; /* work-items may order their accesses among each other */
    bool sees_groups, finds_pointers, has_state;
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

static bool contains_any(clp_span name, const char *const *parts)
{
    while (*parts && !clp_span_find(name, *parts))
        parts++;
    return *parts;
}

static void note_declaration(LLVMValueRef function, effects *e)
{
    static const char *const ordering[] = {"barrier", "fence", "atom", "group", "pipe", NULL};
    static const char *const placing[] = {"group", "local", "printf", "clock", NULL};
    const char *name = ir_name(function);
    clp_span base = clp_starts_with(name, "_Z") ? builtin_base_name(name) : clp_span_of(name);
    if (spec_is_function(function) || veil_is_function(function) ||
        (LLVMGetIntrinsicID(function) && !seam_is_target_intrinsic(function)))
        return;
    if (LLVMGetIntrinsicID(function) || !builtin_is_known(name) || strstr(name, "__spirv_") ||
        strstr(name, "enqueue_kernel"))
        e->talks = e->sees_groups = e->finds_pointers = true;
    e->has_state |= strstr(name, "enqueue_kernel") != NULL;
    e->talks |= !clp_span_starts(base, "get_") && contains_any(base, ordering);
    e->sees_groups |= contains_any(base, placing);
}

static void note_constant(LLVMValueRef value, worklist *seen, effects *e)
{
    if (!LLVMIsAConstant(value) || LLVMIsAFunction(value) || worklist_has(seen, value))
        return;
    worklist_add(seen, value);
    if (LLVMIsAGlobalVariable(value)) {
        bool is_local = ir_space(value) == IR_LOCAL; /* the same number on every target */
        e->sees_groups |= is_local;
        e->has_state |= !is_local && !LLVMIsGlobalConstant(value);
    }
    e->finds_pointers |= LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMIntToPtr;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        note_constant(LLVMGetOperand(value, (unsigned)i), seen, e);
}

static bool is_ordered(LLVMValueRef at)
{
    if (LLVMIsALoadInst(at) || LLVMIsAStoreInst(at))
        return LLVMGetVolatile(at) || LLVMGetOrdering(at) != LLVMAtomicOrderingNotAtomic;
    if (LLVMIsAMemIntrinsic(at))
        return !LLVMIsNull(LLVMGetOperand(at, 3)); /* volatile */
    return LLVMIsAFenceInst(at) || LLVMIsAAtomicRMWInst(at) || LLVMIsAAtomicCmpXchgInst(at);
}

static bool is_pointer_from_nowhere(LLVMValueRef at)
{
    LLVMTypeRef type = LLVMTypeOf(at);
    bool is_read = LLVMIsALoadInst(at) || LLVMIsAExtractValueInst(at) ||
                   LLVMIsAExtractElementInst(at) || LLVMIsAAtomicRMWInst(at);
    return LLVMIsAIntToPtrInst(at) || (is_read && ir_holds_pointer(type) && !ir_is_handle(type));
}

static effects effects_of(LLVMValueRef kernel)
{
    effects e = {.sees_groups = md_of_function(kernel, "reqd_work_group_size") ||
                                md_of_function(kernel, "intel_reqd_sub_group_size")};
    ir_values functions = effects_reach(kernel);
    worklist constants = {0};
    for (size_t i = 0; i < functions.count; i++) {
        if (LLVMIsDeclaration(functions.items[i]))
            note_declaration(functions.items[i], &e);
        e.estimates_uniforms |= estimates_uniforms(functions.items[i]);
        FOR_BODY (at, functions.items[i]) {
            bool is_unknown = LLVMIsACallInst(at) && !ir_callee(at); /* such as assembly */
            e.talks |= is_unknown || is_ordered(at);
            e.has_floats |= ir_is_real(at);
            e.rounds_freely |= rounds_freely(at);
            e.reorders_floats |= seam_maths_of(at).rewrites;
            e.finds_pointers |= is_unknown || is_pointer_from_nowhere(at);
            for (int k = 0; k < LLVMGetNumOperands(at); k++)
                note_constant(LLVMGetOperand(at, (unsigned)k), &constants, &e);
        }
    }
    ir_values_free(&functions);
    worklist_free(&constants);
    return e;
}

static bool only_reads_operand(LLVMValueRef call, unsigned index)
{
    LLVMValueRef callee = ir_callee(call);
    clp_span base = builtin_base_name(ir_name(callee));
    if (LLVMIsAMemCpyInst(call) || LLVMIsAMemMoveInst(call) ||
        clp_span_starts(base, "async_work_group_"))
        return index == 1;
    return seam_only_reads(callee) || clp_span_starts(base, "vload") ||
           clp_span_is(base, "prefetch");
}

/* Follows the pointer into or past the call. Returns whether a builtin may write through it. */
static bool follow_call(LLVMValueRef call, LLVMValueRef pointer, worklist *w)
{
    LLVMValueRef callee = ir_callee(call);
    bool writes = !callee;
    for (unsigned i = 0; callee && i < LLVMGetNumArgOperands(call); i++) {
        if (LLVMGetOperand(call, i) != pointer)
            continue;
        if (LLVMIsDeclaration(callee) || i >= LLVMCountParams(callee))
            writes |= !only_reads_operand(call, i);
        else
            worklist_add(w, LLVMGetParam(callee, i));
    }
    if (ir_is_pointer(LLVMTypeOf(call)))
        worklist_add(w, call);
    return writes;
}

/* LLVM's own inference gives up at builtins such as vload, whose declarations say too little. A
 * pointer that is returned is followed from the call that it went into. */
static bool may_write(LLVMValueRef argument)
{
    worklist w = {0};
    bool writes = false;
    worklist_add(&w, argument);
    for (size_t i = 0; !writes && i < w.all.count; i++)
        FOR_USES (use, w.all.items[i]) {
            LLVMValueRef at = LLVMGetUser(use);
            if (LLVMIsACallInst(at))
                writes |= follow_call(at, w.all.items[i], &w);
            else if (LLVMIsAGetElementPtrInst(at) || LLVMIsABitCastInst(at) || LLVMIsAPHINode(at) ||
                     LLVMIsAAddrSpaceCastInst(at) || LLVMIsASelectInst(at))
                worklist_add(&w, at);
            else
                writes |= !LLVMIsALoadInst(at) && !LLVMIsAICmpInst(at) && !LLVMIsAReturnInst(at) &&
                          !LLVMIsAPtrToIntInst(at);
        }
    worklist_free(&w);
    return writes;
}

static void describe_arguments(LLVMValueRef kernel, const clp_kernel *signature, effects *e,
                               clp_buf *words)
{
    for (unsigned i = 0; i < signature->argument_count; i++) {
        const clp_argument *a = &signature->arguments[i];
        bool is_image = clp_argument_is_image(a);
        bool is_buffer = !is_image && clp_has_word("global constant", a->space) &&
                         !clp_has_word(a->qualifiers, "pipe") &&
                         ir_is_pointer(LLVMTypeOf(LLVMGetParam(kernel, i)));
        bool is_written =
            is_image ? !clp_equal(a->access, "read_only")
                     : is_buffer && (e->finds_pointers || may_write(LLVMGetParam(kernel, i)));
        e->sees_groups |= clp_equal(a->space, "local");
        if (is_written)
            clp_buf_printf(words, CLP_WRITES ":%u ", i);
        if (is_buffer && !e->finds_pointers && !(is_written && e->talks))
            clp_buf_printf(words, CLP_MAY_RESTRICT ":%u ", i);
    }
}

void effects_note(LLVMModuleRef module)
{
    /* In a copy whose variables are values, pointers can be followed. */
    LLVMModuleRef copy = LLVMCloneModule(module);
    FOR_FUNCTIONS (function, copy)
        ir_remove_attribute(function, "optnone");
    ir_run_passes(copy, "function(sroa),cgscc(inline,function(sroa,dce))");
    clp_buf text = {0};
    clp_signatures all;
    describe_kernels(copy, false, &text);
    clp_signatures_read(clp_buf_str(&text), &all);
    for (const clp_kernel *k = all.kernels; k < all.kernels + all.count; k++) {
        LLVMValueRef kernel = LLVMGetNamedFunction(copy, k->name);
        effects e = effects_of(kernel);
        clp_buf_truncate(&text, 0);
        describe_arguments(kernel, k, &e, &text);
        if (e.has_floats)
            clp_buf_puts(&text, CLP_HAS_FLOATS " ");
        if (e.reorders_floats)
            clp_buf_puts(&text, CLP_REORDERS_FLOATS " ");
        if (e.rounds_freely)
            clp_buf_puts(&text, CLP_ROUNDS_FREELY " ");
        if (e.estimates_uniforms)
            clp_buf_puts(&text, CLP_ESTIMATES_UNIFORMS " ");
        clp_buf_printf(&text, "%s%s" CLP_KNOWN, e.has_state ? CLP_HAS_STATE " " : "",
                       e.sees_groups || e.talks ? CLP_SEES_GROUPS " " : "");
        LLVMAddTargetDependentFunctionAttr(LLVMGetNamedFunction(module, k->name), EFFECTS_ATTRIBUTE,
                                           text.data);
    }
    clp_signatures_free(&all);
    clp_buf_free(&text);
    LLVMDisposeModule(copy);
}

void effects_forget(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        LLVMRemoveStringAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                         EFFECTS_ATTRIBUTE, sizeof EFFECTS_ATTRIBUTE - 1);
}
