#include "layer/programs/il_parts.h"

#include "forms/bundle.h"

/* What each image has as its producer. It tells these bundles from any other. */
static const char OBJECT[] = "clpipe's layer, as an object";
static const char LIBRARY[] = "clpipe's layer, as a library";

void layer_write_il_part(const layer_build *build, clp_buf *binary)
{
    bool is_library = build->part_type == CL_PROGRAM_BINARY_TYPE_LIBRARY;
    clp_bundle bundle = {0};
    for (size_t i = 0; i < build->objects.count; i++)
        clp_bundle_add(&bundle,
                       &(clp_image){.form = CLP_SPIR,
                                    .data = clp_buf_span(&build->objects.items[i].portable),
                                    .producer = is_library ? LIBRARY : OBJECT});
    clp_bundle_write(&bundle, binary);
    binary->failed |= bundle.failed;
    clp_bundle_free(&bundle);
}

/* 0 for a bundle that is no part. */
static cl_program_binary_type type_of(const clp_bundle *bundle)
{
    const char *producer = bundle->count ? bundle->images[0].producer : "";
    if (clp_equal(producer, LIBRARY))
        return CL_PROGRAM_BINARY_TYPE_LIBRARY;
    return clp_equal(producer, OBJECT) ? CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT : 0;
}

cl_int layer_read_il_part(clp_span binary, layer_build *build)
{
    unsigned failed_before = clp_failed_allocations();
    clp_bundle bundle;
    clp_buf ignored = {0};
    build->has_il = true;
    if (clp_bundle_read(binary, &bundle, &ignored))
        build->part_type = type_of(&bundle);
    for (size_t i = 0; build->part_type && i < bundle.count; i++) {
        layer_object *object = layer_objects_add(&build->objects);
        if (object)
            clp_buf_add(&object->portable, bundle.images[i].data.data, bundle.images[i].data.size);
    }
    clp_bundle_free(&bundle);
    clp_buf_free(&ignored);
    if (clp_failed_allocations() != failed_before)
        return CL_OUT_OF_HOST_MEMORY;
    return build->part_type ? CL_SUCCESS : CL_INVALID_BINARY;
}
