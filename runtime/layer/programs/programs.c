#include "layer/programs/programs.h"

#include "layer/common/device_set.h"
#include "layer/launches/launch_calls.h"
#include "layer/programs/waiting_saves.h"

#include <stdlib.h>
#include <string.h>

static clp_mutex list_lock;
static layer_program *programs;

layer_program *layer_new(cl_context context, cl_int *err)
{
    clp_buf devices = {0};
    layer_program *program = NULL;
    *err = clp_context_devices(context, &devices);
    if (!*err) {
        program = clp_zalloc(1, sizeof *program);
        if (!program)
            *err = CL_OUT_OF_HOST_MEMORY;
    }
    if (!program) {
        clp_buf_free(&devices);
        return NULL;
    }
    clp_cl->clRetainContext(context);
    *program = (layer_program){
        .dispatch = *(void **)context, .references = 1, .context = context, .devices = devices};
    clp_os_lock(&list_lock);
    program->next = programs;
    programs = program;
    clp_os_unlock(&list_lock);
    return program;
}

layer_program *layer_find(cl_program handle)
{
    clp_os_lock(&list_lock);
    layer_program *program = programs;
    while (program && (cl_program)program != handle)
        program = program->next;
    clp_os_unlock(&list_lock);
    return program;
}

layer_program *layer_find_by_kernel(cl_kernel kernel, int change)
{
    cl_program source = NULL;
    if (clp_cl->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &source, NULL))
        return NULL;
    clp_os_lock(&list_lock);
    /* A program with no kernels may have released its `kernel_source`, whose address the driver
     * can then give to another. */
    layer_program *program = programs;
    while (program && !(program->kernel_references && program->kernel_source == source))
        program = program->next;
    if (program)
        program->kernel_references += (cl_uint)change;
    clp_os_unlock(&list_lock);
    return program;
}

void layer_retain(layer_program *program)
{
    clp_os_lock(&list_lock);
    program->references++;
    clp_os_unlock(&list_lock);
}

bool layer_release(layer_program *program)
{
    clp_os_lock(&list_lock);
    bool was_held = program->references != 0;
    if (was_held)
        program->references--;
    clp_os_unlock(&list_lock);
    layer_collect(program);
    return was_held;
}

cl_uint layer_references(layer_program *program)
{
    clp_os_lock(&list_lock);
    cl_uint references = program->references;
    clp_os_unlock(&list_lock);
    return references;
}

void layer_count_kernels(layer_program *program, cl_program source, cl_uint count)
{
    CLP_ASSERT(source);
    clp_os_lock(&list_lock);
    program->kernel_source = source;
    program->kernel_references += count;
    clp_os_unlock(&list_lock);
}

bool layer_has_kernels(layer_program *program)
{
    clp_os_lock(&list_lock);
    bool has_kernels = program->kernel_references != 0;
    clp_os_unlock(&list_lock);
    return has_kernels;
}

/* Takes the program off the list if nothing refers to it. It is read only if it is found there,
 * since another thread may have freed it. */
static bool unlist_if_unused(const layer_program *program)
{
    clp_os_lock(&list_lock);
    layer_program **link = &programs;
    while (*link && *link != program)
        link = &(*link)->next;
    bool is_unused = *link && !program->references && !program->kernel_references;
    if (is_unused)
        *link = program->next;
    clp_os_unlock(&list_lock);
    return is_unused;
}

void layer_collect(layer_program *program)
{
    if (!unlist_if_unused(program))
        return;
    layer_report_launches(); /* the layer may get no notice of the exit */
    layer_forget_build(program);
    if (program->native)
        clp_cl->clReleaseProgram(program->native);
    if (program->callback_holder)
        clp_cl->clReleaseProgram(program->callback_holder);
    clp_cl->clReleaseContext(program->context);
    clp_buf_free(&program->devices);
    clp_buf_free(&program->source);
    clp_buf_free(&program->il);
    clp_buf_free(&program->saved_part);
    clp_buf_free(&program->constants);
    free(program);
}

void layer_discard(layer_program *program)
{
    clp_os_lock(&list_lock);
    program->references = 0;
    clp_os_unlock(&list_lock);
    layer_collect(program);
}

