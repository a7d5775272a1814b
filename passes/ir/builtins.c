#include "ir/builtins.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Sorted. The build takes them from Clang's opencl-c.h. */
static const char *const NAMES[] = {
#include "builtin_names.inc"
};

/* What Clang itself emits calls to, for samplers, pipes, generic pointers and enqueued blocks. */
static const char UNMANGLED[] =
    "printf __translate_sampler_initializer __to_global __to_local __to_private "
    "__enqueue_kernel_basic __enqueue_kernel_basic_events __enqueue_kernel_varargs "
    "__enqueue_kernel_events_varargs __get_kernel_work_group_size_impl "
    "__get_kernel_preferred_work_group_size_multiple_impl "
    "__get_kernel_max_sub_group_size_for_ndrange_impl "
    "__get_kernel_sub_group_count_for_ndrange_impl __get_pipe_num_packets_ro "
    "__get_pipe_num_packets_wo __get_pipe_max_packets_ro __get_pipe_max_packets_wo __read_pipe_2 "
    "__read_pipe_4 __write_pipe_2 __write_pipe_4 __reserve_read_pipe __reserve_write_pipe "
    "__commit_read_pipe __commit_write_pipe __work_group_reserve_read_pipe "
    "__work_group_reserve_write_pipe __work_group_commit_read_pipe __work_group_commit_write_pipe "
    "__sub_group_reserve_read_pipe __sub_group_reserve_write_pipe __sub_group_commit_read_pipe "
    "__sub_group_commit_write_pipe";

clp_span mangled_base_name(const char *mangled)
{
    const char *digits = clp_after(mangled, "_Z");
    char *name = NULL;
    size_t length = digits && *digits >= '1' && *digits <= '9' ? strtoul(digits, &name, 10) : 0;
    return length && length <= strlen(name) ? (clp_span){name, length} : clp_span_of("");
}

static int compare_name(const void *key, const void *entry)
{
    const clp_span *name = key;
    const char *other = *(const char *const *)entry;
    int order = strncmp(name->data, other, name->size);
    return order ? order : -(other[name->size] != '\0');
}

clp_span builtin_base_name(const char *mangled)
{
    clp_span base = mangled_base_name(mangled);
    bool is_builtin = clp_span_starts(base, "__spirv_") ||
                      bsearch(&base, NAMES, CLP_COUNT(NAMES), sizeof *NAMES, compare_name);
    return is_builtin ? base : clp_span_of("");
}

clp_span builtin_called_by(LLVMValueRef instruction)
{
    LLVMValueRef callee = ir_callee(instruction);
    return builtin_base_name(callee && LLVMIsDeclaration(callee) ? ir_name(callee) : "");
}

bool builtin_is_known(const char *name)
{
    return builtin_base_name(name).size || clp_starts_with(name, "llvm.") ||
           clp_starts_with(name, "__spirv_") || (*name && clp_has_word(UNMANGLED, name));
}

/* A mangled name spells a compound type once, and then refers to it by number. */
typedef struct {
    builtin_param seen[3 * BUILTIN_MAX_ARGS];
    unsigned count;
} substitutions;

static void remember(substitutions *known, const builtin_param *param)
{
    if (known->count < CLP_COUNT(known->seen))
        known->seen[known->count++] = *param;
}

static const char *parse_value_type(const char *at, substitutions *known, builtin_param *param)
{
    char *end;
    *param = (builtin_param){.lanes = 1};
    if (*at == 'S') {
        unsigned long index = at[1] == '_' ? 0 : strtoul(at + 1, NULL, 36) + 1;
        if (index >= known->count || !(at = strchr(at, '_')))
            return NULL;
        *param = known->seen[index];
        return at + 1;
    }
    if (clp_starts_with(at, "Dv")) {
        param->lanes = (unsigned)strtoul(at + 2, &end, 10);
        at = end + (*end == '_');
    }
    size_t length = clp_starts_with(at, "Dh") ? 2 : (size_t)(*at && strchr("cahstijlmfd", *at));
    memcpy(param->scalar, at, length);
    if (param->lanes > 1)
        remember(known, param);
    return length ? at + length : NULL;
}

static const char *parse_param(const char *at, substitutions *known, builtin_param *param)
{
    if (*at != 'P')
        return parse_value_type(at, known, param);
    const char *qualifiers = ++at;
    if (clp_starts_with(at, "U3AS") && at[4])
        at += 5;
    at += *at == 'V';
    at += *at == 'K';
    size_t length = (size_t)(at - qualifiers);
    at = parse_value_type(at, known, param);
    if (length) {
        memcpy(param->qualifiers, qualifiers, length);
        remember(known, param);
    }
    param->is_pointer = true;
    remember(known, param);
    return at;
}

bool builtin_parse(const char *mangled, builtin_signature *signature)
{
    clp_span name = builtin_base_name(mangled);
    substitutions known = {0};
    *signature = (builtin_signature){0};
    if (!name.size || name.size >= sizeof signature->name)
        return false;
    memcpy(signature->name, name.data, name.size);
    const char *at = name.data + name.size;
    while (at && *at && signature->count < BUILTIN_MAX_ARGS)
        at = parse_param(at, &known, &signature->params[signature->count++]);
    return at && !*at;
}

