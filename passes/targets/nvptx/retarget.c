/* SPIR and NVPTX agree on layouts and on passing arguments, and differ in two address spaces:
 * constant is 2 and 4, and generic is 4 and 0. A type cannot change its address space in place, so
 * the module goes through its text. */
#include "ir/builtins.h"
#include "ir/metadata.h"
#include "targets/nvptx/nvptx.h"

#include <llvm-c/IRReader.h>
#include <stdlib.h>
#include <string.h>

static bool is_cast_of_space(LLVMValueRef expression)
{
    return LLVMGetConstOpcode(expression) == LLVMAddrSpaceCast;
}

static bool becomes_generic(LLVMTypeRef pointer)
{
    unsigned space = LLVMGetPointerAddressSpace(pointer);
    return space == IR_PRIVATE || space == IR_GENERIC;
}

/* A cast between private and generic would become one from a space to itself, which is invalid. */
static void replace_casts(LLVMValueRef function)
{
    FOR_BODY (at, function)
        ir_expand_constants(at, is_cast_of_space);
    for (LLVMValueRef at = ir_first(function), next; at; at = next) {
        next = ir_next(at);
        if (!LLVMIsAAddrSpaceCastInst(at) || !becomes_generic(LLVMTypeOf(at)) ||
            !becomes_generic(LLVMTypeOf(LLVMGetOperand(at, 0))))
            continue;
        LLVMBuilderRef b = ir_before(at);
        LLVMValueRef number =
            LLVMBuildPtrToInt(b, LLVMGetOperand(at, 0), ir_int_like(LLVMTypeOf(at), 64), "");
        ir_replace(at, LLVMBuildIntToPtr(b, number, LLVMTypeOf(at), ""));
    }
}

/* The name that libclc or LLVM has for a declared function. */
static clp_buf new_name(const char *name)
{
    clp_buf text = {0};
    builtin_signature signature;
    if (clp_starts_with(name, "__llvm_")) {
        for (name += 2; *name; name++)
            clp_buf_add(&text, *name == '_' ? "." : name, 1);
    } else if (builtin_parse(name, &signature)) {
        for (builtin_param *p = signature.params; p < signature.params + signature.count; p++)
            if (clp_starts_with(p->qualifiers, "U3AS4"))
                memmove(p->qualifiers, p->qualifiers + 5, strlen(p->qualifiers + 5) + 1);
            else if (clp_starts_with(p->qualifiers, "U3AS2"))
                p->qualifiers[4] = '4';
        builtin_mangle(&signature, &text);
    } else {
        clp_buf_puts(&text, name);
    }
    return text;
}

/* Two functions may get one name, so for now each has a prefix, and LLVM may add a number. */
#define PENDING "\1"

static void mark_declarations(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        if (!LLVMIsDeclaration(function) || LLVMGetIntrinsicID(function))
            continue;
        clp_buf name = new_name(ir_name(function)), marked = {0};
        clp_buf_printf(&marked, PENDING "%s" PENDING, name.data);
        ir_set_name(function, clp_starts_with(name.data, "llvm.") ? name.data : marked.data);
        clp_buf_free(&name);
        clp_buf_free(&marked);
    }
}

static void rename_declarations(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        const char *rest = clp_after(ir_name(function), PENDING);
        if (!rest)
            continue;
        clp_buf name = {0};
        clp_buf_add(&name, rest, strcspn(rest, PENDING));
        LLVMValueRef twin = LLVMGetNamedFunction(module, name.data);
        if (twin)
            LLVMReplaceAllUsesWith(function, twin);
        else
            ir_set_name(function, name.data);
        clp_buf_free(&name);
    }
}

/* Newer LLVMs give handles types of their own, which were pointers, and which NVPTX does not know.
 */
static size_t rewrite_handle_type(const char *text, clp_buf *out)
{
    const char *kind = clp_after(text, "target(\"spirv.");
    if (!kind)
        return 0;
    clp_buf_puts(out, clp_starts_with(kind, "Event") ? "ptr" : "ptr addrspace(1)");
    return strcspn(text, ")") + 1;
}

