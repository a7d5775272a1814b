#include "link/spec_constants.h"

#include "ir/builtins.h"
#include "ir/metadata.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "clpipe.spec."
/* The named metadata that has a node with the name of each getter. */
#define LIST "clpipe.spec_constants"
/* How SPIR-V's writers spell a constant in IR: T __spirv_SpecConstant(int id, T default_value). */
#define BUILTIN "__spirv_SpecConstant"
enum { BUILTIN_ID, BUILTIN_DEFAULT, BUILTIN_ARGUMENT_COUNT };

void spec_name(const spec_constant *constant, clp_buf *name)
{
    clp_buf_printf(name, PREFIX "%" PRIu32 ".%c%u.%" PRIx64, constant->id,
                   constant->is_real ? 'f' : 'i', constant->width, constant->bits);
}

/* Whether the constant's type is bool, or one of OpenCL C's scalars. */
static bool has_valid_type(const spec_constant *constant)
{
    unsigned width = constant->width;
    if (width == 1 || width == 8)
        return !constant->is_real;
    return width == 16 || width == 32 || width == 64;
}

/* The inverse of spec_name. False for a name that is no getter's. */
static bool parse_name(const char *name, spec_constant *constant)
{
    const char *id = clp_after(name, PREFIX);
    if (!id)
        return false;
    char *end;
    constant->id = (uint32_t)strtoul(id, &end, 10);
    const char *type = clp_after(end, ".");
    if (!type || !*type)
        return false;
    constant->is_real = *type == 'f';
    constant->width = (unsigned)strtoul(type + 1, &end, 10);
    constant->bits = 0;
    if (*end == '.')
        constant->bits = strtoull(end + 1, &end, 16);
    return *end == '\0' && has_valid_type(constant);
}

static LLVMTypeRef type_of(LLVMContextRef context, const spec_constant *constant)
{
    CLP_ASSERT(has_valid_type(constant));
    if (!constant->is_real)
        return LLVMIntTypeInContext(context, constant->width);
    if (constant->width == 16)
        return LLVMHalfTypeInContext(context);
    if (constant->width == 32)
        return LLVMFloatTypeInContext(context);
    return LLVMDoubleTypeInContext(context);
}

static LLVMValueRef default_of(LLVMContextRef context, const spec_constant *constant)
{
    LLVMTypeRef integer = LLVMIntTypeInContext(context, constant->width);
    LLVMValueRef bits = LLVMConstInt(integer, constant->bits, false);
    return LLVMConstBitCast(bits, type_of(context, constant));
}

static bool is_late(const spec_constant *constant)
{
    bool has_late_id =
        constant->id >= CLP_FIRST_LATE_ID && constant->id < CLP_FIRST_LATE_ID + CLP_MOST_LATE;
    return has_late_id && !constant->is_real && constant->width >= 32;
}

bool spec_is_function(LLVMValueRef function)
{
    if (!LLVMIsAFunction(function) || !LLVMIsDeclaration(function))
        return false;
    spec_constant constant;
    if (!parse_name(ir_name(function), &constant))
        return false;
    return ir_result_type(function) == type_of(ir_context_of(function), &constant);
}

bool spec_is_late_function(LLVMValueRef function)
{
    spec_constant constant;
    return parse_name(ir_name(function), &constant) && is_late(&constant);
}

clp_late_mask spec_used_late(LLVMModuleRef module)
{
    clp_late_mask used = 0;
    FOR_FUNCTIONS (function, module) {
        spec_constant constant;
        if (LLVMGetFirstUse(function) && parse_name(ir_name(function), &constant) &&
            is_late(&constant))
            used |= clp_late_mask_of(constant.id - CLP_FIRST_LATE_ID);
    }
    return used;
}

/* Reads the constant that a call of BUILTIN stands for. False if the call is malformed. */
static bool parse_builtin_call(LLVMValueRef call, spec_constant *constant)
{
    if (LLVMGetNumArgOperands(call) != BUILTIN_ARGUMENT_COUNT)
        return false;
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef id = LLVMGetOperand(call, BUILTIN_ID);
    LLVMValueRef value = LLVMGetOperand(call, BUILTIN_DEFAULT);
    bool is_number = LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value);
    if (!LLVMIsAConstantInt(id) || !is_number || LLVMTypeOf(value) != type || ir_is_vector(type))
        return false;
    *constant = (spec_constant){
        .id = (uint32_t)seam_constant_bits(id, 0),
        .is_real = !ir_int_bits(type),
        .width = ir_scalar_bits(type),
    };
    if (!has_valid_type(constant))
        return false;
    LLVMValueRef bits = LLVMConstBitCast(value, ir_int_like(type, constant->width));
    constant->bits = seam_constant_bits(bits, 0);
    return true;
}

/* Turns the calls of one overload of BUILTIN into calls of getters. */
static void adopt_builtin_calls(LLVMValueRef builtin)
{
    ir_values calls = ir_calls_of(builtin);
    for (size_t i = 0; i < calls.count; i++) {
        LLVMValueRef call = calls.items[i];
        spec_constant constant;
        if (!parse_builtin_call(call, &constant))
            continue;
        clp_buf name = {0};
        spec_name(&constant, &name);
        LLVMBuilderRef b = ir_before(call);
        ir_replace(call, builtin_call_mangled(b, name.data, LLVMTypeOf(call), NULL, 0));
        clp_buf_free(&name);
    }
    ir_values_free(&calls);
}

/* The names of the module's getters, with those that the optimiser has deleted. */
static clp_list listed_names(LLVMModuleRef module)
{
    ir_values nodes = md_of_module(module, LIST);
    clp_list names = {0};
    for (size_t i = 0; i < nodes.count; i++)
        clp_list_add_once(&names, md_text(nodes.items[i], 0));
    ir_values_free(&nodes);
    return names;
}

