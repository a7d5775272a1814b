#include "layer/builds/compile_program.h"

#include "layer/builds/by_bundle.h"
#include "layer/builds/by_driver.h"
#include "layer/builds/by_il.h"
#include "layer/builds/capture.h"
#include "layer/builds/link_objects.h"
#include "layer/builds/outcomes.h"
#include "layer/common/lending.h"
#include "layer/common/settings.h"
#include "layer/common/summary.h"
#include "layer/common/warning.h"

/* Gives the build its one object, with the text if that can stand for the source and its headers.
 * NULL if memory runs out. */
static layer_object *add_object(layer_builder *builder)
{
    layer_build *build = &builder->program->build;
    layer_object *object = layer_objects_add(&build->objects);
    if (object && !builder->why_not_flat.size && !builder->shows_paths) {
        clp_buf_add(&object->text, builder->flat.data, builder->flat.size);
        clp_buf_puts(&object->options, clp_buf_str(&build->options));
    }
    return object;
}

/* The link then finds an input with no object, and falls back or is refused. */
static void drop_object(layer_builder *builder)
{
    layer_build *build = &builder->program->build;
    layer_objects_free(&build->objects);
    clp_buf_puts(&build->why_no_bitcode, clp_buf_str(&builder->problem));
}

/* After clpipe has failed on the source under --strict. If the driver fails too, the application
 * gets the driver's error. */
static cl_int refuse_source(layer_builder *builder, const char *options)
{
    cl_int error = layer_compile_native(builder->program, options, builder->headers);
    if (!error)
        return layer_refuse(builder, CL_COMPILE_PROGRAM_FAILURE);
    layer_count("failure", 0);
    return error;
}

static cl_int compile_with_flags(layer_builder *builder, const char *options)
{
    layer_build *build = &builder->program->build;
    layer_object *object = add_object(builder);
    if (!object)
        return CL_OUT_OF_HOST_MEMORY;
    bool is_compiled = layer_compile_object(builder, object);
    build->is_put_off = is_compiled && object->text.size;
    if (build->is_put_off)
        return CL_SUCCESS;

    clp_buf_truncate(&build->log, 0); /* the log will be the driver's */
    if (is_compiled)
        return layer_build_from_source(builder, options);
    drop_object(builder);
    if (layer_settings_get()->strict)
        return refuse_source(builder, options);
    cl_int error = layer_build_from_source(builder, options);
    if (!error)
        layer_warn("clpipe cannot compile an object: %s", clp_buf_str(&builder->problem));
    return error;
}

/* With --il alone, the object is kept in case it is linked with SPIR-V. Its text will do for that.
 * A failure is no error here, and the object's log stays the driver's. */
static void keep_for_il(layer_builder *builder)
{
    clp_buf *log = &builder->program->build.log;
    size_t drivers_log_size = log->size;
    layer_object *object = add_object(builder);
    if (object && !object->text.size && !layer_compile_object(builder, object))
        drop_object(builder);
    clp_buf_truncate(log, drivers_log_size);
}

static cl_int compile_with_builder(layer_builder *builder, const char *options)
{
    const layer_settings *settings = layer_settings_get();
    layer_build *build = &builder->program->build;
    layer_name(builder);
    if (settings->capture)
        layer_capture(builder);
    if (builder->name.size)
        clp_list_add(&build->object_names, builder->name.data);

    if (settings->flags)
        return compile_with_flags(builder, options);
    if (settings->bundles && layer_has_captured_object(builder)) {
        build->is_put_off = true;
        return add_object(builder) ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    }
    if (layer_forbids_driver())
        return layer_refuse(builder, CL_COMPILE_PROGRAM_FAILURE);
    cl_int error = layer_build_from_source(builder, options);
    if (!error && layer_lends_il_to_any(&build->devices))
        keep_for_il(builder);
    return error;
}

static cl_int make_object(layer_program *program, cl_uint count, const cl_device_id *devices,
                          const char *options, const layer_headers *headers)
{
    cl_int error = layer_begin_build(program, count, devices, options);
    if (error)
        return error;
    program->build.part_type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    if (program->il.size)
        return layer_compile_il(program, options);
    layer_builder builder;
    if (layer_builder_open(&builder, program, options, headers))
        error = compile_with_builder(&builder, options);
    else if (layer_forbids_driver())
        error = layer_refuse(&builder, builder.error);
    else
        error = layer_compile_native(program, options, headers);
    program->build.is_part = !error;
    return layer_builder_close(&builder, error);
}

static bool are_valid(const layer_headers *headers)
{
    if (headers->count == 0)
        return !headers->programs && !headers->names;
    if (!headers->programs || !headers->names)
        return false;
    for (cl_uint i = 0; i < headers->count; i++)
        if (!headers->programs[i] || !headers->names[i])
            return false;
    return true;
}

static cl_int compile_program(cl_program handle, cl_uint count, const cl_device_id *devices,
                              const char *options, cl_uint header_count, const cl_program *programs,
                              const char **names, layer_notify notify, void *user)
{
    layer_headers headers = {header_count, programs, names};
    layer_program *program = layer_find(handle);
    if (!program)
        return layer_compile_below(handle, count, devices, options, &headers, notify, user);

    clp_os_lock(&program->lock);
    cl_int error = layer_check_build(program, count, devices, notify, user);
    if (!error && program->saved_part.size)
        error = CL_INVALID_OPERATION;
    if (error) {
        clp_os_unlock(&program->lock);
        return error;
    }
    if (!program->il.size && !are_valid(&headers)) { /* a program from IL ignores its headers */
        /* The driver has the right error for this call. */
        cl_program native = layer_native(program, &error);
        clp_os_unlock(&program->lock);
        if (error)
            return error;
        return layer_compile_below(native, count, devices, options, &headers, notify, user);
    }
    error = make_object(program, count, devices, options, &headers);
    clp_os_unlock(&program->lock);
    /* The callback may query the program, so it runs without the lock. */
    if (notify && (!error || error == CL_COMPILE_PROGRAM_FAILURE))
        notify(handle, user);
    return error;
}

void layer_add_compile_program(cl_icd_dispatch *table)
{
    table->clCompileProgram = compile_program;
}
