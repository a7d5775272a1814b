#include "optimise/specialise.h"

#include "format/numbers.h"
#include "format/signature.h"
#include "ir/metadata.h"
#include "ir/signatures.h"
#include "optimise/effects.h"
#include "optimise/known_sizes.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    LLVMValueRef function;
    const clp_kernel *signature;
    known_sizes *sizes;
} subject;

/* A buffer through which work-items may talk is left out, since LLVM would carry its values over a
 * barrier. */
static void mark_distinct(const subject *k)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(k->function));
    unsigned kind = LLVMGetEnumAttributeKindForName("noalias", strlen("noalias"));
    for (unsigned i = 0; i < k->signature->argument_count; i++)
        if (clp_kernel_has_effect(k->signature, CLP_MAY_RESTRICT, i))
            LLVMAddAttributeAtIndex(k->function, i + 1, LLVMCreateEnumAttribute(context, kind, 0));
}

static LLVMValueRef constant_of(LLVMTypeRef type, clp_value_type as, const char *bytes)
{
    LLVMTypeRef bits = ir_int_like(ir_scalar(type), 8 * (unsigned)as.scalar->size);
    LLVMValueRef lanes[CLP_MOST_LANES] = {0};
    for (unsigned i = 0; i < as.lanes; i++)
        lanes[i] = LLVMConstBitCast(
            LLVMConstInt(bits, clp_get_le(bytes + i * as.scalar->size, as.scalar->size), false),
            ir_scalar(type));
    return ir_is_vector(type) ? LLVMConstVector(lanes, as.lanes) : lanes[0];
}

static bool set_argument(const subject *k, unsigned index, const char *value, clp_buf *error)
{
    const clp_argument *a = &k->signature->arguments[index];
    LLVMValueRef parameter = LLVMGetParam(k->function, index);
    LLVMTypeRef type = LLVMTypeOf(parameter);
    clp_value_type as;
    char bytes[CLP_MOST_VALUE_BYTES];
    if (!clp_equal(a->space, "private") || !clp_argument_number_type(a, &as) ||
        ir_lanes(type) != as.lanes || ir_scalar_bits(type) != 8 * as.scalar->size)
        return clp_fail(error, "that argument of %s is a %s, and only a number can be given",
                        k->signature->name, a->type);
    if (!clp_value_parse(as, value, bytes))
        return clp_fail(error, "'%s' is not a %s", value, a->type);
    LLVMReplaceAllUsesWith(parameter, constant_of(type, as, bytes));
    return true;
}

static bool set_sizes(const char *text, uint64_t least, uint64_t sizes[3], clp_buf *error)
{
    clp_list fields = {0};
    clp_list_split(&fields, text, ",x");
    bool ok = fields.count >= 1 && fields.count <= 3;
    for (size_t i = 0; ok && i < 3; i++) {
        sizes[i] = least;
        ok = i >= fields.count || (clp_parse_count(fields.items[i], &sizes[i]) &&
                                   sizes[i] >= least && sizes[i] <= UINT32_MAX);
    }
    clp_list_free(&fields);
    return ok ||
           clp_fail(error, "expected one to three numbers from %d to %u", (int)least, UINT32_MAX);
}

static bool require_group_size(const subject *k, clp_buf *error)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(k->function));
    LLVMValueRef required = md_of_function(k->function, "reqd_work_group_size"), numbers[3];
    for (unsigned i = 0; i < 3; i++) {
        if (required && md_number(required, i) != k->sizes->local[i])
            return clp_fail(error, "%s requires groups of %s", k->signature->name,
                            k->signature->group_size);
        numbers[i] = ir_i32(context, (unsigned)k->sizes->local[i]);
    }
    LLVMGlobalSetMetadata(k->function, md_kind(context, "reqd_work_group_size"),
                          LLVMValueAsMetadata(md_node(context, numbers, 3)));
    return true;
}

/* An argument goes by its name, or by its place from 1, as "argument-3". One with no name, as IR
 * may have, is also "arg3". */