static void adopt_getter(LLVMModuleRef module, LLVMValueRef getter)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef name = md_string(context, ir_name(getter));
    LLVMAddNamedMetadataOperand(module, LIST, md_node(context, &name, 1));
    seam_mark_pure(getter);
    ir_add_attribute(getter, "speculatable");
}

void spec_adopt(LLVMModuleRef module)
{
    clp_list listed = listed_names(module);
    /* A new getter goes to the end of the module, so this loop reaches it too. */
    FOR_FUNCTIONS (function, module) {
        const char *name = ir_name(function);
        if (LLVMIsDeclaration(function) && clp_span_is(builtin_base_name(name), BUILTIN))
            adopt_builtin_calls(function);
        else if (spec_is_function(function) && !clp_list_has(&listed, name))
            adopt_getter(module, function);
    }
    clp_list_free(&listed);
}

static const spec_constant *find_id(const spec_constant *constants, size_t count, uint32_t id)
{
    for (size_t i = 0; i < count; i++)
        if (constants[i].id == id)
            return &constants[i];
    return NULL;
}

/* An application sets a constant as bytes, so a bool and a char may share an id. */
static unsigned size_in_bytes(const spec_constant *constant)
{
    return (constant->width + 7) / 8;
}

bool spec_list_ids(LLVMModuleRef module, clp_list *ids, clp_buf *error)
{
    clp_list names = listed_names(module);
    spec_constant *seen = clp_zalloc(names.count, sizeof *seen);
    size_t seen_count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        spec_constant constant;
        if (!parse_name(names.items[i], &constant) || is_late(&constant))
            continue;
        const spec_constant *earlier = find_id(seen, seen_count, constant.id);
        if (!earlier) {
            seen[seen_count++] = constant;
            clp_list_addf(ids, "%" PRIu32, constant.id);
        } else if (size_in_bytes(earlier) != size_in_bytes(&constant)) {
            ok = clp_fail(error,
                          "specialisation constant %" PRIu32 " has %u bits in one place and %u in "
                          "another; give one of them another id",
                          constant.id, earlier->width, constant.width);
        }
    }
    free(seen);
    clp_list_free(&names);
    return ok;
}

/* Builds a constant that nothing uses, in the first function with a body. It must stay in the
 * output, since a driver refuses to set an id that it cannot find. */
static void build_unused(LLVMModuleRef module, const spec_constant *constant, spec_builder *build)
{
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function)) {
            build(LLVMGetBasicBlockTerminator(LLVMGetFirstBasicBlock(function)), constant);
            return;
        }
}

/* `getter` is NULL if the optimiser has deleted it. */
static void replace_getter(LLVMModuleRef module, LLVMValueRef getter, const spec_constant *constant,
                           spec_builder *build)
{
    ir_values calls = {0};
    if (getter)
        calls = ir_calls_of(getter);
    for (size_t i = 0; i < calls.count; i++)
        ir_replace(calls.items[i], build(calls.items[i], constant));
    if (!calls.count)
        build_unused(module, constant, build);
    if (getter && !LLVMGetFirstUse(getter))
        LLVMDeleteFunction(getter);
    ir_values_free(&calls);
}

static void replace_all(LLVMModuleRef module, spec_builder *build_late, spec_builder *build_other)
{
    clp_list names = listed_names(module);
    for (size_t i = 0; i < names.count; i++) {
        spec_constant constant;
        if (!parse_name(names.items[i], &constant))
            continue;
        LLVMValueRef getter = LLVMGetNamedFunction(module, names.items[i]);
        if (getter && !spec_is_function(getter))
            continue;
        replace_getter(module, getter, &constant, is_late(&constant) ? build_late : build_other);
    }
    seam_erase_named_metadata(module, LIST);
    clp_list_free(&names);
}

static LLVMValueRef build_default(LLVMValueRef instruction, const spec_constant *constant)
{
    return default_of(ir_context_of(instruction), constant);
}

void spec_settle(LLVMModuleRef module, spec_builder *build_late)
{
    replace_all(module, build_late ? build_late : build_default, build_default);
}

/* The constant's type as it is written in a mangled name. */
static const char *mangled_type(const spec_constant *constant)
{
    static const struct {
        const char *integer, *real;
    } names[] = {
        [IR_8_BITS] = {"c", ""},
        [IR_16_BITS] = {"s", "Dh"},
        [IR_32_BITS] = {"i", "f"},
        [IR_64_BITS] = {"l", "d"},
    };
    if (constant->width == 1)
        return "b";
    ir_size_class size = ir_size_class_of(constant->width);
    return constant->is_real ? names[size].real : names[size].integer;
}

static LLVMValueRef build_builtin_call(LLVMValueRef instruction, const spec_constant *constant)
{
    LLVMContextRef context = ir_context_of(instruction);
    LLVMValueRef args[] = {
        [BUILTIN_ID] = ir_i32(context, constant->id),
        [BUILTIN_DEFAULT] = default_of(context, constant),
    };
    clp_buf name = {0};
    clp_buf_printf(&name, "_Z%zu%si%s", strlen(BUILTIN), BUILTIN, mangled_type(constant));
    LLVMValueRef call = builtin_call_mangled(ir_before(instruction), name.data,
                                             type_of(context, constant), args, CLP_COUNT(args));
    clp_buf_free(&name);
    return call;
}

void spec_prepare_for_writer(LLVMModuleRef module)
{
    replace_all(module, build_builtin_call, build_builtin_call);
}
