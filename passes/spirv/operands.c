#include "spirv/operands.h"

/* The header of SPIRV-Tools 2023.1 defines this variable in every C file that includes it. */
#define kDefaultMaxIdBound operands_default_bound
#include <spirv-tools/libspirv.h>
#include <string.h>

static spv_result_t classify(void *user, const spv_parsed_instruction_t *instruction)
{
    unsigned char **kinds = user;
    for (size_t i = 0; i < instruction->num_operands; i++) {
        const spv_parsed_operand_t *operand = &instruction->operands[i];
        if (operand->type == SPV_OPERAND_TYPE_ID || operand->type == SPV_OPERAND_TYPE_TYPE_ID)
            (*kinds)[operand->offset] = OPERAND_VALUE;
        else if (operand->type == SPV_OPERAND_TYPE_SCOPE_ID ||
                 operand->type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID)
            (*kinds)[operand->offset] = OPERAND_ORDERING;
    }
    *kinds += instruction->num_words;
    return SPV_SUCCESS;
}

operand_table operands_classify(clp_span module)
{
    operand_table table = {module.data, clp_zalloc(module.size / 4, 1)};
    unsigned char *next = table.kinds + CLP_SPIRV_HEADER_WORDS;
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spvBinaryParse(context, (void *)&next, (const uint32_t *)(const void *)module.data,
                   module.size / 4, NULL, classify, NULL);
    spvContextDestroy(context);
    return table;
}

operand_kind operands_kind(const operand_table *table, clp_spirv_op op, size_t index)
{
    return (operand_kind)table->kinds[(size_t)(op.bytes - table->start) / 4 + index];
}

size_t operands_string_words(const char *text)
{
    return strlen(text) / 4 + 1;
}

void operands_put_string(clp_buf *out, const char *text)
{
    clp_buf_puts(out, text);
    clp_buf_add(out, "\0\0\0", 4 - strlen(text) % 4);
}
