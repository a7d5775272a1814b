/* Kernels are the driver's own objects. The layer counts them, since they keep their program alive,
 * and answers for arguments that a binary does not describe. */
#include "layer/layer.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *word;
    cl_ulong value;
} named;

static const named SPACES[] = {{"global", CL_KERNEL_ARG_ADDRESS_GLOBAL},
                               {"local", CL_KERNEL_ARG_ADDRESS_LOCAL},
                               {"constant", CL_KERNEL_ARG_ADDRESS_CONSTANT},
                               {"private", CL_KERNEL_ARG_ADDRESS_PRIVATE},
                               {NULL, 0}};
static const named ACCESSES[] = {{"read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
                                 {"write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
                                 {"read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE},
                                 {"none", CL_KERNEL_ARG_ACCESS_NONE},
                                 {NULL, 0}};
static const named QUALIFIERS[] = {{"const", CL_KERNEL_ARG_TYPE_CONST},
                                   {"restrict", CL_KERNEL_ARG_TYPE_RESTRICT},
                                   {"volatile", CL_KERNEL_ARG_TYPE_VOLATILE},
                                   {"pipe", CL_KERNEL_ARG_TYPE_PIPE},
                                   {NULL, 0}};

static const char *word_for(const named *names, cl_ulong value)
{
    while (names->word && names->value != value)
        names++;
    return names->word ? names->word : "";
}

static cl_ulong value_of(const named *names, const char *words)
{
    cl_ulong value = 0;
    for (; names->word; names++)
        value |= clp_has_word(words, names->word) ? names->value : 0;
    return value;
}

static bool describe_argument(cl_kernel kernel, cl_uint index, clp_buf *out)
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
    clp_buf name = {0}, type = {0}, words = {0};
    clp_argument_string(kernel, index, CL_KERNEL_ARG_NAME, &name);
    clp_argument_string(kernel, index, CL_KERNEL_ARG_TYPE_NAME, &type);
    for (const named *q = QUALIFIERS; q->word; q++)
        if (qualifiers & q->value)
            clp_buf_printf(&words, "%s ", q->word);
    clp_write_argument(&(clp_argument){clp_buf_str(&name), clp_buf_str(&type), "",
                                       word_for(SPACES, space), word_for(ACCESSES, access),
                                       clp_buf_str(&words), ""},
                       out);
    clp_buf_free(&name);
    clp_buf_free(&type);
    clp_buf_free(&words);
    return true;
}

void layer_describe(cl_program program, clp_buf *kernels)
{
    clp_buf text = {0};
    clp_list names = {0};
    clp_program_string(program, CL_PROGRAM_KERNEL_NAMES, &text);
    clp_list_split(&names, clp_buf_str(&text), ";");
    for (size_t i = 0; i < names.count; i++) {
        cl_kernel kernel = clp_cl->clCreateKernel(program, names.items[i], NULL);
        cl_uint count = 0;
        if (!kernel)
            continue;
        clp_cl->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
        clp_buf_truncate(&text, 0);
        clp_kernel_string(kernel, CL_KERNEL_ATTRIBUTES, &text);
        clp_write_kernel(&(clp_kernel){.name = names.items[i],
                                       .group_size = "",
                                       .attributes = clp_buf_str(&text)},
                         kernels);
        for (cl_uint index = 0; index < count && describe_argument(kernel, index, kernels);)
            index++;
        clp_cl->clReleaseKernel(kernel);
    }
    clp_list_free(&names);
    clp_buf_free(&text);
}

static cl_int answer_argument(const clp_argument *a, cl_kernel_arg_info name, size_t room,
                              void *out, size_t *written)
{
    const char *text = name == CL_KERNEL_ARG_NAME ? a->name : a->type;
    cl_kernel_arg_type_qualifier qualifiers = value_of(QUALIFIERS, a->qualifiers);
    cl_uint kind =
        (cl_uint)(name == CL_KERNEL_ARG_ADDRESS_QUALIFIER ? value_of(SPACES, a->space)
                                                          : value_of(ACCESSES, a->access));
    switch (name) {
    case CL_KERNEL_ARG_NAME:
    case CL_KERNEL_ARG_TYPE_NAME:
        return layer_answer(text, strlen(text) + 1, room, out, written);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return layer_answer(&qualifiers, sizeof qualifiers, room, out, written);
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return layer_answer(&kind, sizeof kind, room, out, written);
    default:
        return CL_INVALID_VALUE;
    }
}

/* The kernel's recorded signature, in `all`, or NULL. A program cannot be built again while it has
 * kernels, so its build needs no lock here. */
static const clp_kernel *find_signature(cl_kernel kernel, clp_signatures *all)
{
    const layer_program *p = layer_find_by_kernel(kernel, 0);
    clp_buf name = {0};
    *all = (clp_signatures){0};
    if (p && p->build.built) {
        clp_kernel_string(kernel, CL_KERNEL_FUNCTION_NAME, &name);
        clp_signatures_read(clp_buf_str(&p->build.kernels), all);
    }
    const clp_kernel *found = clp_signatures_find(all, clp_buf_str(&name));
    clp_buf_free(&name);
    return found;
}

static cl_int get_argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name,
                                size_t room, void *out, size_t *written)
{
    clp_signatures all;
    const clp_kernel *found = find_signature(kernel, &all);
    cl_int error = found && index < found->argument_count
                       ? answer_argument(&found->arguments[index], name, room, out, written)
                       : clp_cl->clGetKernelArgInfo(kernel, index, name, room, out, written);
    clp_signatures_free(&all);
    return error;
}

static cl_int get_kernel_info(cl_kernel kernel, cl_kernel_info name, size_t room, void *out,
                              size_t *written)
{
    layer_program *p = name == CL_KERNEL_PROGRAM ? layer_find_by_kernel(kernel, 0) : NULL;
    if (p)
        return layer_answer(&p, sizeof(cl_program), room, out, written);
    clp_signatures all = {0};
    const clp_kernel *found = name == CL_KERNEL_ATTRIBUTES ? find_signature(kernel, &all) : NULL;
    cl_int error =
        found && *found->attributes
            ? layer_answer(found->attributes, strlen(found->attributes) + 1, room, out, written)
            : clp_cl->clGetKernelInfo(kernel, name, room, out, written);
    clp_signatures_free(&all);
    return error;
}

static cl_program executable_of(const layer_program *p)
{
    return p->build.has_failed ? NULL : layer_active(p);
}

static cl_kernel create_kernel(cl_program handle, const char *name, cl_int *err)
{
    layer_program *p = layer_find(handle);
    if (p)
        clp_os_lock(&p->lock);
    cl_program source = p ? executable_of(p) : handle;
    cl_kernel kernel = source || !p ? clp_cl->clCreateKernel(source, name, err) : NULL;
    if (p && kernel)
        layer_count_kernels(p, source, 1);
    else if (p && !source && err)
        *err = CL_INVALID_PROGRAM_EXECUTABLE;
    if (p)
        clp_os_unlock(&p->lock);
    if (kernel)
        layer_watch(kernel, p, get_argument_info);
    return kernel;
}

static cl_int create_kernels(cl_program handle, cl_uint room, cl_kernel *kernels, cl_uint *written)
{
    layer_program *p = layer_find(handle);
    cl_uint count = 0;
    if (p)
        clp_os_lock(&p->lock);
    cl_program source = p ? executable_of(p) : handle;
    cl_int error = source || !p ? clp_cl->clCreateKernelsInProgram(source, room, kernels, &count)
                                : CL_INVALID_PROGRAM_EXECUTABLE;
    if (p && !error && kernels)
        layer_count_kernels(p, source, count);
    if (p)
        clp_os_unlock(&p->lock);
    for (cl_uint i = 0; !error && kernels && i < count; i++)
        layer_watch(kernels[i], p, get_argument_info);
    if (!error && written)
        *written = count;
    return error;
}

static cl_kernel clone_kernel(cl_kernel kernel, cl_int *err)
{
    cl_kernel clone = clp_cl->clCloneKernel(kernel, err);
    if (clone) {
        layer_find_by_kernel(clone, 1);
        layer_watch_clone(kernel, clone);
    }
    return clone;
}

static cl_int retain_kernel(cl_kernel kernel)
{
    layer_find_by_kernel(kernel, 1);
    layer_watch_references(kernel, 1);
    return clp_cl->clRetainKernel(kernel);
}

static cl_int release_kernel(cl_kernel kernel)
{
    layer_program *p = layer_find_by_kernel(kernel, -1);
    layer_watch_references(kernel, -1);
    cl_int error = clp_cl->clReleaseKernel(kernel);
    if (p)
        layer_collect(p);
    return error;
}

void layer_add_kernels(cl_icd_dispatch *table)
{
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCloneKernel = clone_kernel;
    table->clRetainKernel = retain_kernel;
    table->clReleaseKernel = release_kernel;
    table->clGetKernelInfo = get_kernel_info;
    table->clGetKernelArgInfo = get_argument_info;
}
