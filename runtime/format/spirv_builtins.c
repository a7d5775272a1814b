/* Finds the builtins that PoCL before 7 cannot run from SPIR-V: those with wide vectors for
 * arguments, and two that its library lacks. PoCL turns the module back into LLVM's IR, where the
 * extended instructions and some others are calls. */
#include "format/form.h"
#include "format/spirv.h"

#include <spirv/unified1/OpenCL.std.h>
#include <stdlib.h>

enum { BOUND_AT = 12, MOST_IDS = 1 << 22 }; /* the header's bound is above every id */
/* Where operands lie in their instructions. Word 0 has the opcode. */
enum { RESULT = 2, FIRST_OPERAND = 3 };
enum { NUMBER_WIDTH = 2, VECTOR_ELEMENT = 2, VECTOR_LANES = 3, IMAGE_DIM = 3, IMAGE_ARRAYED = 5 };
enum { DECORATION = 2, WRITTEN_IMAGE = 1, WRITTEN_TEXEL = 3 };
enum { EXTENDED_BUILTIN = 4, EXTENDED_FIRST_ARGUMENT = 5 };

typedef struct {
    uint16_t bits; /* of a number or a vector */
    bool is_integer;
    bool is_deep_image; /* 3D, or an array of 2D ones */
} type_facts;

typedef struct {
    type_facts type; /* the type that the id names, or that its value has */
    bool is_type;
    bool rounds_or_saturates;
} id_facts;

typedef struct {
    id_facts *items; /* by id, with one more for all that are out of range */
    uint32_t count;
} id_table;

static id_facts *facts_at(const id_table *ids, clp_spirv_op op, size_t word)
{
    uint32_t id = clp_spirv_word(op, word);
    return &ids->items[id < ids->count ? id : ids->count];
}

/* False if the instruction defines no type that matters here. */
static bool read_type(const id_table *ids, clp_spirv_op op, type_facts *type)
{
    switch (op.opcode) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        *type = (type_facts){(uint16_t)clp_spirv_word(op, NUMBER_WIDTH),
                             .is_integer = op.opcode == SpvOpTypeInt};
        return true;
    case SpvOpTypeVector:
        *type = facts_at(ids, op, VECTOR_ELEMENT)->type;
        type->bits = (uint16_t)(type->bits * clp_spirv_word(op, VECTOR_LANES));
        return true;
    case SpvOpTypeImage: {
        uint32_t dimensions = clp_spirv_word(op, IMAGE_DIM);
        bool is_array = clp_spirv_word(op, IMAGE_ARRAYED) != 0;
        type->is_deep_image = dimensions == SpvDim3D || (dimensions == SpvDim2D && is_array);
        return true;
    }
    default:
        return false;
    }
}

/* Word 1 is the id that a decoration is for, the id that a type defines, or a result's type. */
static void note_result(const id_table *ids, clp_spirv_op op)
{
    id_facts *first = facts_at(ids, op, 1);
    if (op.opcode == SpvOpDecorate) {
        uint32_t decoration = clp_spirv_word(op, DECORATION);
        if (decoration == SpvDecorationFPRoundingMode ||
            decoration == SpvDecorationSaturatedConversion)
            first->rounds_or_saturates = true;
    } else if (read_type(ids, op, &first->type)) {
        first->is_type = true;
    } else if (first->is_type) {
        facts_at(ids, op, RESULT)->type = first->type;
    }
}

/* Whether an instruction of the core set becomes a call of a builtin. */
static bool is_plain_call(const id_table *ids, clp_spirv_op op)
{
    if (op.opcode >= SpvOpConvertFToU && op.opcode <= SpvOpFConvert)
        return facts_at(ids, op, RESULT)->rounds_or_saturates;
    return (op.opcode >= SpvOpIsNan && op.opcode <= SpvOpSignBitSet) ||
           op.opcode == SpvOpSatConvertSToU || op.opcode == SpvOpSatConvertUToS ||
           op.opcode == SpvOpFRem || op.opcode == SpvOpFMod || op.opcode == SpvOpDot ||
           op.opcode == SpvOpBitCount;
}

typedef struct {
    size_t first, end;
} word_range;

/* The words with those arguments of a builtin that may be vectors. Empty for other instructions. */
static word_range arguments_of(const id_table *ids, clp_spirv_op op)
{
    const word_range none = {0, 0};
    if (op.opcode != SpvOpExtInst)
        return is_plain_call(ids, op) ? (word_range){FIRST_OPERAND, op.count} : none;
    uint32_t builtin = clp_spirv_word(op, EXTENDED_BUILTIN);
    if (builtin == OpenCLstd_Printf)
        return none;
    /* The loads and stores end in literals, which are no ids. A store's vector comes first. */
    if (builtin >= OpenCLstd_Vloadn && builtin <= OpenCLstd_Vstorea_halfn_r)
        return (word_range){EXTENDED_FIRST_ARGUMENT, EXTENDED_FIRST_ARGUMENT + 1};
    return (word_range){EXTENDED_FIRST_ARGUMENT, op.count};
}

static const char *missing_builtin(const id_table *ids, clp_spirv_op op)
{
    if (op.opcode == SpvOpImageWrite && facts_at(ids, op, WRITTEN_IMAGE)->type.is_deep_image &&
        facts_at(ids, op, WRITTEN_TEXEL)->type.is_integer)
        return "builtin:write_imagei";
    return op.opcode == SpvOpGroupWaitEvents ? "builtin:wait_group_events" : NULL;
}

bool clp_spirv_add_builtin_needs(clp_span module, clp_list *needs)
{
    CLP_ASSERT(module.size >= sizeof(uint32_t) * CLP_SPIRV_HEADER_WORDS);
    uint64_t bound = clp_get_le(module.data + BOUND_AT, 4);
    id_table ids = {.count = bound < MOST_IDS ? (uint32_t)bound : MOST_IDS};
    ids.items = clp_zalloc(ids.count + 1, sizeof *ids.items);
    if (!ids.items)
        return false;
    unsigned widest = 0;
    FOR_WORDS (op, module) {
        note_result(&ids, op);
        const char *missing = missing_builtin(&ids, op);
        if (missing)
            clp_list_add_once(needs, missing);
        word_range arguments = arguments_of(&ids, op);
        for (size_t word = arguments.first; word < arguments.end; word++) {
            unsigned bits = facts_at(&ids, op, word)->type.bits;
            widest = bits > widest ? bits : widest;
        }
    }
    clp_need_builtin_vectors(widest, needs);
    free(ids.items);
    return true;
}