static size_t rewrite_word(const char *text, clp_buf *out)
{
    static const char *const words[][2] = {{" addrspace(2)", " addrspace(4)"},
                                           {" addrspace(4)", ""},
                                           {" spir_func", ""},
                                           {" spir_kernel ", " ptx_kernel "}};
    for (size_t i = 0; *text == ' ' && i < CLP_COUNT(words); i++)
        if (clp_starts_with(text, words[i][0])) {
            clp_buf_puts(out, words[i][1]);
            return strlen(words[i][0]);
        }
    return rewrite_handle_type(text, out);
}

static void rewrite_text(const char *text, clp_buf *out)
{
    for (size_t length; *text; text += length) {
        if ((length = rewrite_word(text, out)))
            continue;
        const char *end = *text == '"' ? strchr(text + 1, '"') : NULL;
        if (end) /* a string stays as it is */
            length = (size_t)(end - text) + 1;
        else
            length = strchr("\" (", *text) ? 1 : strcspn(text, "\" (");
        clp_buf_add(out, text, length);
    }
}

void nvptx_annotate(LLVMValueRef kernel, const char *key, uint64_t value)
{
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef operands[] = {kernel, md_string(context, key), ir_i32(context, (unsigned)value)};
    LLVMAddNamedMetadataOperand(module, "nvvm.annotations", md_node(context, operands, 3));
}

/* Newer LLVMs have attributes for this, and their parser makes them from these annotations. */
static void mark_kernel(LLVMValueRef kernel)
{
    static const char *const axes[] = {"reqntidx", "reqntidy", "reqntidz"};
    LLVMValueRef size = md_of_function(kernel, "reqd_work_group_size");
    nvptx_annotate(kernel, "kernel", 1);
    for (unsigned i = 0; i < md_count(size) && i < CLP_COUNT(axes); i++)
        nvptx_annotate(kernel, axes[i], md_number(size, i));
}

/* PTX cannot call a kernel. */
static void inline_kernel_calls(LLVMValueRef kernel)
{
    ir_values calls = ir_calls_of(kernel);
    for (size_t i = 0; i < calls.count; i++)
        seam_inline_call(calls.items[i]);
    ir_values_free(&calls);
}

LLVMModuleRef nvptx_retarget(LLVMModuleRef module, LLVMTargetMachineRef machine,
                             LLVMContextRef context, clp_buf *error)
{
    FOR_FUNCTIONS (function, module) {
        replace_casts(function);
        if (ir_is_kernel(function)) {
            inline_kernel_calls(function);
            mark_kernel(function);
        }
    }
    mark_declarations(module);
    char *text = LLVMGetTargetMachineTriple(machine), *message = NULL;
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetTarget(module, text);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    LLVMDisposeMessage(text);

    clp_buf rewritten = {0};
    LLVMModuleRef copy = NULL;
    LLVMSetModuleIdentifier(module, "", 0); /* it is printed as a comment, without quoting */
    rewrite_text(text = LLVMPrintModuleToString(module), &rewritten);
    LLVMDisposeMessage(text);
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(rewritten.data, rewritten.size, "", true);
    if (LLVMParseIRInContext(context, buffer, &copy, &message))
        clp_fail(error, "the IR does not carry over to NVPTX: %.300s", message);
    else
        rename_declarations(copy);
    LLVMDisposeMessage(message);
    clp_buf_free(&rewritten);
    return error->size ? NULL : copy;
}

/* Clang marks every call of OpenCL C as convergent, which forbids unrolling with a remainder. An
 * intrinsic says for itself whether it is. */
static void drop_convergence(LLVMValueRef intrinsic)
{
    ir_values calls = ir_calls_of(intrinsic);
    for (size_t i = 0; i < calls.count; i++)
        LLVMRemoveCallSiteEnumAttribute(calls.items[i],
                                        (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                        LLVMGetEnumAttributeKindForName("convergent", 10));
    ir_values_free(&calls);
}

void nvptx_set_attributes(LLVMModuleRef module, bool flushes_denormals)
{
    FOR_FUNCTIONS (function, module) {
        /* libclc's functions name the oldest GPU, and would not be inlined into ours. */
        LLVMRemoveStringAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                         "target-features", 15);
        if (LLVMGetIntrinsicID(function))
            drop_convergence(function);
        if (flushes_denormals && !LLVMIsDeclaration(function))
            LLVMAddTargetDependentFunctionAttr(function, "denormal-fp-math-f32",
                                               "preserve-sign,preserve-sign");
    }
}
