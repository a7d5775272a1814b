#include "optimise/specialise.h"

#include "format/numbers.h"
#include "format/signature.h"
#include "ir/metadata.h"
#include "ir/signatures.h"
#include "optimise/alignment.h"
#include "optimise/effects.h"
#include "optimise/known_sizes.h"

#include <stdlib.h>
#include <string.h>

/* A page, which is more than any device gains from. */
enum { MOST_ALIGNMENT = 4096 };

/* A kernel to which facts are applied. */
typedef struct {
    LLVMValueRef function;
    const clp_kernel *signature;
    known_sizes *sizes; /* gathers the facts about sizes, which are applied last */
} subject;

/* Applies `noalias`. A buffer through which work-items may talk is left out, since LLVM would carry
 * its values over a barrier. */
static void mark_distinct(const subject *k)
{
    enum { FIRST_PARAMETER = 1 }; /* as an index of attributes */
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(k->function));
    unsigned kind = LLVMGetEnumAttributeKindForName("noalias", strlen("noalias"));
    for (unsigned i = 0; i < k->signature->argument_count; i++)
        if (clp_kernel_has_effect(k->signature, CLP_MAY_RESTRICT, i))
            LLVMAddAttributeAtIndex(k->function, FIRST_PARAMETER + i,
                                    LLVMCreateEnumAttribute(context, kind, 0));
}

/* The constant of `type` that has these little-endian bytes. `as` is the same type in OpenCL C. */
static LLVMValueRef constant_of(LLVMTypeRef type, clp_value_type as, const char *bytes)
{
    CLP_ASSERT(as.lanes == ir_lanes(type) && as.lanes <= CLP_MOST_LANES);
    size_t lane_size = as.scalar->size;
    LLVMTypeRef lane_bits = ir_int_like(ir_scalar(type), 8 * (unsigned)lane_size);
    LLVMValueRef lanes[CLP_MOST_LANES] = {0};
    for (unsigned i = 0; i < as.lanes; i++) {
        uint64_t bits = clp_get_le(bytes + i * lane_size, lane_size);
        lanes[i] = LLVMConstBitCast(LLVMConstInt(lane_bits, bits, false), ir_scalar(type));
    }
    return ir_is_vector(type) ? LLVMConstVector(lanes, as.lanes) : lanes[0];
}

static bool set_argument(const subject *k, unsigned index, const char *value, clp_buf *error)
{
    const clp_argument *argument = &k->signature->arguments[index];
    LLVMValueRef parameter = LLVMGetParam(k->function, index);
    LLVMTypeRef type = LLVMTypeOf(parameter);
    clp_value_type as;
    char bytes[CLP_MOST_VALUE_BYTES];
    if (!clp_equal(argument->space, "private") || !clp_argument_number_type(argument, &as) ||
        ir_lanes(type) != as.lanes || ir_scalar_bits(type) != 8 * as.scalar->size)
        return clp_fail(error, "that argument of %s is a %s, and only a number can be given",
                        k->signature->name, argument->type);
    if (!clp_value_parse(as, value, bytes))
        return clp_fail(error, "'%s' is not a %s", value, argument->type);
    LLVMReplaceAllUsesWith(parameter, constant_of(type, as, bytes));
    return true;
}

static bool set_alignment(const subject *k, const char *text, clp_buf *error)
{
    uint64_t bytes;
    if (!clp_parse_count(text, &bytes) || !bytes || bytes > MOST_ALIGNMENT || (bytes & (bytes - 1)))
        return clp_fail(error, "expected a number of bytes that is a power of two, up to %d",
                        MOST_ALIGNMENT);
    for (unsigned i = 0; i < k->signature->argument_count; i++)
        if (effects_is_buffer(k->function, k->signature, i))
            alignment_assume(k->function, i, bytes);
    return true;
}

static bool parse_sizes(const char *text, uint64_t least, uint64_t sizes[DIMENSIONS],
                        clp_buf *error)
{
    if (!known_sizes_parse(text, least, sizes))
        return clp_fail(error, "expected one to three numbers from %d to %u", (int)least,
                        UINT32_MAX);
    return true;
}

/* Makes the known group size the kernel's required one. False if it requires another already. */
static bool require_group_size(const subject *k, clp_buf *error)
{
    LLVMValueRef required = md_of_function(k->function, "reqd_work_group_size");
    for (unsigned i = 0; i < DIMENSIONS; i++)
        if (required && md_number(required, i) != k->sizes->local[i])
            return clp_fail(error, "%s requires groups of %s", k->signature->name,
                            k->signature->group_size);
    md_attach_numbers(k->function, "reqd_work_group_size", k->sizes->local, DIMENSIONS);
    return true;
}

/* These three leave a size that is set already, since facts are applied from the last to the first,
 * and the last of a kind counts. */
