/* clCompileProgram and clLinkProgram. The driver always makes objects and libraries, since only it
 * can give their binaries. With flags, clpipe compiles them too, and links the executable. */
#include "layer/layer.h"

#include <stdlib.h>
#include <string.h>

/* A private folder for files that clpipe-cc must read. */
typedef struct {
    clp_buf folder;
    bool is_made;
} scratch;

static bool add_file(layer_job *job, scratch *s, const char *name, clp_span data, clp_list *paths)
{
    if (clp_os_is_absolute(name) || strstr(name, ".."))
        return clp_fail(&job->problem, "the header's name %s leaves its folder", name);
    int error = s->is_made ? 0 : clp_os_temporary_folder("clpipe", &s->folder);
    s->is_made = !error;
    clp_buf path = {0}, parent = {0};
    clp_buf_printf(&path, "%s/%s", clp_buf_str(&s->folder), name);
    clp_buf_add(&parent, path.data, clp_path_folder(clp_buf_str(&path)).size);
    if (!error && !(error = clp_os_make_folders(clp_buf_str(&parent), true)))
        error = clp_os_write(clp_buf_str(&path), data, CLP_WRITE_PRIVATE);
    if (paths)
        clp_list_add(paths, clp_buf_str(&path));
    clp_buf_free(&path);
    clp_buf_free(&parent);
    return !error || clp_fail(&job->problem, "cannot write a temporary file: %s", strerror(error));
}

static void remove_scratch(scratch *s)
{
    if (s->is_made)
        clp_os_remove_tree(s->folder.data);
    clp_buf_free(&s->folder);
}

/* The driver's programs for the application's, or NULL when memory runs out. */
static cl_program *natives_of(const cl_program *handles, cl_uint count)
{
    cl_program *natives = clp_zalloc(count, sizeof(cl_program));
    for (cl_uint i = 0; natives && handles && i < count; i++) {
        layer_program *p = layer_find(handles[i]);
        cl_int ignored; /* the driver refuses a NULL */
        if (p)
            clp_os_lock(&p->lock);
        natives[i] = p ? layer_native(p, &ignored) : handles[i];
        if (p)
            clp_os_unlock(&p->lock);
    }
    return natives;
}

static void add_object(layer_build *b, clp_span bitcode)
{
    clp_bundle_add(&b->objects,
                   &(clp_image){.form = CLP_SPIR, .data = clp_bundle_keep(&b->objects, bitcode)});
}

static bool compile_object(layer_job *job, cl_uint count, const cl_program *headers,
                           const char **names)
{
    scratch s = {0};
    clp_buf bitcode = {0};
    bool ok = true;
    for (cl_uint i = headers ? count : 0;
         ok && i-- > 0;) { /* backwards, since the first of a name wins */
        const layer_program *header = layer_find(headers[i]);
        ok = add_file(job, &s, names[i], header ? clp_buf_span(&header->source) : clp_span_of(""),
                      NULL);
    }
    if (s.is_made) {
        clp_list own = job->load.options;
        job->load.options = (clp_list){0};
        clp_list_addf(&job->load.options, "-I%s", s.folder.data);
        clp_list_extend(&job->load.options, &own);
        clp_list_free(&own);
    }
    clp_span source = clp_buf_span(&job->program->source);
    clp_compile_request request = {
        .goal = CLP_MAKE_OBJECT, .source = &source, .forms = CLP_FORM_BIT(CLP_SPIR)};
    if ((ok = ok && layer_compile(job, request, &bitcode)))
        add_object(&job->program->build, clp_buf_span(&bitcode));
    clp_buf_truncate(&job->program->build.log, 0); /* the driver's log serves */
    remove_scratch(&s);
    clp_buf_free(&bitcode);
    return ok;
}

static void begin(layer_program *p, cl_uint count, const cl_device_id *devices, const char *options)
{
    layer_reset(p);
    clp_buf_add(&p->build.devices, count ? devices : layer_ids(&p->devices),
                count ? count * sizeof(cl_device_id) : p->devices.size);
    clp_buf_puts(&p->build.options, options ? options : "");
}

