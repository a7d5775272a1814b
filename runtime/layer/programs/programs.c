/* The life of the layer's programs, and the saves that wait for its end. */
#include "layer/layer.h"

#include <stdlib.h>
#include <string.h>

static clp_mutex lock;
static layer_program *programs;
static clp_mutex clock_lock;
static double start_time, seconds_saving;

layer_program *layer_find(cl_program handle)
{
    clp_os_lock(&lock);
    layer_program *p = programs;
    while (p && (cl_program)p != handle)
        p = p->next;
    clp_os_unlock(&lock);
    return p;
}

layer_program *layer_find_by_kernel(cl_kernel kernel, int change)
{
    cl_program source = NULL;
    if (clp_cl->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &source, NULL))
        return NULL;
    clp_os_lock(&lock);
    layer_program *p = programs;
    while (p && !(p->kernel_references && p->kernel_source == source))
        p = p->next;
    if (p)
        p->kernel_references += (cl_uint)change;
    clp_os_unlock(&lock);
    return p;
}

void layer_count_kernels(layer_program *p, cl_program source, cl_uint count)
{
    clp_os_lock(&lock);
    p->kernel_source = source;
    p->kernel_references += count;
    clp_os_unlock(&lock);
}

bool layer_has_kernels(layer_program *p)
{
    clp_os_lock(&lock);
    bool has_kernels = p->kernel_references != 0;
    clp_os_unlock(&lock);
    return has_kernels;
}

cl_uint layer_references(layer_program *p)
{
    clp_os_lock(&lock);
    cl_uint references = p->references;
    clp_os_unlock(&lock);
    return references;
}

cl_device_id layer_listed_device(const layer_program *p, cl_device_id device)
{
    cl_device_id listed = device;
    while (listed && !layer_has_device(&p->devices, listed))
        if (clp_cl->clGetDeviceInfo(listed, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &listed,
                                    NULL))
            return NULL;
    return listed;
}

/* Where the driver compiles every kernel for a binary, and has a cache of its own, a hit gains
 * little. So those saves get a share of the time that the application has run. */
static bool can_afford_save(const layer_build *b, cl_program program)
{
    static const double SHARE = 0.05, LEAST_SECONDS_A_KERNEL = 0.25;
    size_t kernels = 0;
    if (!b->lookup.driver->most_kernels_to_save || !clp_policy_shares_launches(b->lookup.driver) ||
        b->has_given_binary)
        return true;
    clp_cl->clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL);
    double each = b->lookup.build_seconds > LEAST_SECONDS_A_KERNEL ? b->lookup.build_seconds
                                                                   : LEAST_SECONDS_A_KERNEL;
    clp_os_lock(&clock_lock);
    double allowed = (clp_os_seconds() - start_time) * SHARE - seconds_saving;
    clp_os_unlock(&clock_lock);
    return (double)kernels * each <= allowed;
}

static void save_after_launches(layer_program *p)
{
    layer_build *b = &p->build;
    cl_program program = b->built ? b->built : p->native;
    double start = clp_os_seconds();
    if (b->saves_after_launches && clp_policy_saves(&b->lookup, program, CLP_AFTER_LAUNCHES) &&
        can_afford_save(b, program)) {
        clp_lookup_save(&b->lookup, program, CLP_AFTER_LAUNCHES);
        double seconds = clp_os_seconds() - start;
        clp_os_lock(&clock_lock);
        seconds_saving += seconds;
        clp_os_unlock(&clock_lock);
        layer_count("save", -seconds);
    }
    b->saves_after_launches = false;
}

/* A program that another thread is still building is left out. */
void layer_save_all(void)
{
    layer_report_launches();
    clp_os_lock(&lock);
    for (layer_program *p = programs; p; p = p->next)
        if (clp_os_try_lock(&p->lock)) {
            save_after_launches(p);
            clp_os_unlock(&p->lock);
        }
    clp_os_unlock(&lock);
}

bool layer_saves_at_exit(void)
{
    clp_os_lock(&clock_lock);
    start_time = start_time > 0 ? start_time : clp_os_seconds(); /* the layer's start calls this */
    clp_os_unlock(&clock_lock);
    clp_os_lock(&lock);
    bool is_arranged = clp_os_before_exit(layer_save_all);
    clp_os_unlock(&lock);
    return is_arranged;
}

void layer_reset(layer_program *p)
{
    layer_build *b = &p->build;
    save_after_launches(p);
    if (b->built)
        clp_cl->clReleaseProgram(b->built);
    layer_free_copies(b->copies);
    clp_lookup_free(&b->lookup);
    clp_list_free(&b->object_names);
    clp_bundle_free(&b->objects);
    clp_bundle_free(&b->put_off);
    clp_buf *texts[] = {&b->devices, &b->options, &b->log, &b->kernels, &b->recorded_as};
    for (size_t i = 0; i < CLP_COUNT(texts); i++)
        clp_buf_free(texts[i]);
    *b = (layer_build){0};
}

