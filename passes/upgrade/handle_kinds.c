#include "upgrade/handle_kinds.h"

#include "ir/metadata.h"
#include "seam/handles.h"

#include <string.h>

/* SPIR-V's numbers for an image's dimensions. */
enum { DIM_1D = 0, DIM_2D = 1, DIM_3D = 2, DIM_BUFFER = 5 };

#define IMAGE(name, dimensions)                                                                    \
    {                                                                                              \
        name, HANDLE_IMAGE, IR_GLOBAL, "spirv.Image", dimensions                                   \
    }

static const handle_row ROWS[] = {
    IMAGE("image1d", DIM_1D),
    IMAGE("image1d_array", DIM_1D),
    IMAGE("image1d_buffer", DIM_BUFFER),
    IMAGE("image2d", DIM_2D),
    IMAGE("image2d_array", DIM_2D),
    IMAGE("image2d_depth", DIM_2D),
    IMAGE("image2d_array_depth", DIM_2D),
    IMAGE("image2d_msaa", DIM_2D),
    IMAGE("image2d_array_msaa", DIM_2D),
    IMAGE("image2d_msaa_depth", DIM_2D),
    IMAGE("image2d_array_msaa_depth", DIM_2D),
    IMAGE("image3d", DIM_3D),
    {"sampler", HANDLE_SAMPLER, IR_CONSTANT, "spirv.Sampler", 0},
    {"pipe", HANDLE_PIPE, IR_GLOBAL, "spirv.Pipe", 0},
    {"event", HANDLE_OTHER, IR_PRIVATE, "spirv.Event", 0},
    {"clk_event", HANDLE_OTHER, IR_PRIVATE, "spirv.DeviceEvent", 0},
    {"queue", HANDLE_OTHER, IR_PRIVATE, "spirv.Queue", 0},
    {"reserve_id", HANDLE_OTHER, IR_PRIVATE, "spirv.ReserveId", 0},
};

/* An entry's index is SPIR-V's number for it. */
static const struct {
    unsigned bit;
    const char *suffix, *qualifier;
} ACCESSES[] = {
    {HANDLE_READ_ONLY, "ro", "read_only"},
    {HANDLE_WRITE_ONLY, "wo", "write_only"},
    {HANDLE_READ_WRITE, "rw", "read_write"},
};

static const handle_kind NO_HANDLE = {NULL, HANDLE_ANY_ACCESS};

static bool has_access(const handle_row *row)
{
    return row->family == HANDLE_IMAGE || row->family == HANDLE_PIPE;
}

/* Takes an underscore and `word` off the end of `name`, if they are there. */
static bool take_suffix(clp_span *name, const char *word)
{
    size_t length = strlen(word);
    if (name->size <= length)
        return false;
    const char *underscore = name->data + name->size - length - 1;
    if (*underscore != '_' || memcmp(underscore + 1, word, length) != 0)
        return false;
    name->size -= length + 1;
    return true;
}

/* Whether `name` is the row's name, which it may spell without the underscores. */
static bool is_name_of(clp_span name, const handle_row *row)
{
    size_t matched = 0;
    for (const char *wanted = row->name; *wanted; wanted++) {
        if (matched < name.size && name.data[matched] == *wanted)
            matched++;
        else if (*wanted != '_')
            return false;
    }
    return matched == name.size;
}

handle_kind handle_kind_named(clp_span name)
{
    unsigned accesses = HANDLE_ANY_ACCESS;
    take_suffix(&name, "t");
    for (size_t i = 0; i < CLP_COUNT(ACCESSES); i++)
        if (take_suffix(&name, ACCESSES[i].suffix))
            accesses = ACCESSES[i].bit;
    for (size_t i = 0; i < CLP_COUNT(ROWS); i++)
        if (is_name_of(name, &ROWS[i]))
            return (handle_kind){&ROWS[i], has_access(&ROWS[i]) ? accesses : HANDLE_ANY_ACCESS};
    return NO_HANDLE;
}

handle_kind handle_kind_of_type(LLVMTypeRef type)
{
    if (ir_is_pointer(type)) {
        /* LLVM tells copies of a struct apart by a dot and a number. */
        const char *name = seam_handle_name(type);
        return handle_kind_named((clp_span){name, strcspn(name, ".")});
    }
    if (!seam_is_target_type(type))
        return NO_HANDLE;
    for (size_t row = 0; row < CLP_COUNT(ROWS); row++)
        for (size_t access = 0; access < CLP_COUNT(ACCESSES); access++) {
            handle_kind any = {&ROWS[row], HANDLE_ANY_ACCESS};
            handle_kind kind = handle_settle(any, ACCESSES[access].bit);
            if (handle_type(LLVMGetTypeContext(type), kind) == type)
                return kind;
        }
    return NO_HANDLE;
}

/* The kind that metadata names by a type such as "image2d_t". Some Clangs put the access qualifier
 * before it. A program's own struct may be called "event" or "queue", so the "_t" must be there. */
static handle_kind kind_of_type_name(const char *text)
{
    const char *space = strrchr(text, ' ');
    if (space && !clp_starts_with(text, "__"))
        return NO_HANDLE;
    clp_span name = clp_span_of(space ? space + 1 : text);
    return take_suffix(&name, "t") ? handle_kind_named(name) : NO_HANDLE;
}

