/* The driver has no printf, but it has CUDA's vprintf. That takes C's formats, and a pointer to the
 * values, which are laid out as in a struct:
 *
 *     printf("%v2hld", v)    ->    vprintf("%d,%d", &(struct { int x, y; }){v.x, v.y})
 *
 * gpu_read_printf goes through OpenCL's format, and splits vectors into their lanes. The callbacks
 * here collect the new format and its values. */
#include "targets/nvptx/nvptx.h"

#include <stdlib.h>

/* How many selects and phis, one behind another, may choose the string for a %s. */
enum { MOST_NESTED_CHOICES = 8 };

/* One call of printf, while it is being replaced. */
typedef struct {
    LLVMBuilderRef b; /* the one builder, which ir_before moves */
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMValueRef call;
    bool has_unknown_string; /* the argument of a %s is no literal */
    clp_buf format;          /* for vprintf */
    ir_values values;        /* for vprintf */
} lowering;

static LLVMTypeRef generic_pointer(const lowering *state)
{
    return LLVMPointerTypeInContext(state->context, NVPTX_GENERIC);
}

static LLVMValueRef as_generic(const lowering *state, LLVMValueRef pointer)
{
    return LLVMBuildPointerCast(state->b, pointer, generic_pointer(state), "");
}

/* Gives a generic pointer to a new string. The string is in global memory, since ptxas refuses
 * generic addresses of constant memory in a module whose kernels take constant buffers. */
static LLVMValueRef add_string(const lowering *state, const clp_buf *text)
{
    LLVMValueRef bytes =
        LLVMConstStringInContext(state->context, clp_buf_str(text), (unsigned)text->size, false);
    LLVMValueRef variable = ir_add_variable(state->module, "text", IR_GLOBAL, bytes);
    LLVMSetGlobalConstant(variable, true);
    return as_generic(state, variable);
}

static LLVMValueRef copy_string(const lowering *state, LLVMValueRef pointer, unsigned depth);

static LLVMValueRef copy_select(const lowering *state, LLVMValueRef select, unsigned depth)
{
    enum { CONDITION, IF_TRUE, IF_FALSE };
    LLVMValueRef if_true = copy_string(state, LLVMGetOperand(select, IF_TRUE), depth);
    if (!if_true)
        return NULL;
    LLVMValueRef if_false = copy_string(state, LLVMGetOperand(select, IF_FALSE), depth);
    if (!if_false)
        return NULL;
    LLVMValueRef condition = LLVMGetOperand(select, CONDITION);
    return LLVMBuildSelect(ir_before(select), condition, if_true, if_false, "");
}

static LLVMValueRef copy_phi(const lowering *state, LLVMValueRef phi, unsigned depth)
{
    unsigned count = LLVMCountIncoming(phi);
    ir_values strings = {0};
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef string = copy_string(state, LLVMGetIncomingValue(phi, i), depth);
        if (!string)
            break;
        ir_push(&strings, string);
    }
    LLVMValueRef new_phi = NULL;
    if (count > 0 && strings.count == count) {
        new_phi = LLVMBuildPhi(ir_before(phi), generic_pointer(state), "");
        for (unsigned i = 0; i < count; i++) {
            LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
            LLVMAddIncoming(new_phi, &strings.items[i], &block, 1);
        }
    }
    ir_values_free(&strings);
    return new_phi;
}

/* Copies a literal with add_string. For a choice among literals, up to `depth` choices deep, it
 * builds the same choice among their copies. NULL for anything else. It may move the builder. */
static LLVMValueRef copy_string(const lowering *state, LLVMValueRef pointer, unsigned depth)
{
    clp_buf text = {0};
    LLVMValueRef literal = NULL;
    if (seam_constant_string(pointer, ir_writer(&text)))
        literal = add_string(state, &text);
    clp_buf_free(&text);
    if (literal || depth == 0)
        return literal;
    if (LLVMIsAPHINode(pointer))
        return copy_phi(state, pointer, depth - 1);
    if (LLVMIsASelectInst(pointer))
        return copy_select(state, pointer, depth - 1);
    return NULL;
}

static void add_character(void *user, char c)
{
    lowering *state = user;
    if (c == '%')
        clp_buf_putc(&state->format, '%');
    clp_buf_putc(&state->format, c);
}