static void mangle_param(builtin_param param, substitutions *known, clp_buf *out)
{
    for (unsigned i = 0; i < known->count; i++) {
        const builtin_param *seen = &known->seen[i];
        if (seen->lanes == param.lanes && seen->is_pointer == param.is_pointer &&
            clp_equal(seen->scalar, param.scalar) &&
            clp_equal(seen->qualifiers, param.qualifiers)) {
            clp_buf_printf(out, "S%.*s_", i > 0, &"?0123456789ABCDEFGH"[i]);
            return;
        }
    }
    builtin_param inner = param;
    if (param.is_pointer) {
        clp_buf_putc(out, 'P');
        inner.is_pointer = false;
        mangle_param(inner, known, out);
    } else if (param.qualifiers[0]) {
        clp_buf_puts(out, param.qualifiers);
        inner.qualifiers[0] = '\0';
        mangle_param(inner, known, out);
    } else if (param.lanes > 1) {
        clp_buf_printf(out, "Dv%u_%s", param.lanes, param.scalar);
    } else {
        clp_buf_puts(out, param.scalar);
        return;
    }
    remember(known, &param);
}

void builtin_mangle(const builtin_signature *signature, clp_buf *name)
{
    substitutions known = {0};
    clp_buf_printf(name, "_Z%zu%s", strlen(signature->name), signature->name);
    for (unsigned i = 0; i < signature->count; i++)
        mangle_param(signature->params[i], &known, name);
}

LLVMValueRef builtin_call_mangled(LLVMBuilderRef b, const char *name, LLVMTypeRef result,
                                  LLVMValueRef *args, unsigned count)
{
    LLVMModuleRef module = LLVMGetGlobalParent(ir_function_at(b));
    LLVMTypeRef types[BUILTIN_MAX_ARGS];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(args[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function) {
        function = LLVMAddFunction(module, name, type);
        LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
        ir_add_attribute(function, "nounwind");
    }
    LLVMValueRef call = LLVMBuildCall2(b, type, function, args, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

LLVMValueRef builtin_call(LLVMBuilderRef b, const builtin_signature *signature, LLVMTypeRef result,
                          LLVMValueRef *args)
{
    clp_buf name = {0};
    builtin_mangle(signature, &name);
    LLVMValueRef call = builtin_call_mangled(b, name.data, result, args, signature->count);
    clp_buf_free(&name);
    return call;
}

static const char *mangle_scalar(LLVMTypeRef type, bool is_signed)
{
    static const char *const names[][3] = {
        {"h", "c", ""}, {"t", "s", "Dh"}, {"j", "i", "f"}, {"m", "l", "d"}};
    unsigned bits = ir_scalar_bits(type);
    return names[(bits > 8) + (bits > 16) + (bits > 32)][ir_int_bits(type) ? is_signed : 2];
}

LLVMValueRef builtin_call_pure(LLVMBuilderRef b, const char *name, LLVMValueRef *args,
                               unsigned count)
{
    return builtin_call_pure_as(b, name, args, count, !ir_int_bits(LLVMTypeOf(args[0])));
}

LLVMValueRef builtin_call_pure_as(LLVMBuilderRef b, const char *name, LLVMValueRef *args,
                                  unsigned count, bool is_signed)
{
    builtin_signature signature = {.count = count};
    LLVMTypeRef result = LLVMTypeOf(args[0]);
    (void)snprintf(signature.name, sizeof signature.name, "%s", name);
    for (unsigned i = 0; i < count; i++) {
        builtin_param *param = &signature.params[i];
        param->lanes = ir_lanes(LLVMTypeOf(args[i]));
        (void)snprintf(param->scalar, sizeof param->scalar, "%s",
                       mangle_scalar(LLVMTypeOf(args[i]), is_signed));
    }
    LLVMValueRef call = builtin_call(b, &signature, result, args);
    seam_mark_pure(ir_callee(call));
    return call;
}

LLVMValueRef builtin_call_like(LLVMBuilderRef b, LLVMValueRef call,
                               const builtin_signature *signature, LLVMTypeRef result,
                               LLVMValueRef *args)
{
    LLVMValueRef made = builtin_call(b, signature, result, args);
    seam_copy_function_attributes(ir_callee(made), ir_callee(call));
    return made;
}

static bool rewrite_calls_of(LLVMValueRef function, builtin_rule *rule)
{
    builtin_signature signature;
    if (!LLVMIsDeclaration(function) || !builtin_parse(ir_name(function), &signature) ||
        signature.count != LLVMCountParams(function))
        return false;
    ir_values calls = ir_calls_of(function);
    size_t done = 0;
    for (LLVMValueRef made; done < calls.count && (made = rule(calls.items[done], &signature));
         done++)
        ir_replace(calls.items[done], made);
    ir_values_free(&calls);
    if (done && !LLVMGetFirstUse(function))
        LLVMDeleteFunction(function);
    return done != 0;
}

void builtin_rewrite_calls(LLVMModuleRef module, builtin_rule *rule)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function;
             function = next) {
            next = LLVMGetNextFunction(function);
            changed |= rewrite_calls_of(function, rule);
        }
    }
}
