#include "layer/builds/by_bundle.h"

#include "layer/builds/capture.h"
#include "layer/builds/outcomes.h"
#include "layer/common/settings.h"
#include "layer/common/summary.h"

#include <string.h>

static bool check_name(layer_builder *builder)
{
    if (!builder->name.size)
        return clp_fail(&builder->problem, "no bundle can stand for it: %s\n",
                        layer_why_unnamed(builder));
    return true;
}

bool layer_has_captured_object(layer_builder *builder)
{
    if (!check_name(builder))
        return false;
    clp_buf path = {0};
    clp_buf_printf(&path, "%s/%s.compiled", layer_settings_get()->bundles, builder->name.data);
    int error = clp_os_info(clp_buf_str(&path), &(clp_file_info){0});
    if (error)
        clp_fail(&builder->problem, "there is no bundle with the object %s: %s\n",
                 clp_buf_str(&path), strerror(error));
    clp_buf_free(&path);
    return !error;
}

/* A program that was captured on several devices has NAME.DEVICE.clb for each, and NAME.clb for
 * them all. The first kind serves only if all devices of this build have that profile. */
static void find_bundle(const layer_builder *builder, const char *ending, clp_buf *path)
{
    const char *folder = layer_settings_get()->bundles;
    const clp_load *load = &builder->load;
    clp_digest first = layer_profile_digest(&load->devices[0]);
    bool are_alike = true;
    for (size_t i = 1; i < load->device_count; i++)
        if (!clp_equal(first.hex, layer_profile_digest(&load->devices[i]).hex))
            are_alike = false;
    clp_buf_printf(path, "%s/%s.%s%s", folder, builder->name.data, first.hex, ending);
    if (are_alike && clp_os_info(clp_buf_str(path), &(clp_file_info){0}) == 0)
        return;
    clp_buf_truncate(path, 0);
    clp_buf_printf(path, "%s/%s%s", folder, builder->name.data, ending);
}

/* Whether the bundle has portable code of several devices in one form, with no record of the macros
 * that each device had. A load could not tell which image is for which device. */
static bool mixes_devices(clp_span bytes)
{
    clp_bundle bundle = {0};
    clp_buf ignored = {0}; /* the load says what is wrong */
    clp_form_set seen = 0;
    bool is_mixed = false;
    clp_bundle_read(bytes, &bundle, &ignored);
    for (size_t i = 0; i < bundle.count; i++) {
        const clp_image *image = &bundle.images[i];
        bool tells_its_device = *image->names || CLP_FORMS[image->form]->is_device_code;
        if (tells_its_device)
            continue;
        if (seen & CLP_FORM_BIT(image->form))
            is_mixed = true;
        seen |= CLP_FORM_BIT(image->form);
    }
    clp_bundle_free(&bundle);
    clp_buf_free(&ignored);
    return is_mixed;
}

static bool serve_file(layer_builder *builder, const char *ending)
{
    clp_buf path = {0}, bytes = {0};
    find_bundle(builder, ending, &path);
    int error = clp_os_read(clp_buf_str(&path), CLP_MAX_FILE_SIZE, &bytes);
    bool is_served = false;
    if (!clp_is_bundle(clp_buf_span(&bytes)))
        clp_fail(&builder->problem, "there is no bundle %s: %s\n", clp_buf_str(&path),
                 error ? strerror(error) : "it is another kind of file");
    else if (mixes_devices(clp_buf_span(&bytes)))
        clp_fail(&builder->problem,
                 "%s does not tell which device's code is which; capture again\n",
                 clp_buf_str(&path));
    else
        is_served = layer_serve_bundle(builder, clp_buf_span(&bytes));
    clp_buf_free(&path);
    clp_buf_free(&bytes);
    return is_served;
}

bool layer_serve_captured(layer_builder *builder)
{
    if (!check_name(builder))
        return false;
    bool is_served = serve_file(builder, ".clb");
    if (builder->was_coarsened)
        is_served = serve_file(builder, CLP_PLAIN_ENDING);
    if (is_served)
        layer_count("bundle", 0);
    return is_served;
}
