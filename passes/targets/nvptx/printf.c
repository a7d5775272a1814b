/* The driver has CUDA's vprintf: a format, and a pointer to the values laid out as in a struct. */
#include "targets/nvptx/nvptx.h"

#include <stdlib.h>

typedef struct {
    LLVMBuilderRef b;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMValueRef call;
    bool has_unknown_string;
    clp_buf format;
    ir_values values;
} lowering;

static LLVMValueRef as_generic(lowering *l, LLVMValueRef pointer)
{
    return LLVMBuildPointerCast(l->b, pointer, LLVMPointerTypeInContext(l->context, 0), "");
}

/* Strings go to global memory, since ptxas refuses generic addresses of constant memory in a module
 * whose kernels take constant buffers. */
static LLVMValueRef add_string(lowering *l, const clp_buf *text)
{
    LLVMValueRef start =
        LLVMConstStringInContext(l->context, clp_buf_str(text), (unsigned)text->size, false);
    LLVMValueRef variable = ir_add_variable(l->module, "text", IR_GLOBAL, start);
    LLVMSetGlobalConstant(variable, true);
    return as_generic(l, variable);
}

/* The same for a literal, or for a choice among literals. NULL for anything else. */
static LLVMValueRef copy_string(lowering *l, LLVMValueRef pointer, unsigned depth)
{
    clp_buf text = {0};
    LLVMValueRef copy =
        seam_constant_string(pointer, ir_writer(&text)) ? add_string(l, &text) : NULL;
    clp_buf_free(&text);
    bool is_phi = LLVMIsAPHINode(pointer);
    if (copy || !depth || !(is_phi || LLVMIsASelectInst(pointer)))
        return copy;
    ir_values parts = {0};
    bool ok = true;
    for (unsigned i = !is_phi; ok && i < (unsigned)LLVMGetNumOperands(pointer); i++) {
        ir_push(&parts, copy_string(l, LLVMGetOperand(pointer, i), depth - 1));
        ok = parts.items[parts.count - 1] != NULL;
    }
    ok = ok && parts.count;
    if (ok && is_phi)
        copy = LLVMBuildPhi(ir_before(pointer), LLVMTypeOf(parts.items[0]), "");
    else if (ok)
        copy = LLVMBuildSelect(ir_before(pointer), LLVMGetOperand(pointer, 0), parts.items[0],
                               parts.items[1], "");
    for (unsigned i = 0; ok && is_phi && i < parts.count; i++)
        LLVMAddIncoming(copy, &parts.items[i],
                        (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(pointer, i)}, 1);
    ir_values_free(&parts);
    return copy;
}

static void add_character(void *user, char c)
{
    clp_buf_printf(&((lowering *)user)->format, c == '%' ? "%%%c" : "%c", c);
}

static void add_conversion(void *user, clp_span flags, char letter, LLVMValueRef value)
{
    enum { MOST_CHOICES = 8 };
    lowering *l = user;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (ir_is_pointer(type) && letter == 's') {
        LLVMValueRef copy = copy_string(l, value, MOST_CHOICES);
        ir_before(l->call);
        l->has_unknown_string |= !copy;
        value = copy ? copy : value;
    } else if (ir_is_pointer(type) && ir_space(value) == NVPTX_CONSTANT) {
        value = LLVMBuildPtrToInt(l->b, value, LLVMInt64TypeInContext(l->context), "");
    } else if (ir_is_pointer(type)) {
        value = as_generic(l, value);
    }
    ir_push(&l->values, value);
    clp_buf_printf(&l->format, "%%%.*s%s%c", (int)flags.size, flags.data,
                   ir_int_bits(type) > 32 ? "ll" : "", letter);
}

static LLVMValueRef store_values(lowering *l, LLVMValueRef call)
{
    LLVMTypeRef *types = clp_zalloc(l->values.count, sizeof(LLVMTypeRef));
    for (size_t i = 0; i < l->values.count; i++)
        types[i] = LLVMTypeOf(l->values.items[i]);
    LLVMTypeRef layout =
        LLVMStructTypeInContext(l->context, types, (unsigned)l->values.count, false);
    free(types);
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
    LLVMValueRef room = LLVMBuildAlloca(ir_before(ir_first(function)), layout, "");
    LLVMSetAlignment(room, 8);
    ir_before(call);
    for (unsigned i = 0; i < l->values.count; i++)
        LLVMBuildStore(l->b, l->values.items[i], LLVMBuildStructGEP2(l->b, layout, room, i, ""));
    return room;
}

static void call_vprintf(lowering *l, LLVMValueRef call)
{
    LLVMModuleRef module = l->module;
    LLVMTypeRef pointer = LLVMPointerTypeInContext(l->context, 0), result = LLVMTypeOf(call);
    LLVMTypeRef type = LLVMFunctionType(result, (LLVMTypeRef[]){pointer, pointer}, 2, false);
    LLVMValueRef function = LLVMGetNamedFunction(module, NVPTX_PRINTF);
    LLVMValueRef args[] = {add_string(l, &l->format),
                           l->values.count ? store_values(l, call) : LLVMConstNull(pointer)};
    LLVMValueRef count = LLVMBuildCall2(
        l->b, type, function ? function : LLVMAddFunction(module, NVPTX_PRINTF, type), args, 2, "");
    ir_replace(call, LLVMBuildAShr(l->b, count, ir_int(result, 31), "")); /* 0, or -1 for failure */
}

static bool lower_call(LLVMValueRef call, clp_buf *error)
{
    lowering l = {.b = ir_before(call),
                  .context = LLVMGetTypeContext(LLVMTypeOf(call)),
                  .module = ir_module_of(call),
                  .call = call};
    bool is_constant = gpu_read_printf(call, &(printf_reader){&l, add_character, add_conversion}) &&
                       !l.has_unknown_string;
    if (is_constant)
        call_vprintf(&l, call);
    clp_buf_free(&l.format);
    ir_values_free(&l.values);
    return is_constant ||
           clp_fail(error, "for NVIDIA, printf's format and strings must be string literals");
}

bool nvptx_lower_printf(LLVMModuleRef module, clp_buf *error)
{
    LLVMValueRef own = LLVMGetNamedFunction(module, NVPTX_PRINTF);
    own = own && !LLVMIsDeclaration(own) ? own : LLVMGetNamedGlobal(module, NVPTX_PRINTF);
    if (own && LLVMIsAFunction(own) && ir_is_kernel(own))
        return clp_fail(error, "for NVIDIA, no kernel can have the name " NVPTX_PRINTF);
    if (own)
        ir_set_name(own, "own." NVPTX_PRINTF);
    return gpu_lower_printf(module, lower_call, error);
}
