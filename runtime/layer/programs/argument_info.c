#include "layer/programs/argument_info.h"

/* OpenCL's constant for a word of a signature. Each table ends with a NULL word. */
typedef struct {
    const char *word;
    cl_ulong value;
} spelling;

static const spelling SPACES[] = {{"global", CL_KERNEL_ARG_ADDRESS_GLOBAL},
                                  {"local", CL_KERNEL_ARG_ADDRESS_LOCAL},
                                  {"constant", CL_KERNEL_ARG_ADDRESS_CONSTANT},
                                  {"private", CL_KERNEL_ARG_ADDRESS_PRIVATE},
                                  {NULL, 0}};
static const spelling ACCESSES[] = {{"read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
                                    {"write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
                                    {"read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE},
                                    {"none", CL_KERNEL_ARG_ACCESS_NONE},
                                    {NULL, 0}};
/* These are bits, of which an argument may have several. */
static const spelling QUALIFIERS[] = {{"const", CL_KERNEL_ARG_TYPE_CONST},
                                      {"restrict", CL_KERNEL_ARG_TYPE_RESTRICT},
                                      {"volatile", CL_KERNEL_ARG_TYPE_VOLATILE},
                                      {"pipe", CL_KERNEL_ARG_TYPE_PIPE},
                                      {NULL, 0}};

static const char *word_for(const spelling *table, cl_ulong value)
{
    for (const spelling *row = table; row->word; row++)
        if (row->value == value)
            return row->word;
    return "";
}

/* The values of all of the words, as bits of one number. */
static cl_ulong value_of(const spelling *table, const char *words)
{
    cl_ulong value = 0;
    for (const spelling *row = table; row->word; row++)
        if (clp_has_word(words, row->word))
            value |= row->value;
    return value;
}

/* False if the driver does not describe the argument. */
static bool describe_argument(cl_kernel kernel, cl_uint index, clp_buf *signatures)
{
    cl_uint space = 0, access = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    if (clp_cl->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space,
                                   &space, NULL))
        return false;
    clp_cl->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access,
                               &access, NULL);
    clp_cl->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
                               &qualifiers, NULL);
    clp_buf name = {0}, type = {0}, qualifier_words = {0};
    clp_argument_string(kernel, index, CL_KERNEL_ARG_NAME, &name);
    clp_argument_string(kernel, index, CL_KERNEL_ARG_TYPE_NAME, &type);
    for (const spelling *row = QUALIFIERS; row->word; row++)
        if (qualifiers & row->value)
            clp_buf_printf(&qualifier_words, "%s ", row->word);
    clp_argument argument = {.name = clp_buf_str(&name),
                             .type = clp_buf_str(&type),
                             .base_type = "",
                             .space = word_for(SPACES, space),
                             .access = word_for(ACCESSES, access),
                             .qualifiers = clp_buf_str(&qualifier_words),
                             .size = ""};
    clp_write_argument(&argument, signatures);
    clp_buf_free(&name);
    clp_buf_free(&type);
    clp_buf_free(&qualifier_words);
    return true;
}

static void describe_kernel(cl_program program, const char *name, clp_buf *signatures)
{
    cl_kernel kernel = clp_cl->clCreateKernel(program, name, NULL);
    if (!kernel)
        return;
    cl_uint count = 0;
    clp_buf attributes = {0};
    clp_cl->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    clp_kernel_string(kernel, CL_KERNEL_ATTRIBUTES, &attributes);
    clp_kernel described = {.name = name, .group_size = "", .attributes = clp_buf_str(&attributes)};
    clp_write_kernel(&described, signatures);
    for (cl_uint index = 0; index < count; index++)
        if (!describe_argument(kernel, index, signatures))
            break;
    clp_cl->clReleaseKernel(kernel);
    clp_buf_free(&attributes);
}

void layer_describe_kernels(cl_program program, clp_buf *signatures)
{
    clp_buf text = {0};
    clp_list names = {0};
    clp_program_string(program, CL_PROGRAM_KERNEL_NAMES, &text);
    clp_list_split(&names, clp_buf_str(&text), ";");
    for (size_t i = 0; i < names.count; i++)
        describe_kernel(program, names.items[i], signatures);
    clp_list_free(&names);
    clp_buf_free(&text);
}

cl_int layer_answer_argument(const clp_argument *argument, cl_kernel_arg_info name,
                             layer_reply reply)
{
    switch (name) {
    case CL_KERNEL_ARG_NAME:
        return layer_answer_string(reply, argument->name);
    case CL_KERNEL_ARG_TYPE_NAME:
        return layer_answer_string(reply, argument->type);
    case CL_KERNEL_ARG_TYPE_QUALIFIER: {
        cl_kernel_arg_type_qualifier qualifiers = value_of(QUALIFIERS, argument->qualifiers);
        return layer_answer(reply, &qualifiers, sizeof qualifiers);
    }
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER: {
        cl_uint space = (cl_uint)value_of(SPACES, argument->space);
        return layer_answer(reply, &space, sizeof space);
    }
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: {
        cl_uint access = (cl_uint)value_of(ACCESSES, argument->access);
        return layer_answer(reply, &access, sizeof access);
    }
    default:
        return CL_INVALID_VALUE;
    }
}