handle_kind handle_kind_of_argument(LLVMValueRef kernel, unsigned index)
{
    if (ir_param_attribute(kernel, index, "byval"))
        return NO_HANDLE;
    const char *qualifiers = md_text(md_of_function(kernel, "kernel_arg_type_qual"), index);
    const char *type = md_text(md_of_function(kernel, "kernel_arg_base_type"), index);
    handle_kind kind = kind_of_type_name(clp_has_word(qualifiers, "pipe") ? "pipe_t" : type);
    if (!kind.row || !has_access(kind.row))
        return kind;
    const char *access = md_text(md_of_function(kernel, "kernel_arg_access_qual"), index);
    for (size_t i = 0; i < CLP_COUNT(ACCESSES); i++)
        if (clp_equal(access, ACCESSES[i].qualifier))
            kind.accesses = ACCESSES[i].bit;
    return kind;
}

/* The index in ACCESSES of the first access in a set, which must not be empty. */
static unsigned first_access(unsigned accesses)
{
    CLP_ASSERT(accesses & HANDLE_ANY_ACCESS);
    unsigned index = 0;
    while (!(accesses & ACCESSES[index].bit))
        index++;
    return index;
}

bool handle_is_settled(handle_kind kind)
{
    if (!kind.row || !kind.accesses)
        return false;
    return !has_access(kind.row) || kind.accesses == ACCESSES[first_access(kind.accesses)].bit;
}

handle_kind handle_settle(handle_kind kind, unsigned preferred)
{
    if (!has_access(kind.row))
        return kind;
    if (kind.accesses & preferred)
        kind.accesses &= preferred;
    kind.accesses = ACCESSES[first_access(kind.accesses)].bit;
    return kind;
}

const char *handle_access_suffix(handle_kind kind)
{
    CLP_ASSERT(handle_is_settled(kind) && has_access(kind.row));
    return ACCESSES[first_access(kind.accesses)].suffix;
}

void handle_struct_name(handle_kind kind, clp_buf *name)
{
    if (has_access(kind.row))
        clp_buf_printf(name, "opencl.%s_%s_t", kind.row->name, handle_access_suffix(kind));
    else
        clp_buf_printf(name, "opencl.%s_t", kind.row->name);
}

const char *handle_access_qualifier(handle_kind kind)
{
    CLP_ASSERT(handle_is_settled(kind) && has_access(kind.row));
    return ACCESSES[first_access(kind.accesses)].qualifier;
}

LLVMTypeRef handle_type(LLVMContextRef context, handle_kind kind)
{
    CLP_ASSERT(handle_is_settled(kind));
    const handle_row *row = kind.row;
    clp_buf name = {0};
    handle_struct_name(kind, &name);
    seam_handle handle = {
        .struct_name = name.data,
        .space = row->space,
        .spirv_name = row->spirv,
        .has_access = has_access(row),
        .access = first_access(kind.accesses),
        .is_image = row->family == HANDLE_IMAGE,
        .dimensions = row->dimensions,
        .is_depth = strstr(row->name, "_depth") != NULL,
        .is_array = strstr(row->name, "_array") != NULL,
        .is_multisampled = strstr(row->name, "_msaa") != NULL,
    };
    LLVMTypeRef type = seam_handle_type(context, &handle);
    clp_buf_free(&name);
    return type;
}

bool handle_has_type(handle_kind kind, LLVMTypeRef type)
{
    handle_kind own = handle_kind_of_type(type);
    if (!own.row || own.row != kind.row || own.accesses != kind.accesses)
        return false;
    return !ir_is_pointer(type) || LLVMGetPointerAddressSpace(type) == kind.row->space;
}

/* Sets entry `index` of a kernel_arg_* node. Entries that the node lacks become `filler`. */
static void set_entry(LLVMValueRef kernel, const char *name, unsigned index, const char *text,
                      const char *filler)
{
    LLVMContextRef context = ir_context_of(kernel);
    LLVMValueRef node = md_of_function(kernel, name);
    ir_values entries = {0};
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        const char *old = i < md_count(node) ? md_text(node, i) : filler;
        ir_push(&entries, md_string(context, i == index ? text : old));
    }
    md_attach(kernel, name, md_node(context, entries.items, entries.count));
    ir_values_free(&entries);
}

void handle_describe_arguments(LLVMValueRef kernel)
{
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, i));
        handle_kind kind = handle_kind_of_type(type);
        if (!ir_is_handle(type) || !handle_is_settled(kind))
            continue;
        clp_buf name = {0};
        clp_buf_printf(&name, "%s_t", kind.row->name);
        set_entry(kernel, "kernel_arg_base_type", i, name.data, "");
        clp_buf_free(&name);
        if (has_access(kind.row))
            set_entry(kernel, "kernel_arg_access_qual", i,
                      ACCESSES[first_access(kind.accesses)].qualifier, "none");
    }
}

bool handle_null_is_all_ones(LLVMTypeRef type)
{
    if (!seam_is_target_type(type))
        return false;
    const handle_row *row = handle_kind_of_type(type).row;
    return row && clp_has_word("clk_event reserve_id", row->name);
}

bool handle_uses_null(LLVMValueRef at, const char *name)
{
    for (unsigned i = 0; i < ir_operand_count(at); i++) {
        LLVMValueRef operand = LLVMGetOperand(at, i);
        if (!LLVMIsAConstant(operand) || LLVMIsAGlobalValue(operand) || LLVMIsUndef(operand))
            continue;
        const handle_row *row = handle_kind_of_type(LLVMTypeOf(operand)).row;
        if (row && clp_equal(row->name, name))
            return true;
    }
    return false;
}
