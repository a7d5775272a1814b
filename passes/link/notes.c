/* A note is an OpString of words: "clpipe.note", its kind, a symbol's name, and the values.
 * Objects are stored, so a kind never changes its meaning, and an unknown one is passed over. */
#include "ir/metadata.h"
#include "link/link.h"
#include "seam/maths.h"
#include "source/option_table.h"
#include "spirv/operands.h"
#include "spirv/words.h"

#include <string.h>

#define NOTE "clpipe.note"

enum { KIND = 1, SYMBOL, VALUES };

static const LLVMAttributeIndex WHOLE_FUNCTION = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;

/* SPIR-V exports all of these alike, and two objects that export one name do not link. */
static const struct {
    const char *name;
    LLVMLinkage linkage;
} LINKAGES[] = {
    {"linkonce", LLVMLinkOnceAnyLinkage}, {"linkonce_odr", LLVMLinkOnceODRLinkage},
    {"weak", LLVMWeakAnyLinkage},         {"weak_odr", LLVMWeakODRLinkage},
    {"internal", LLVMInternalLinkage},
};

/* SPIR-V's types have no signs and no names of the program's own. */
static const char *const SIGNATURE[] = {"kernel_arg_name", "kernel_arg_access_qual",
                                        "kernel_arg_type", "kernel_arg_base_type",
                                        "kernel_arg_type_qual"};

/* The attributes that build options set to "true", and what each allows a function's arithmetic.
 * The inliner leaves one only where it held for both functions. */
static const struct {
    const char *name;
    seam_maths allows;
} ATTRIBUTES[] = {
    {"uniform-work-group-size", {0}},
    {"less-precise-fpmad", {0}},
    {"no-nans-fp-math", {.no_nans = true}},
    {"no-infs-fp-math", {.no_infinities = true}},
    {"no-signed-zeros-fp-math", {.no_signed_zeros = true}},
    {"approx-func-fp-math", {.approximations = true}},
    {"unsafe-fp-math", {.rewrites = true}},
};

/* Empties `values`. A note with none is left out. */
static void add_note(clp_list *notes, const char *kind, const char *symbol, clp_list *values)
{
    clp_list words = {0};
    clp_buf text = {0};
    clp_list_add(&words, NOTE);
    clp_list_add(&words, kind);
    clp_list_add(&words, symbol);
    clp_list_extend(&words, values);
    clp_join_words(&words, &text);
    if (values->count)
        clp_list_add(notes, clp_buf_str(&text));
    clp_list_free(values);
    clp_list_free(&words);
    clp_buf_free(&text);
}

static void note_linkage(LLVMValueRef symbol, clp_list *notes)
{
    clp_list values = {0};
    /* Of internal symbols only kernels are exported, such as those that run constructors. */
    if (LLVMGetLinkage(symbol) == LLVMInternalLinkage &&
        !(LLVMIsAFunction(symbol) && ir_is_kernel(symbol)))
        return;
    for (size_t i = 0; i < CLP_COUNT(LINKAGES); i++)
        if (LLVMGetLinkage(symbol) == LINKAGES[i].linkage)
            clp_list_add(&values, LINKAGES[i].name);
    add_note(notes, "linkage", ir_name(symbol), &values);
}

static bool is_true(LLVMValueRef function, const char *name)
{
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, WHOLE_FUNCTION, name, (unsigned)strlen(name));
    unsigned size = 0;
    const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &size) : "";
    return clp_span_is((clp_span){value, size}, "true");
}

/* From 16 on, Clang sets "unsafe-fp-math" only if it may also fuse across statements, which
 * OpenCL's default rules out. The flags of the arithmetic tell as much. */
static bool allows_rewrites(LLVMValueRef function)
{
    bool has_arithmetic = false;
    FOR_BODY (at, function) {
        if (!LLVMIsABinaryOperator(at) || ir_int_bits(LLVMTypeOf(at)))
            continue;
        if (!seam_allows_unsafe_maths(at))
            return false;
        has_arithmetic = true;
    }
    return has_arithmetic;
}

static void note_function(LLVMValueRef function, clp_list *notes)
{
    clp_list values = {0};
    note_linkage(function, notes);
    for (size_t i = 0; i < CLP_COUNT(ATTRIBUTES); i++)
        if (is_true(function, ATTRIBUTES[i].name) ||
            (ATTRIBUTES[i].allows.rewrites && allows_rewrites(function)))
            clp_list_add(&values, ATTRIBUTES[i].name);
    if (ir_has_attribute(function, "optnone"))
        clp_list_add(&values, "optnone");
    add_note(notes, "attributes", ir_name(function), &values);
    for (size_t i = 0; ir_is_kernel(function) && i < CLP_COUNT(SIGNATURE); i++) {
        LLVMValueRef node = md_of_function(function, SIGNATURE[i]);
        for (unsigned k = 0; k < md_count(node); k++)
            clp_list_add(&values, md_text(node, k));
        add_note(notes, SIGNATURE[i], ir_name(function), &values);
    }
}