/* What vprintf gets for a pointer that the conversion `letter` prints. */
static LLVMValueRef pass_pointer(lowering *state, char letter, LLVMValueRef pointer)
{
    if (letter == 's') {
        LLVMValueRef string = copy_string(state, pointer, MOST_NESTED_CHOICES);
        ir_before(state->call); /* puts the builder back */
        if (string)
            return string;
        state->has_unknown_string = true;
        return pointer;
    }
    if (ir_space(pointer) == NVPTX_CONSTANT) /* it may have no generic address: see add_string */
        return LLVMBuildPtrToInt(state->b, pointer, LLVMInt64TypeInContext(state->context), "");
    return as_generic(state, pointer);
}

static void add_conversion(void *user, clp_span flags, char letter, LLVMValueRef value)
{
    lowering *state = user;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (ir_is_pointer(type))
        value = pass_pointer(state, letter, value);
    ir_push(&state->values, value);
    const char *length = ir_int_bits(type) > 32 ? "ll" : "";
    clp_buf_printf(&state->format, "%%%.*s%s%c", (int)flags.size, flags.data, length, letter);
}

/* Stores the values in a struct in private memory, and returns its address. */
static LLVMValueRef store_values(const lowering *state)
{
    const ir_values *values = &state->values;
    LLVMTypeRef *types = clp_zalloc(values->count, sizeof(LLVMTypeRef));
    for (size_t i = 0; i < values->count; i++)
        types[i] = LLVMTypeOf(values->items[i]);
    LLVMTypeRef layout =
        LLVMStructTypeInContext(state->context, types, (unsigned)values->count, false);
    free(types);

    LLVMValueRef entry = ir_first(ir_function_of(state->call));
    LLVMValueRef room = LLVMBuildAlloca(ir_before(entry), layout, "");
    LLVMSetAlignment(room, sizeof(uint64_t));
    LLVMBuilderRef b = ir_before(state->call);
    for (unsigned i = 0; i < values->count; i++)
        LLVMBuildStore(b, values->items[i], LLVMBuildStructGEP2(b, layout, room, i, ""));
    return room;
}

static void call_vprintf(const lowering *state)
{
    enum { FORMAT, VALUES, COUNT }; /* vprintf's parameters */
    LLVMTypeRef pointer = generic_pointer(state);
    LLVMTypeRef result = LLVMTypeOf(state->call);
    LLVMTypeRef params[COUNT] = {pointer, pointer};
    LLVMTypeRef type = LLVMFunctionType(result, params, COUNT, false);
    LLVMValueRef args[COUNT] = {add_string(state, &state->format), LLVMConstNull(pointer)};
    if (state->values.count > 0)
        args[VALUES] = store_values(state);

    LLVMValueRef function = LLVMGetNamedFunction(state->module, NVPTX_PRINTF);
    if (!function)
        function = LLVMAddFunction(state->module, NVPTX_PRINTF, type);
    LLVMValueRef count = LLVMBuildCall2(state->b, type, function, args, COUNT, "");
    /* vprintf gives a count, or a negative number when it fails. OpenCL's printf gives 0 or -1,
     * which is that number's sign bit spread over the int. */
    ir_replace(state->call, LLVMBuildAShr(state->b, count, ir_int(result, 31), ""));
}

static bool lower_call(LLVMValueRef call, clp_buf *error)
{
    lowering state = {.b = ir_before(call),
                      .context = LLVMGetTypeContext(LLVMTypeOf(call)),
                      .module = ir_module_of(call),
                      .call = call};
    printf_reader reader = {&state, add_character, add_conversion};
    bool has_literal_format = gpu_read_printf(call, &reader);
    bool ok = has_literal_format && !state.has_unknown_string;
    if (ok)
        call_vprintf(&state);
    else
        clp_fail(error, "for NVIDIA, printf's format and strings must be string literals");
    clp_buf_free(&state.format);
    ir_values_free(&state.values);
    return ok;
}

bool nvptx_lower_printf(LLVMModuleRef module, clp_buf *error)
{
    /* OpenCL C does not reserve the name vprintf, so a function or a variable may have to yield it.
     */
    LLVMValueRef own = LLVMGetNamedFunction(module, NVPTX_PRINTF);
    if (!own || LLVMIsDeclaration(own))
        own = LLVMGetNamedGlobal(module, NVPTX_PRINTF);
    else if (ir_is_kernel(own))
        return clp_fail(error, "for NVIDIA, no kernel can have the name " NVPTX_PRINTF);
    if (own)
        ir_set_name(own, "own." NVPTX_PRINTF);
    return gpu_lower_printf(module, lower_call, error);
}