cl_program layer_active(const layer_program *program)
{
    /* After a compile that was put off, any `native` is left from an earlier build. */
    if (program->build.built || program->build.is_put_off)
        return program->build.built;
    return program->native;
}

cl_program layer_native(layer_program *program, cl_int *err)
{
    const char *text = clp_buf_str(&program->source);
    *err = CL_SUCCESS;
    if (!program->native && !program->source.size)
        *err = CL_INVALID_OPERATION;
    else if (!program->native)
        program->native = clp_cl->clCreateProgramWithSource(program->context, 1, &text,
                                                            &program->source.size, err);
    return program->native;
}

void layer_forget_build(layer_program *program)
{
    layer_build *build = &program->build;
    layer_save_if_waiting(build, program->native);
    if (build->built)
        clp_cl->clReleaseProgram(build->built);
    layer_free_tuned_kernels(build->tuned_kernels);
    clp_lookup_free(&build->lookup);
    clp_list_free(&build->object_names);
    layer_objects_free(&build->objects);
    clp_buf_free(&build->devices);
    clp_buf_free(&build->options);
    clp_buf_free(&build->log);
    clp_buf_free(&build->kernels);
    clp_buf_free(&build->recorded_as);
    clp_buf_free(&build->why_no_bitcode);
    *build = (layer_build){0};
}

cl_int layer_begin_build(layer_program *program, cl_uint count, const cl_device_id *devices,
                         const char *options)
{
    layer_build *build = &program->build;
    layer_forget_build(program);
    if (count)
        layer_add_listed_devices(program, count, devices, &build->devices);
    else
        clp_buf_add(&build->devices, program->devices.data, program->devices.size);
    clp_buf_puts(&build->options, options ? options : "");
    build->has_failed = build->devices.failed || build->options.failed;
    return build->has_failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

bool layer_narrow_devices(layer_program *program)
{
    clp_buf_truncate(&program->devices, 0);
    clp_buf_add(&program->devices, program->build.devices.data, program->build.devices.size);
    return !program->devices.failed;
}

bool layer_is_from_il(const layer_program *program)
{
    return program->il.size || program->saved_part.size;
}

cl_program layer_empty_program(const layer_program *program, cl_int *err)
{
    const char *text = "\n";
    return clp_cl->clCreateProgramWithSource(program->context, 1, &text, NULL, err);
}

clp_span layer_text(const layer_program *program)
{
    static const char START[] = "\n\n__constant int pyopencl_defeat_cache_", END[] = " = 0;";
    enum { DIGITS = 32, SUFFIX_SIZE = sizeof START - 1 + DIGITS + sizeof END - 1 };
    clp_span text = clp_buf_span(&program->source);
    if (text.size <= SUFFIX_SIZE)
        return text;
    const char *digits = clp_after(text.data + text.size - SUFFIX_SIZE, START);
    if (digits && strspn(digits, "0123456789abcdef") == DIGITS && clp_equal(digits + DIGITS, END))
        text.size -= SUFFIX_SIZE;
    return text;
}

cl_device_id layer_listed_device(const layer_program *program, cl_device_id device)
{
    while (device && !layer_has_device(&program->devices, device)) {
        cl_device_id parent = NULL;
        if (clp_cl->clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent,
                                    NULL))
            return NULL;
        device = parent;
    }
    return device;
}

void layer_add_listed_devices(const layer_program *program, cl_uint count,
                              const cl_device_id *devices, clp_buf *set)
{
    for (cl_uint i = 0; i < count; i++)
        layer_add_device(set, layer_listed_device(program, devices[i]));
}

void layer_save_all(void)
{
    layer_report_launches();
    clp_os_lock(&list_lock);
    for (layer_program *program = programs; program; program = program->next) {
        /* A program that another thread is still building is left out. */
        if (!clp_os_try_lock(&program->lock))
            continue;
        layer_save_if_waiting(&program->build, program->native);
        clp_os_unlock(&program->lock);
    }
    clp_os_unlock(&list_lock);
}

bool layer_arrange_saves_at_exit(void)
{
    layer_start_clock();     /* the first call comes from the layer's start */
    clp_os_lock(&list_lock); /* calls of clp_os_before_exit must not overlap */
    bool is_arranged = clp_os_before_exit(layer_save_all);
    clp_os_unlock(&list_lock);
    return is_arranged;
}