static cl_int compile_program(cl_program handle, cl_uint count, const cl_device_id *devices,
                              const char *options, cl_uint header_count, const cl_program *headers,
                              const char **names, layer_notify notify, void *user)
{
    layer_program *p = layer_find(handle);
    cl_program *natives = natives_of(headers, header_count);
    const cl_program *given = headers ? natives : NULL;
    cl_int error = natives ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    if (!p || error) {
        error = error ? error
                      : clp_cl->clCompileProgram(handle, count, devices, options, header_count,
                                                 given, names, notify, user);
        free(natives);
        return error;
    }
    clp_os_lock(&p->lock);
    if (!(error = layer_check_build(p, count, devices, notify, user)) && layer_native(p, &error)) {
        begin(p, count, devices, options);
        error = clp_cl->clCompileProgram(p->native, count, devices, options, header_count, given,
                                         names, NULL, NULL);
    }
    if (!error && layer_settings_get()->flags) {
        layer_job job;
        if (!layer_job_open(&job, p, options) ||
            !compile_object(&job, header_count, headers, names))
            layer_warn("clpipe cannot compile an object: %s", clp_buf_str(&job.problem));
        layer_job_close(&job);
    }
    clp_os_unlock(&p->lock);
    free(natives);
    if (notify && (!error || error == CL_COMPILE_PROGRAM_FAILURE))
        notify(handle, user);
    return error;
}

/* Gives the program the objects of all inputs, if each has some. */
static bool gather_objects(layer_program *p, cl_uint count, const cl_program *inputs)
{
    bool has_all = inputs != NULL;
    for (cl_uint i = 0; has_all && i < count; i++) {
        layer_program *input = layer_find(inputs[i]);
        if (!(has_all = input != NULL))
            break;
        clp_os_lock(&input->lock);
        has_all = input->build.objects.count != 0;
        for (size_t k = 0; k < input->build.objects.count; k++)
            add_object(&p->build, input->build.objects.images[k].data);
        clp_os_unlock(&input->lock);
    }
    if (!has_all || p->build.objects.failed)
        clp_bundle_free(&p->build.objects);
    return p->build.objects.count != 0;
}

static bool link_objects(layer_job *job)
{
    const clp_bundle *objects = &job->program->build.objects;
    scratch s = {0};
    clp_list paths = {0};
    clp_buf bundle = {0}, name = {0};
    bool ok =
        objects->count || clp_fail(&job->problem, "clpipe did not compile every input of a link");
    for (size_t i = 0; ok && i < objects->count; i++) {
        clp_buf_truncate(&name, 0);
        clp_buf_printf(&name, "%zu.bc", i);
        ok = add_file(job, &s, clp_buf_str(&name), objects->images[i].data, &paths);
    }
    ok = ok && layer_compile(job, (clp_compile_request){.inputs = &paths}, &bundle) &&
         layer_serve_bundle(job, clp_buf_span(&bundle), 0);
    remove_scratch(&s);
    clp_list_free(&paths);
    clp_buf_free(&bundle);
    clp_buf_free(&name);
    return ok;
}

/* The driver has linked `p->native`. Puts clpipe's own link in its place. */
static cl_int relink(layer_program *p, const char *options, cl_uint count, const cl_program *inputs)
{
    gather_objects(p, count, inputs);
    if (options && strstr(options, "-create-library"))
        return CL_SUCCESS;
    layer_job job;
    cl_int error = CL_SUCCESS;
    if (!layer_job_open(&job, p, options) || !link_objects(&job)) {
        if (layer_settings_get()->strict)
            error = layer_refuse(&job, CL_LINK_PROGRAM_FAILURE);
        else
            layer_note_fallback(&job);
    }
    layer_job_close(&job);
    return error;
}

static cl_program link_program(cl_context context, cl_uint count, const cl_device_id *devices,
                               const char *options, cl_uint input_count, const cl_program *inputs,
                               layer_notify notify, void *user, cl_int *err)
{
    bool is_ours = layer_settings_get()->flags && (notify || !user);
    cl_program *natives = natives_of(inputs, input_count), linked = NULL;
    cl_int error = CL_OUT_OF_HOST_MEMORY;
    if (natives)
        linked = clp_cl->clLinkProgram(context, count, devices, options, input_count,
                                       inputs ? natives : NULL, is_ours ? NULL : notify,
                                       is_ours ? NULL : user, &error);
    free(natives);
    layer_program *p = is_ours && !error ? layer_new(context, &error) : NULL;
    if (p) {
        clp_os_lock(&p->lock);
        begin(p, count, devices, options);
        clp_buf_truncate(&p->devices, 0);
        clp_buf_add(&p->devices, p->build.devices.data, p->build.devices.size);
        p->native = linked;
        error = relink(p, options, input_count, inputs);
        clp_os_unlock(&p->lock);
        linked = (cl_program)p;
    }
    if (is_ours && notify && linked)
        notify(linked, user);
    if (err)
        *err = error;
    return linked;
}

void layer_add_linking(cl_icd_dispatch *table)
{
    table->clCompileProgram = compile_program;
    table->clLinkProgram = link_program;
}
