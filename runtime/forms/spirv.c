#include "format/spirv.h"

#include "format/late.h"
#include "opencl/device_info.h"

#include <string.h>

static bool is_constant(clp_span module, uint32_t id, uint32_t value)
{
    FOR_WORDS (op, module)
        if (op.opcode == SpvOpFunction ||
            (op.opcode == SpvOpConstant && clp_spirv_word(op, 2) == id))
            return op.opcode == SpvOpConstant && clp_spirv_word(op, 3) == value;
    return false;
}

/* A run of opcodes, and which of their words is the scope of execution. */
typedef struct {
    unsigned first, last, scope_word;
} scoped_ops;

static bool uses_scope(clp_span module, scoped_ops ops, SpvScope scope)
{
    uint32_t other_scope = 0;
    FOR_WORDS (op, module) {
        if (op.opcode < ops.first || op.opcode > ops.last ||
            clp_spirv_word(op, ops.scope_word) == other_scope)
            continue;
        other_scope = clp_spirv_word(op, ops.scope_word);
        if (is_constant(module, other_scope, scope))
            return true;
    }
    return false;
}

bool clp_spirv_has_sub_group_barrier(clp_span module)
{
    scoped_ops barriers = {SpvOpControlBarrier, SpvOpControlBarrier, 1};
    return uses_scope(module, barriers, SpvScopeSubgroup);
}

/* Rusticl 26.2 has no work_group_reduce_add or its kind. Given one, it computes over the sub-group.
 */
static bool has_work_group_functions(clp_span module)
{
    scoped_ops collectives = {SpvOpGroupAll, SpvOpGroupSMax, 3};
    return uses_scope(module, collectives, SpvScopeWorkgroup);
}

static const char *need_of(clp_spirv_op op)
{
    if (op.opcode == SpvOpExecutionMode && clp_spirv_word(op, 2) == SpvExecutionModeInitializer)
        return "constructors";
    if (op.opcode != SpvOpCapability)
        return NULL;
    switch (clp_spirv_word(op, 1)) {
    case SpvCapabilityFloat64:
        return "cl_khr_fp64";
    case SpvCapabilityFloat16:
        return "cl_khr_fp16";
    case SpvCapabilityInt64Atomics:
        return "cl_khr_int64_base_atomics";
    case SpvCapabilityImageBasic:
        return "images";
    case SpvCapabilityGenericPointer:
        return "__opencl_c_generic_address_space";
    case SpvCapabilityPipes:
        return "__opencl_c_pipes";
    case SpvCapabilityDeviceEnqueue:
        return "__opencl_c_device_enqueue";
    default:
        return NULL;
    }
}

static bool read_needs(clp_span data, clp_list *needs, clp_buf *error)
{
    if (data.size >= 4 && clp_get_le(data.data, 4) != SpvMagicNumber)
        return clp_fail(error, "the SPIR-V is big-endian, which clpipe does not read");
    clp_spirv_op op = clp_spirv_first(data);
    uint32_t addressing = 0;
    unsigned last = 0;
    size_t entries = 0, functions = 0;
    for (; op.count; op = clp_spirv_next(op)) {
        const char *need = need_of(op);
        if (need)
            clp_list_add_once(needs, need);
        if (op.opcode == SpvOpMemoryModel && clp_spirv_word(op, 2) != SpvMemoryModelOpenCL)
            return clp_fail(error, "the SPIR-V is a graphics shader, not an OpenCL program");
        if (op.opcode == SpvOpMemoryModel)
            addressing = clp_spirv_word(op, 1);
        entries += op.opcode == SpvOpEntryPoint;
        functions += op.opcode == SpvOpFunction;
        last = op.opcode;
    }
    if (op.bytes != op.end || !addressing || functions < entries ||
        (functions && last != SpvOpFunctionEnd))
        return clp_fail(error, "the SPIR-V is damaged or cut short");
    if (!clp_spirv_add_builtin_needs(data, needs))
        return clp_fail(error, "out of memory");
    if (has_work_group_functions(data))
        clp_list_add(needs, "__opencl_c_work_group_collective_functions");
    clp_list_addf(needs, "spirv%u.%u", (unsigned char)data.data[6], (unsigned char)data.data[5]);
    clp_list_add(needs, addressing == SpvAddressingModelPhysical32 ? "addr32" : "addr64");
    return true;
}

static const char *read_options(clp_span data)
{
    static const struct {
        uint32_t version;
        const char *option;
    } languages[] = {{100000, "-cl-std=CL1.0"}, {101000, "-cl-std=CL1.1"},
                     {102000, "-cl-std=CL1.2"}, {200000, "-cl-std=CL2.0"},
                     {300000, "-cl-std=CL3.0"}, {301000, "-cl-std=CL3.1"}};
    FOR_WORDS (op, data) {
        if (op.opcode != SpvOpSource || clp_spirv_word(op, 1) != SpvSourceLanguageOpenCL_C)
            continue;
        for (size_t i = 0; i < CLP_COUNT(languages); i++)
            if (clp_spirv_word(op, 2) == languages[i].version)
                return languages[i].option;
    }
    return "";
}

/* Each becomes an ordinary constant, since few drivers can set a specialisation constant. */
static void set_late(clp_span data, const clp_late_set *late, clp_buf *out)
{
    uint32_t results[CLP_MOST_LATE] = {0};
    clp_buf_add(out, data.data, (size_t)(clp_spirv_first(data).bytes - data.data));
    FOR_WORDS (op, data) {
        uint32_t index = clp_spirv_word(op, 3) - CLP_FIRST_LATE_ID;
        if (op.opcode == SpvOpDecorate && clp_spirv_word(op, 2) == SpvDecorationSpecId &&
            index < late->count) {
            results[index] = clp_spirv_word(op, 1);
            continue;
        }
        index =
            op.opcode == SpvOpSpecConstant && (op.count == 4 || op.count == 5) ? 0 : CLP_MOST_LATE;
        while (index < late->count && results[index] != clp_spirv_word(op, 2))
            index++;
        if (index >= late->count) {
            clp_buf_add(out, op.bytes, 4 * op.count);
            continue;
        }
        clp_put_le(out, op.count << SpvWordCountShift | SpvOpConstant, 4);
        clp_buf_add(out, op.bytes + 4, 8);
        clp_put_le(out, late->items[index].bits, 4 * (op.count - 3));
    }
}

static bool has_signature(clp_span data)
{
    return clp_span_starts(data, "\x03\x02\x23\x07") || clp_span_starts(data, "\x07\x23\x02\x03");
}

static bool reads_version(const clp_device *device, const char *version, clp_buf *reason)
{
    return (clp_starts_with(version, "1.") &&
            (int)clp_number_after(version, ".") <= device->spirv) ||
           clp_fail(reason, "it is SPIR-V %s, and the device loads up to 1.%d", version,
                    device->spirv);
}

static bool is_taken_by(const clp_device *device)
{
    return device->spirv >= 0;
}

static void describe_limit(const clp_device *device, clp_buf *out)
{
    clp_buf_printf(out, " (up to 1.%d)", device->spirv);
}

const clp_form_row CLP_SPIRV_FORM = {
    .name = "spirv",
    .title = "SPIR-V",
    .ending = ".spv",
    .text_ending = ".spvasm",
    .rank = 50,
    .is_default = true,
    .has_signature = has_signature,
    .read_needs = read_needs,
    .read_options = read_options,
    .set_late = set_late,
    .need = "spirv",
    .meets_need = reads_version,
    .is_taken_by = is_taken_by,
    .describe_limit = describe_limit,
    .handover = CLP_AS_IL,
};