cl_int layer_begin(layer_program *p, cl_uint count, const cl_device_id *devices,
                   const char *options)
{
    layer_build *b = &p->build;
    layer_reset(p);
    for (cl_uint i = 0; i < count; i++) {
        cl_device_id listed = layer_listed_device(p, devices[i]);
        if (!layer_has_device(&b->devices, listed))
            clp_buf_add(&b->devices, &listed, sizeof(cl_device_id));
    }
    if (!count)
        clp_buf_add(&b->devices, p->devices.data, p->devices.size);
    clp_buf_puts(&b->options, options ? options : "");
    b->has_failed = b->devices.failed || b->options.failed;
    return b->has_failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

clp_span layer_text(const layer_program *p)
{
    static const char START[] = "\n\n__constant int pyopencl_defeat_cache_", END[] = " = 0;";
    enum { DIGITS = 32, SIZE = sizeof START - 1 + DIGITS + sizeof END - 1 };
    clp_span text = clp_buf_span(&p->source);
    const char *rest = text.size > SIZE ? clp_after(text.data + text.size - SIZE, START) : NULL;
    if (rest && strspn(rest, "0123456789abcdef") == DIGITS && clp_equal(rest + DIGITS, END))
        text.size -= SIZE;
    return text;
}

void layer_collect(layer_program *p)
{
    clp_os_lock(&lock);
    layer_program **at = &programs;
    while (*at && *at != p)
        at = &(*at)->next;
    bool is_unused = *at && !p->references && !p->kernel_references;
    if (is_unused)
        *at = p->next;
    clp_os_unlock(&lock);
    if (!is_unused)
        return;
    layer_report_launches(); /* the exit may not be seen */
    layer_reset(p);
    if (p->native)
        clp_cl->clReleaseProgram(p->native);
    if (p->herald)
        clp_cl->clReleaseProgram(p->herald);
    clp_cl->clReleaseContext(p->context);
    clp_buf_free(&p->devices);
    clp_buf_free(&p->source);
    free(p);
}

void layer_discard(layer_program *p)
{
    clp_os_lock(&lock);
    p->references = 0;
    clp_os_unlock(&lock);
    layer_collect(p);
}

layer_program *layer_new(cl_context context, cl_int *err)
{
    clp_buf devices = {0};
    layer_program *p = NULL;
    if (!(*err = clp_context_devices(context, &devices)) && !(p = clp_zalloc(1, sizeof *p)))
        *err = CL_OUT_OF_HOST_MEMORY;
    if (!p) {
        clp_buf_free(&devices);
        return NULL;
    }
    clp_cl->clRetainContext(context);
    *p = (layer_program){
        .dispatch = *(void **)context, .references = 1, .context = context, .devices = devices};
    clp_os_lock(&lock);
    p->next = programs;
    programs = p;
    clp_os_unlock(&lock);
    return p;
}

cl_program layer_native(layer_program *p, cl_int *err)
{
    const char *text = clp_buf_str(&p->source);
    *err = CL_SUCCESS;
    if (!p->native)
        p->native = clp_cl->clCreateProgramWithSource(p->context, 1, &text, &p->source.size, err);
    return p->native;
}

cl_program layer_empty_program(const layer_program *p, cl_int *err)
{
    const char *text = "\n";
    return clp_cl->clCreateProgramWithSource(p->context, 1, &text, NULL, err);
}

static cl_int retain(cl_program handle)
{
    layer_program *p = layer_find(handle);
    if (!p)
        return clp_cl->clRetainProgram(handle);
    clp_os_lock(&lock);
    p->references++;
    clp_os_unlock(&lock);
    return CL_SUCCESS;
}

static cl_int release(cl_program handle)
{
    layer_program *p = layer_find(handle);
    if (!p)
        return clp_cl->clReleaseProgram(handle);
    clp_os_lock(&lock);
    bool is_held = p->references != 0;
    p->references -= is_held;
    clp_os_unlock(&lock);
    layer_collect(p);
    return is_held ? CL_SUCCESS : CL_INVALID_PROGRAM;
}

static cl_program create(cl_context context, cl_uint count, const char **strings,
                         const size_t *lengths, cl_int *err)
{
    clp_buf source = {0};
    bool is_valid = context && count && strings;
    for (cl_uint i = 0; is_valid && i < count; i++)
        if ((is_valid = strings[i] != NULL))
            clp_buf_add(&source, strings[i],
                        lengths && lengths[i] ? lengths[i] : strlen(strings[i]));
    cl_int error = source.failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    layer_program *p = is_valid && source.size && !error ? layer_new(context, &error) : NULL;
    if (p)
        p->source = source;
    else
        clp_buf_free(&source);
    if (!p && error != CL_OUT_OF_HOST_MEMORY) /* the driver has the right error for this */
        return clp_cl->clCreateProgramWithSource(context, count, strings, lengths, err);
    if (err)
        *err = error;
    return (cl_program)p;
}

static cl_int set_constant(cl_program handle, cl_uint id, size_t size, const void *value)
{
    return layer_find(handle) ? CL_INVALID_PROGRAM /* it is not from IL */
                              : clp_cl->clSetProgramSpecializationConstant(handle, id, size, value);
}

void layer_add_programs(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = create;
    table->clRetainProgram = retain;
    table->clReleaseProgram = release;
    table->clSetProgramSpecializationConstant = set_constant;
}
