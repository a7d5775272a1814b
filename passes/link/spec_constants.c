#include "link/spec_constants.h"

#include "format/late.h"
#include "ir/builtins.h"
#include "ir/metadata.h"

#include <inttypes.h>
#include <stdlib.h>

#define PREFIX "clpipe.spec."
#define LIST "clpipe.spec_constants"
#define BUILTIN "__spirv_SpecConstant"

void spec_name(const spec_constant *constant, clp_buf *name)
{
    clp_buf_printf(name, PREFIX "%" PRIu32 ".%c%u.%" PRIx64, constant->id,
                   constant->is_real ? 'f' : 'i', constant->width, constant->bits);
}

static bool has_type(const spec_constant *constant)
{
    unsigned width = constant->width;
    return width == 16 || width == 32 || width == 64 ||
           (!constant->is_real && (width == 1 || width == 8));
}

static bool parse_name(const char *name, spec_constant *constant)
{
    const char *rest = clp_after(name, PREFIX);
    char *end;
    if (!rest)
        return false;
    constant->id = (uint32_t)strtoul(rest, &end, 10);
    if (end[0] != '.' || !end[1])
        return false;
    constant->is_real = end[1] == 'f';
    constant->width = (unsigned)strtoul(end + 2, &end, 10);
    constant->bits = *end == '.' ? strtoull(end + 1, &end, 16) : 0;
    return !*end && has_type(constant);
}

static LLVMValueRef default_of(LLVMContextRef context, const spec_constant *constant)
{
    LLVMValueRef bits =
        LLVMConstInt(LLVMIntTypeInContext(context, constant->width), constant->bits, false);
    if (!constant->is_real)
        return bits;
    return LLVMConstBitCast(bits, constant->width == 16   ? LLVMHalfTypeInContext(context)
                                  : constant->width == 32 ? LLVMFloatTypeInContext(context)
                                                          : LLVMDoubleTypeInContext(context));
}

bool spec_is_function(LLVMValueRef function)
{
    spec_constant constant;
    return LLVMIsAFunction(function) && LLVMIsDeclaration(function) &&
           parse_name(ir_name(function), &constant) &&
           LLVMGetReturnType(LLVMGlobalGetValueType(function)) ==
               LLVMTypeOf(default_of(LLVMGetTypeContext(LLVMTypeOf(function)), &constant));
}

static void adopt_builtin_call(LLVMValueRef call)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    if (LLVMGetNumArgOperands(call) != 2 || LLVMTypeOf(LLVMGetOperand(call, 1)) != type)
        return;
    LLVMValueRef id = LLVMGetOperand(call, 0), value = LLVMGetOperand(call, 1);
    if (!LLVMIsAConstantInt(id) || !(LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)))
        return;
    spec_constant constant = {(uint32_t)seam_constant_bits(id, 0), !ir_int_bits(type),
                              ir_scalar_bits(type), 0};
    if (ir_is_vector(type) || !has_type(&constant))
        return;
    constant.bits =
        seam_constant_bits(LLVMConstBitCast(value, ir_int_like(type, constant.width)), 0);
    clp_buf name = {0};
    spec_name(&constant, &name);
    ir_replace(call, builtin_call_mangled(ir_before(call), name.data, type, NULL, 0));
    clp_buf_free(&name);
}

/* The names of the constants' functions, which the optimiser deletes when they are unused. */
static clp_list listed_names(LLVMModuleRef module)
{
    ir_values nodes = md_of_module(module, LIST);
    clp_list names = {0};
    for (size_t i = 0; i < nodes.count; i++)
        clp_list_add_once(&names, md_text(nodes.items[i], 0));
    ir_values_free(&nodes);
    return names;
}

void spec_adopt(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    clp_list names = listed_names(module);
    FOR_FUNCTIONS (function, module) {
        bool is_builtin = LLVMIsDeclaration(function) &&
                          clp_span_is(builtin_base_name(ir_name(function)), BUILTIN);
        ir_values calls = is_builtin ? ir_calls_of(function) : (ir_values){0};
        for (size_t i = 0; i < calls.count; i++)
            adopt_builtin_call(calls.items[i]);
        ir_values_free(&calls);
        if (!spec_is_function(function) || clp_list_has(&names, ir_name(function)))
            continue;
        LLVMValueRef name = md_string(context, ir_name(function));
        LLVMAddNamedMetadataOperand(module, LIST, md_node(context, &name, 1));
        seam_mark_pure(function);
        ir_add_attribute(function, "speculatable");
    }
    clp_list_free(&names);
}