static size_t find_argument(const clp_kernel *kernel, clp_span name)
{
    clp_buf place = {0}, stand_in = {0};
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const char *own = kernel->arguments[i].name;
        clp_buf_truncate(&place, 0);
        clp_buf_printf(&place, "argument-%zu", i + 1);
        clp_buf_truncate(&stand_in, 0);
        clp_buf_printf(&stand_in, "arg%zu", i + 1);
        if (clp_span_is(name, own) || clp_span_is(name, place.data) ||
            (!*own && found == SIZE_MAX && clp_span_is(name, stand_in.data)))
            found = i;
    }
    clp_buf_free(&place);
    clp_buf_free(&stand_in);
    return found;
}

/* Returns whether the fact concerns this kernel. A fault goes to `error`. */
static bool apply(const subject *k, const char *fact, clp_buf *error)
{
    const char *value;
    if (clp_equal(fact, "noalias")) {
        mark_distinct(k);
    } else if ((value = clp_after(fact, "local="))) {
        return k->sizes->local[0] ||
               (set_sizes(value, 1, k->sizes->local, error) && require_group_size(k, error));
    } else if ((value = clp_after(fact, "global="))) {
        return k->sizes->global[0] || set_sizes(value, 1, k->sizes->global, error);
    } else if ((value = clp_after(fact, "global-offset="))) {
        return k->sizes->has_offset =
                   k->sizes->has_offset || set_sizes(value, 0, k->sizes->offset, error);
    } else if ((value = strchr(fact, '=')) && value > fact) {
        size_t index = find_argument(k->signature, (clp_span){fact, (size_t)(value - fact)});
        return index < k->signature->argument_count &&
               set_argument(k, (unsigned)index, value + 1, error);
    } else {
        return clp_fail(error, "the facts are noalias, ARGUMENT=VALUE, local=X,Y,Z, global=X,Y,Z "
                               "and global-offset=X,Y,Z");
    }
    return true;
}

/* clang makes a kernel of each block that is enqueued. The device launches it, with other sizes. */
static bool is_block(const clp_kernel *kernel)
{
    return clp_starts_with(kernel->name, "__") && strstr(kernel->name, "_block_invoke");
}

static bool apply_to_all(const subject *kernels, size_t count, const char *text, clp_buf *error)
{
    const char *colon = strchr(text, ':'), *fact = colon ? colon + 1 : text;
    clp_span name = {text, colon ? (size_t)(colon - text) : 0};
    clp_buf why = {0};
    bool has_kernel = false, is_used = false;
    for (size_t i = 0; !why.size && i < count; i++)
        if (colon ? clp_span_is(name, kernels[i].signature->name)
                  : !is_block(kernels[i].signature)) {
            has_kernel = true;
            is_used |= apply(&kernels[i], fact, &why);
        }
    if (why.size || !is_used)
        clp_fail(error, "--assume=%s: %s", text,
                 why.size      ? why.data
                 : !has_kernel ? "there is no such kernel"
                 : colon       ? "the kernel has no argument of that name"
                               : "no kernel has an argument of that name");
    clp_buf_free(&why);
    return !error->size;
}

/* The facts are about launches, so a kernel that calls another gets its own copy of that. */
static void part_callers(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (ir_is_kernel(function) && !LLVMIsDeclaration(function))
            ir_inline_everywhere(function);
}

bool pass_specialise(LLVMModuleRef module, const clp_list *facts, clp_buf *error)
{
    clp_buf text = {0};
    clp_signatures all;
    part_callers(module);
    effects_note(module);
    describe_kernels(module, true, &text);
    effects_forget(module);
    clp_signatures_read(clp_buf_str(&text), &all);
    subject *kernels = clp_zalloc(all.count, sizeof *kernels);
    known_sizes *sizes = clp_zalloc(all.count, sizeof *sizes);
    for (size_t i = 0; i < all.count; i++) {
        sizes[i].kernel = LLVMGetNamedFunction(module, all.kernels[i].name);
        kernels[i] = (subject){sizes[i].kernel, &all.kernels[i], &sizes[i]};
    }
    bool ok = true;
    for (size_t i = facts->count; ok && i-- > 0;) /* the last of a kind counts */
        ok = apply_to_all(kernels, all.count, facts->items[i], error);
    if (ok)
        known_sizes_apply(sizes, all.count);
    free(sizes);
    free(kernels);
    clp_signatures_free(&all);
    clp_buf_free(&text);
    return ok;
}
