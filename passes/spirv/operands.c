#include "spirv/operands.h"

#include "spirv/words.h"

/* The header of SPIRV-Tools 2023.1 defines this variable in every C file that includes it, so each
 * such file must give it another name. */
#define kDefaultMaxIdBound operands_default_bound
#include <spirv-tools/libspirv.h>
#include <string.h>

enum { WORD_SIZE = sizeof(uint32_t) };

static operand_kind kind_of(spv_operand_type_t type)
{
    switch (type) {
    case SPV_OPERAND_TYPE_ID:
    case SPV_OPERAND_TYPE_TYPE_ID:
        return OPERAND_VALUE;
    case SPV_OPERAND_TYPE_SCOPE_ID:
    case SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID:
        return OPERAND_ORDERING;
    default:
        return OPERAND_OTHER;
    }
}

/* The parser calls this for each instruction in turn. `user` points to a cursor, which stands at
 * the table's entry for the instruction's first word. */
static spv_result_t classify_instruction(void *user, const spv_parsed_instruction_t *instruction)
{
    unsigned char **cursor = user;
    unsigned char *kinds = *cursor;
    for (size_t i = 0; i < instruction->num_operands; i++) {
        const spv_parsed_operand_t *operand = &instruction->operands[i];
        CLP_ASSERT(operand->offset < instruction->num_words);
        kinds[operand->offset] = (unsigned char)kind_of(operand->type);
    }
    *cursor += instruction->num_words;
    return SPV_SUCCESS;
}

/* Has `visit`, unless it is NULL, called for each instruction. False if one cannot be parsed. */
static bool parse(clp_span module, spv_parsed_instruction_fn_t visit, void *user)
{
    const uint32_t *words = (const uint32_t *)(const void *)module.data;
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_result_t result =
        spvBinaryParse(context, user, words, module.size / WORD_SIZE, NULL, visit, NULL);
    spvContextDestroy(context);
    return result == SPV_SUCCESS;
}

operand_table operands_classify(clp_span module)
{
    operand_table table = {.start = module.data, .kinds = clp_zalloc(module.size / WORD_SIZE, 1)};
    unsigned char *cursor = table.kinds + CLP_SPIRV_HEADER_WORDS;
    parse(module, classify_instruction, (void *)&cursor);
    return table;
}

typedef struct {
    clp_spirv_op next; /* the instruction that the parser will come to */
    uint32_t bound;
    clp_spirv_op *definitions;
} definition_search;

static spv_result_t note_definition(void *user, const spv_parsed_instruction_t *instruction)
{
    definition_search *search = user;
    if (instruction->result_id && instruction->result_id < search->bound)
        search->definitions[instruction->result_id] = search->next;
    search->next = clp_spirv_next(search->next);
    return SPV_SUCCESS;
}

clp_spirv_op *operands_find_definitions(clp_span module)
{
    definition_search search = {clp_spirv_first(module), words_bound(module),
                                clp_zalloc(words_bound(module), sizeof(clp_spirv_op))};
    parse(module, note_definition, &search);
    return search.definitions;
}

bool operands_are_known(clp_span module)
{
    return parse(module, NULL, NULL);
}

const char *operands_opcode_name(unsigned opcode)
{
    return spvOpcodeString(opcode);
}

operand_kind operands_kind(const operand_table *table, clp_spirv_op op, size_t index)
{
    CLP_ASSERT(op.bytes >= table->start);
    size_t first_word = (size_t)(op.bytes - table->start) / WORD_SIZE;
    return (operand_kind)table->kinds[first_word + index];
}

size_t operands_string_words(const char *text)
{
    return strlen(text) / WORD_SIZE + 1;
}

void operands_put_string(clp_buf *out, const char *text)
{
    static const char zeros[WORD_SIZE] = {0};
    clp_buf_puts(out, text);
    clp_buf_add(out, zeros, WORD_SIZE - strlen(text) % WORD_SIZE);
}