static bool is_late(const spec_constant *constant)
{
    return constant->id - CLP_FIRST_LATE_ID < CLP_MOST_LATE && !constant->is_real &&
           constant->width >= 32;
}

bool spec_is_late_function(LLVMValueRef function)
{
    spec_constant constant;
    return parse_name(ir_name(function), &constant) && is_late(&constant);
}

bool spec_list_ids(LLVMModuleRef module, clp_list *ids, clp_buf *error)
{
    clp_list names = listed_names(module);
    spec_constant *constants = clp_zalloc(names.count, sizeof *constants);
    bool ok = true;
    for (size_t i = 0, count = 0; ok && i < names.count; i++) {
        spec_constant *found = &constants[count], *same = constants;
        if (!parse_name(names.items[i], found) || is_late(found))
            continue;
        while (same->id != found->id)
            same++;
        if (same == found)
            clp_list_addf(ids, "%" PRIu32, constants[count++].id);
        else if ((same->width + 7) / 8 != (found->width + 7) / 8)
            ok = clp_fail(error,
                          "specialisation constant %" PRIu32 " has %u bits in one place and %u in "
                          "another; give one of them another id",
                          found->id, same->width, found->width);
    }
    free(constants);
    clp_list_free(&names);
    return ok;
}

static LLVMValueRef first_instruction(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function))
            return LLVMGetBasicBlockTerminator(LLVMGetFirstBasicBlock(function));
    return NULL;
}

/* An unused constant is built once too, since a driver refuses to set an id that it cannot find. */
static void replace_all(LLVMModuleRef module, spec_builder *build_late, spec_builder *build_other)
{
    clp_list names = listed_names(module);
    for (size_t i = 0; i < names.count; i++) {
        spec_constant constant;
        LLVMValueRef function = LLVMGetNamedFunction(module, names.items[i]);
        if (!parse_name(names.items[i], &constant) || (function && !spec_is_function(function)))
            continue;
        spec_builder *build = is_late(&constant) ? build_late : build_other;
        ir_values calls = function ? ir_calls_of(function) : (ir_values){0};
        for (size_t k = 0; k < calls.count; k++)
            ir_replace(calls.items[k], build(calls.items[k], &constant));
        if (!calls.count && first_instruction(module))
            build(first_instruction(module), &constant);
        if (function && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
        ir_values_free(&calls);
    }
    seam_erase_named_metadata(module, LIST);
    clp_list_free(&names);
}

static LLVMValueRef build_default(LLVMValueRef instruction, const spec_constant *constant)
{
    return default_of(LLVMGetTypeContext(LLVMTypeOf(instruction)), constant);
}

void spec_settle(LLVMModuleRef module, spec_builder *build_late)
{
    replace_all(module, build_late ? build_late : build_default, build_default);
}

static LLVMValueRef build_builtin_call(LLVMValueRef instruction, const spec_constant *constant)
{
    static const char *const mangled[][2] = {
        {"b", ""}, {"c", ""}, {"s", "Dh"}, {"i", "f"}, {"l", "d"}};
    unsigned width = constant->width;
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    LLVMValueRef args[] = {ir_i32(context, constant->id), default_of(context, constant)};
    clp_buf name = {0};
    clp_buf_printf(
        &name, "_Z%zu" BUILTIN "i%s", sizeof BUILTIN - 1,
        mangled[(width > 1) + (width > 8) + (width > 16) + (width > 32)][constant->is_real]);
    LLVMValueRef call =
        builtin_call_mangled(ir_before(instruction), name.data, LLVMTypeOf(args[1]), args, 2);
    clp_buf_free(&name);
    return call;
}

void spec_prepare_for_writer(LLVMModuleRef module)
{
    replace_all(module, build_builtin_call, build_builtin_call);
}
