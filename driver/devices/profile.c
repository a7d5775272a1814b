#include "devices/profile.h"

#include "common/whole_files.h"
#include "compile/ask.h"
#include "devices/json.h"
#include "devices/macros.h"
#include "devices/saved_device.h"
#include "source/text.h"

static void add_names(const char *device, const char *platform, clp_list *args)
{
    clp_list_addf(args, "--meant-for=%s", device);
    clp_list_addf(args, "--meant-for=%s", platform);
}

static void add_device_args(const json_t *device, clp_list *args)
{
    clp_buf arch = {0};
    saved_device_arch(device, &arch);
    clp_profile_compiler_args(json_member(device, "profile"), json_count(device, "address_bits"),
                              clp_buf_str(&arch), args);
    driver_macros_add_saved(device, args);
    add_names(json_member(device, "name"), json_member(device, "platform"), args);
    clp_buf_free(&arch);
}

static bool is_wanted(const char *wanted, size_t index, const json_t *device)
{
    const char *name = json_member(device, "name");
    return device_matches(wanted, index, name, json_member(device, "platform")) ||
           device_matches(wanted, index, name, json_member(device, "platform_version"));
}

static exit_status find_in_json(const char *path, const json_t *root, const char *wanted,
                                json_t **found)
{
    const json_t *devices = json_object_get(root, "devices");
    if (!json_array_size(devices))
        return fail(STATUS_BAD_INPUT,
                    "%s lists no device; a profile is the output of 'clpipe devices --json'", path);
    if (json_count(root, "format") > PROFILE_FORMAT)
        return fail(STATUS_BAD_INPUT, "%s has format version %u, and this clpipe reads %d", path,
                    json_count(root, "format"), PROFILE_FORMAT);
    if (!wanted && json_array_size(devices) > 1)
        warn("%s lists %zu devices, and the first is used; --device picks another", path,
             json_array_size(devices));
    for (size_t i = 0; i < json_array_size(devices); i++) {
        json_t *device = json_array_get(devices, i);
        if (!is_wanted(wanted, i, device))
            continue;
        if (!*json_member(device, "profile"))
            return fail(STATUS_BAD_INPUT, "%s: device %zu has no \"profile\"", path, i);
        *found = json_incref(device);
        return STATUS_DONE;
    }
    return fail(STATUS_BAD_USAGE, "--device=%s matches no device in %s", wanted, path);
}

static exit_status find_in_text(const char *path, const clp_buf *text, const char *wanted,
                                json_t **found)
{
    json_error_t error;
    json_t *root = json_loadb(clp_buf_str(text), text->size, 0, &error);
    if (!root)
        return fail(STATUS_BAD_INPUT, "%s:%d: the profile is not JSON: %s", path, error.line,
                    error.text);
    exit_status status = find_in_json(path, root, wanted, found);
    json_decref(root);
    return status;
}

/* `wanted` picks one of the file's devices, as --device does. `found` gets a new reference. */
static exit_status find_in_file(const char *path, const char *wanted, json_t **found)
{
    clp_buf raw = {0}, text = {0};
    exit_status status = read_input(path, &raw);
    if (!status && !clp_clean_text(clp_buf_span(&raw), &text))
        status = fail(STATUS_BAD_INPUT, "the profile %s " CLP_NOT_TEXT, path);
    if (!status)
        status = find_in_text(path, &text, wanted, found);
    clp_buf_free(&raw);
    clp_buf_free(&text);
    return status;
}

/* `profile` is the value of --profile. */
static exit_status add_named(const char *profile, const char *wanted, clp_list *args)
{
    if (clp_equal(profile, "portable"))
        return STATUS_DONE;
    json_t *saved = NULL;
    exit_status status = find_in_file(profile, wanted, &saved);
    if (!status)
        add_device_args(saved, args);
    json_decref(saved);
    return status;
}

exit_status profile_read_device(const char *profile, const char *wanted, clp_device *device,
                                clp_list *assumed)
{
    if (clp_equal(profile, "portable"))
        return fail(STATUS_BAD_USAGE, "--profile=portable is no device; give a file that "
                                      "'clpipe devices --json' wrote");
    json_t *saved = NULL;
    exit_status status = find_in_file(profile, wanted, &saved);
    if (!status)
        saved_device_read(saved, device, assumed);
    if (!status && (!device->opencl || !device->address_bits))
        status = fail(STATUS_BAD_INPUT,
                      "%s does not give the device's \"version\" and \"address_bits\"; a profile "
                      "is the output of 'clpipe devices --json'",
                      profile);
    json_decref(saved);
    return status;
}

exit_status profile_add_device_args(const code_options *o, const clp_device *device, clp_list *args)
{
    /* Here --device has chosen the local device, and so does not pick among the saved ones. */
    if (o->target.profile)
        return add_named(o->target.profile, NULL, args);
    clp_device_compiler_args(device, args);
    return STATUS_DONE;
}

exit_status profile_add_args(const code_options *o, const clp_index *macros, clp_list *args)
{
    if (o->target.profile)
        return add_named(o->target.profile, o->target.device, args);
    if (!o->target.device)
        return STATUS_DONE;
    device_session session;
    exit_status status = session_open(o->target.device, &session);
    if (!status) {
        const clp_device *device = session.device;
        clp_device_compiler_args(device, args);
        if (macros)
            clp_ask_compiler_args(session.context, device, &o->source.build, macros, args);
        add_names(clp_buf_str(&device->name), clp_buf_str(&device->platform_name), args);
    }
    session_close(&session);
    return status;
}
