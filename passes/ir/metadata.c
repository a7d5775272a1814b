#include "ir/metadata.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_OPENCL_VERSION = 120 };
/* The operands of a version's node. */
enum { MAJOR, MINOR };

unsigned md_kind(LLVMContextRef context, const char *name)
{
    return LLVMGetMDKindIDInContext(context, name, (unsigned)strlen(name));
}

LLVMValueRef md_of_function(LLVMValueRef function, const char *name)
{
    LLVMContextRef context = ir_context_of(function);
    LLVMValueRef node = NULL;
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == md_kind(context, name))
            node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node;
}

void md_attach(LLVMValueRef function, const char *name, LLVMValueRef node)
{
    LLVMContextRef context = ir_context_of(function);
    LLVMMetadataRef attached = LLVMValueAsMetadata(node);
    /* As a value, a node that holds just one constant has become that constant. */
    if (LLVMGetMetadataKind(attached) == LLVMConstantAsMetadataMetadataKind)
        attached = LLVMMDNodeInContext2(context, &attached, 1);
    LLVMGlobalSetMetadata(function, md_kind(context, name), attached);
}

void md_attach_numbers(LLVMValueRef function, const char *name, const uint64_t *numbers,
                       size_t count)
{
    LLVMContextRef context = ir_context_of(function);
    ir_values operands = {0};
    for (size_t i = 0; i < count; i++)
        ir_push(&operands, ir_i32(context, (unsigned)numbers[i]));
    md_attach(function, name, md_node(context, operands.items, count));
    ir_values_free(&operands);
}

ir_values md_of_module(LLVMModuleRef module, const char *name)
{
    ir_values nodes = {.count = LLVMGetNamedMetadataNumOperands(module, name)};
    if (clp_reserve(&nodes.items, &nodes.capacity, nodes.count, sizeof(LLVMValueRef)))
        LLVMGetNamedMetadataOperands(module, name, nodes.items);
    return nodes;
}

unsigned md_count(LLVMValueRef node)
{
    if (!node || !LLVMIsAMDNode(node))
        return 0;
    return LLVMGetMDNodeNumOperands(node);
}

LLVMValueRef md_operand(LLVMValueRef node, unsigned index)
{
    return index < md_count(node) ? LLVMGetOperand(node, index) : NULL;
}

const char *md_text(LLVMValueRef node, unsigned index)
{
    LLVMValueRef operand = md_operand(node, index);
    if (!operand)
        return "";
    unsigned length = 0;
    const char *text = LLVMGetMDString(operand, &length);
    return length ? text : ""; /* LLVM keeps a NUL after each string */
}

uint64_t md_number(LLVMValueRef node, unsigned index)
{
    LLVMValueRef operand = md_operand(node, index);
    if (!operand || !LLVMIsAConstantInt(operand))
        return 0;
    return seam_constant_bits(operand, 0);
}

LLVMValueRef md_string(LLVMContextRef context, const char *text)
{
    return LLVMMetadataAsValue(context, LLVMMDStringInContext2(context, text, strlen(text)));
}

LLVMValueRef md_node(LLVMContextRef context, LLVMValueRef *operands, size_t count)
{
    LLVMMetadataRef *items = clp_zalloc(count, sizeof(LLVMMetadataRef));
    for (size_t i = 0; i < count; i++)
        items[i] = operands[i] ? LLVMValueAsMetadata(operands[i]) : NULL;
    LLVMValueRef node = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, items, count));
    free(items);
    return node;
}

unsigned md_opencl_version(LLVMModuleRef module)
{
    ir_values versions = md_of_module(module, "opencl.ocl.version");
    uint64_t highest = 0;
    for (size_t i = 0; i < versions.count; i++) {
        LLVMValueRef node = versions.items[i];
        uint64_t version = md_number(node, MAJOR) * 100 + md_number(node, MINOR) * 10;
        if (version > highest)
            highest = version;
    }
    ir_values_free(&versions);
    return highest ? (unsigned)highest : DEFAULT_OPENCL_VERSION;
}

void md_set_version(LLVMModuleRef module, const char *name, unsigned version)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef numbers[] = {
        [MAJOR] = ir_i32(context, version / 100),
        [MINOR] = ir_i32(context, version / 10 % 10),
    };
    seam_erase_named_metadata(module, name);
    LLVMAddNamedMetadataOperand(module, name, md_node(context, numbers, CLP_COUNT(numbers)));
}

void md_add_words(LLVMModuleRef module, const char *name, const clp_list *words, const char *prefix)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    ir_values strings = {0};
    for (size_t i = 0; i < words->count; i++)
        if (clp_starts_with(words->items[i], prefix))
            ir_push(&strings, md_string(context, words->items[i]));
    LLVMAddNamedMetadataOperand(module, name, md_node(context, strings.items, strings.count));
    ir_values_free(&strings);
}