static bool set_local_size(const subject *k, const char *text, clp_buf *error)
{
    if (k->sizes->local[0])
        return true;
    if (!parse_sizes(text, 1, k->sizes->local, error))
        return false;
    return require_group_size(k, error);
}

static bool set_global_size(const subject *k, const char *text, clp_buf *error)
{
    if (k->sizes->global[0])
        return true;
    return parse_sizes(text, 1, k->sizes->global, error);
}

static bool set_global_offset(const subject *k, const char *text, clp_buf *error)
{
    if (!k->sizes->has_offset)
        k->sizes->has_offset = parse_sizes(text, 0, k->sizes->offset, error);
    return k->sizes->has_offset;
}

/* Whether `name` is `prefix` and then `number`. */
static bool is_numbered(clp_span name, const char *prefix, size_t number)
{
    clp_buf text = {0};
    clp_buf_printf(&text, "%s%zu", prefix, number);
    bool is_same = clp_span_is(name, clp_buf_str(&text));
    clp_buf_free(&text);
    return is_same;
}

/* The index of an argument, or SIZE_MAX. An argument goes by its name, or by its place from 1, as
 * "argument-3". One with no name, as IR may have, is also "arg3", unless another is named so. */
static size_t find_argument(const clp_kernel *kernel, clp_span name)
{
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const char *own = kernel->arguments[i].name;
        bool is_named = clp_span_is(name, own) || is_numbered(name, "argument-", i + 1);
        bool stands_in = !*own && found == SIZE_MAX && is_numbered(name, "arg", i + 1);
        if (is_named || stands_in)
            found = i;
    }
    return found;
}

/* Applies one fact to one kernel. Returns false with a message in `error` for a bad fact, and false
 * with no message when the kernel lacks the argument that the fact names. */
static bool apply(const subject *k, const char *fact, clp_buf *error)
{
    if (clp_equal(fact, "noalias")) {
        mark_distinct(k);
        return true;
    }
    const char *equals = strchr(fact, '=');
    if (!equals || equals == fact)
        return clp_fail(error, "the facts are noalias, aligned=N, ARGUMENT=VALUE, local=X,Y,Z, "
                               "global=X,Y,Z and global-offset=X,Y,Z");
    clp_span name = {fact, (size_t)(equals - fact)};
    const char *value = equals + 1;
    if (clp_span_is(name, "local"))
        return set_local_size(k, value, error);
    if (clp_span_is(name, "global"))
        return set_global_size(k, value, error);
    if (clp_span_is(name, "global-offset"))
        return set_global_offset(k, value, error);
    size_t index = find_argument(k->signature, name);
    if (index == SIZE_MAX &&
        clp_span_is(name, "aligned")) /* an argument of that name comes first */
        return set_alignment(k, value, error);
    if (index == SIZE_MAX)
        return false;
    return set_argument(k, (unsigned)index, value, error);
}

/* Why a well-formed fact applied to no kernel. */
static const char *why_unused(bool has_kernel, bool names_kernel)
{
    if (!has_kernel)
        return "there is no such kernel";
    if (names_kernel)
        return "the kernel has no argument of that name";
    return "no kernel has an argument of that name";
}

/* Applies "KERNEL:FACT" to that kernel, and a bare "FACT" to each kernel that the host launches. */
static bool apply_to_all(const subject *kernels, size_t count, const char *text, clp_buf *error)
{
    const char *colon = strchr(text, ':');
    const char *fact = colon ? colon + 1 : text;
    clp_span kernel_name = {text, colon ? (size_t)(colon - text) : 0};
    clp_buf why = {0};
    bool has_kernel = false, is_used = false;
    for (size_t i = 0; !why.size && i < count; i++) {
        const clp_kernel *signature = kernels[i].signature;
        bool is_meant = colon ? clp_span_is(kernel_name, signature->name)
                              : !ir_is_enqueued_block(kernels[i].function);
        if (!is_meant)
            continue;
        has_kernel = true;
        if (apply(&kernels[i], fact, &why))
            is_used = true;
    }
    if (!why.size && !is_used)
        clp_buf_puts(&why, why_unused(has_kernel, colon != NULL));
    if (why.size)
        clp_fail(error, "--assume=%s: %s", text, why.data);
    clp_buf_free(&why);
    return !error->size;
}

bool pass_specialise(LLVMModuleRef module, const clp_list *facts, clp_buf *error)
{
    ir_inline_called_kernels(module);

    /* The signatures, with the effects that say which buffers may be `restrict`. */
    clp_buf text = {0};
    clp_signatures all;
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
    /* The last fact of a kind counts, so it is applied first, and leaves nothing to the others. */
    for (size_t i = facts->count; ok && i > 0; i--)
        ok = apply_to_all(kernels, all.count, facts->items[i - 1], error);
    if (ok)
        known_sizes_apply(sizes, all.count);
    free(sizes);
    free(kernels);
    clp_signatures_free(&all);
    clp_buf_free(&text);
    return ok;
}