void link_take_notes(LLVMModuleRef module, const clp_list *options, clp_list *notes)
{
    clp_list values = {0};
    for (size_t i = 0; i < options->count; i++)
        if (clp_option_find(options->items[i])->link != CLP_LINK_NEVER)
            clp_list_add(&values, options->items[i]);
    add_note(notes, "options", "", &values);
    link_take_tested(module, &values);
    add_note(notes, "tested", "", &values);
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function))
            note_function(function, notes);
    FOR_GLOBALS (global, module)
        note_linkage(global, notes);
}

static bool comes_before_strings(unsigned opcode)
{
    return opcode == SpvOpCapability || opcode == SpvOpExtension || opcode == SpvOpExtInstImport ||
           opcode == SpvOpMemoryModel || opcode == SpvOpEntryPoint ||
           opcode == SpvOpExecutionMode || opcode == SpvOpExecutionModeId;
}

void link_write_notes(const clp_list *notes, clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    clp_buf out = words_begin(module);
    uint32_t bound = words_bound(module);
    clp_spirv_op op = clp_spirv_first(module);
    for (; op.count && comes_before_strings(op.opcode); op = clp_spirv_next(op))
        words_copy(&out, op);
    for (size_t i = 0; i < notes->count; i++) {
        size_t count = 2 + operands_string_words(notes->items[i]);
        if (count > UINT16_MAX) /* no instruction is longer, and the object links without it */
            continue;
        words_start(&out, SpvOpString, count);
        words_put(&out, bound++);
        operands_put_string(&out, notes->items[i]);
    }
    clp_buf_add(&out, op.bytes, (size_t)(op.end - op.bytes));
    words_set_bound(&out, bound);
    words_finish(words, &out);
}

static void restore_attributes(LLVMValueRef function, const clp_list *note)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    for (size_t i = 0; i < CLP_COUNT(ATTRIBUTES); i++) {
        const char *name = ATTRIBUTES[i].name;
        if (!clp_list_has(note, name))
            continue;
        LLVMAddAttributeAtIndex(
            function, WHOLE_FUNCTION,
            LLVMCreateStringAttribute(context, name, (unsigned)strlen(name), "true", 4));
        FOR_BODY (at, function)
            seam_allow_maths(at, &ATTRIBUTES[i].allows);
    }
    if (clp_list_has(note, "optnone"))
        link_keep_unoptimised(function);
}

static void restore_signature(LLVMValueRef kernel, const clp_list *note)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(kernel));
    ir_values texts = {0};
    for (size_t i = VALUES; i < note->count; i++)
        ir_push(&texts, md_string(context, note->items[i]));
    if (texts.count == LLVMCountParams(kernel))
        LLVMGlobalSetMetadata(kernel, md_kind(context, note->items[KIND]),
                              LLVMValueAsMetadata(md_node(context, texts.items, texts.count)));
    ir_values_free(&texts);
}

static void apply_note(LLVMModuleRef module, const clp_list *note, clp_list *options)
{
    const char *kind = note->items[KIND], *name = note->items[SYMBOL];
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    LLVMValueRef symbol = function ? function : LLVMGetNamedGlobal(module, name);
    for (size_t i = VALUES; clp_equal(kind, "options") && i < note->count; i++)
        clp_list_add(options, note->items[i]);
    if (clp_equal(kind, "tested"))
        link_keep_tested(module, (const char *const *)note->items + VALUES, note->count - VALUES);
    if (!symbol || LLVMIsDeclaration(symbol))
        return;
    for (size_t i = 0; clp_equal(kind, "linkage") && i < CLP_COUNT(LINKAGES); i++)
        if (clp_equal(note->items[VALUES], LINKAGES[i].name))
            LLVMSetLinkage(symbol, LINKAGES[i].linkage);
    if (function && clp_equal(kind, "attributes"))
        restore_attributes(function, note);
    for (size_t i = 0; function && i < CLP_COUNT(SIGNATURE); i++)
        if (clp_equal(kind, SIGNATURE[i]))
            restore_signature(function, note);
}

void link_read_notes(clp_span words, LLVMModuleRef module, clp_list *options)
{
    FOR_WORDS (op, words) {
        const char *text = op.opcode == SpvOpString ? clp_spirv_string(op, 2) : "";
        clp_list note = {0};
        if (clp_starts_with(text, NOTE " ") && clp_split_words(text, &note) && note.count > VALUES)
            apply_note(module, &note, options);
        clp_list_free(&note);
    }
}
