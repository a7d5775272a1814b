/* Compiles a folder that `clpipe exec --capture` wrote. docs/layer.md lists its files. */
#include "base/hash.h"
#include "commands/commands.h"
#include "common/compiler.h"
#include "devices/macros.h"
#include "devices/profile.h"
#include "launch/recorded.h"
#include "options/output.h"
#include "os/os.h"
#include "os/paths.h"

#include <string.h>

typedef struct {
    const compile_options *o;
    const char *folder;
    clp_list files;       /* in the folder */
    clp_list target;      /* from --profile or --device */
    bool has_target;      /* which then stands for every captured device */
    device_session local; /* that of --device alone, whose driver is asked for its macros */
    clp_form_set forms;   /* or 0 for each device's own */
    clp_buf scratch;      /* a folder for objects, made when it is needed */
} capture;

/* `device` is the .DEVICE in the name of a captured profile, or "" for the last that was captured.
 */
static exit_status read_profile(const capture *c, const char *name, const char *device,
                                const clp_list *build_options, clp_list *profile)
{
    clp_buf file = {0};
    exit_status status = STATUS_DONE;
    clp_list_extend(profile, &c->target);
    if (!c->has_target) {
        clp_buf_printf(&file, "%s%s", name, device);
        status = captured_words(c->folder, file.data, ".profile", profile);
    } else if (c->local.device) {
        clp_buf_printf(&file, "%s/%s.cl", c->folder, name);
        status = driver_macros_add_args(&c->o->code, &c->local, CLP_LIST_OF(file.data),
                                        build_options, profile);
    }
    clp_buf_free(&file);
    return status;
}

static exit_status write_result(const capture *c, const char *name, const char *ending,
                                const clp_buf *bytes)
{
    clp_buf path = {0};
    clp_buf_printf(&path, "%s/%s%s", c->o->output.folder, name, ending);
    int error = clp_os_write(path.data, clp_buf_span(bytes), CLP_WRITE_OUTPUT);
    exit_status status =
        error ? fail(STATUS_BAD_INPUT, "cannot write %s: %s", path.data, strerror(error))
              : STATUS_DONE;
    clp_buf_free(&path);
    return status;
}

/* Adds the path of the object's bitcode. Links that share it compile it once. */
static exit_status add_object(capture *c, const char *name, const char *device, clp_list *paths)
{
    int error = c->scratch.size ? 0 : clp_os_temporary_folder("clpipe", &c->scratch);
    if (error) {
        clp_buf_free(&c->scratch);
        return fail(STATUS_BAD_INPUT, "cannot make a temporary folder: %s", strerror(error));
    }
    clp_buf key = {0};
    clp_list source = {0}, build_options = {0}, profile = {0};
    exit_status status = captured_words(c->folder, name, ".object", &build_options);
    if (!status)
        status = read_profile(c, name, device, &build_options, &profile);
    clp_buf_printf(&key, "%s ", name);
    clp_join_words(&profile, &key);
    clp_list_addf(paths, "%s/%s.bc", c->scratch.data, clp_digest_of(clp_buf_span(&key)).hex);
    clp_list_addf(&source, "%s/%s.cl", c->folder, name);
    const char *output = paths->items[paths->count - 1];
    if (!status && clp_os_info(output, &(clp_file_info){0}))
        status = compiler_run((clp_compile_request){.goal = CLP_MAKE_OBJECT,
                                                    .inputs = &source,
                                                    .profile = &profile,
                                                    .forms = CLP_FORM_BIT(CLP_SPIR),
                                                    .build_options = &build_options,
                                                    .flags = &c->o->code.flags,
                                                    .output = output},
                              NULL);
    clp_buf_free(&key);
    clp_list_free(&source);
    clp_list_free(&build_options);
    clp_list_free(&profile);
    return status;
}

/* The mark tells the layer that the object compiles, so that the driver need not try. */
static exit_status mark_object(capture *c, const char *name)
{
    clp_list paths = {0};
    exit_status status = add_object(c, name, "", &paths);
    if (!status)
        status = write_result(c, name, ".compiled", &(clp_buf){0});
    clp_list_free(&paths);
    return status;
}

static exit_status add_inputs(capture *c, const char *name, const char *device, clp_list *paths)
{
    clp_list objects = {0};
    clp_buf link = {0};
    clp_buf_printf(&link, "%s.link", name);
    exit_status status = STATUS_DONE;
    if (clp_list_has(&c->files, link.data))
        status = captured_words(c->folder, name, ".link", &objects);
    else
        clp_list_addf(paths, "%s/%s.cl", c->folder, name);
    for (size_t i = 0; !status && i < objects.count; i++)
        status = add_object(c, objects.items[i], device, paths);
    clp_list_free(&objects);
    clp_buf_free(&link);
    return status;
}

/* Those of the vendors that --arch names, or else those of the profile's device. What a vendor's
 * tool makes comes with the portable forms, since a driver may decline it. */
static clp_form_set default_forms(const compile_options *o, const clp_list *profile)
{
    clp_form_set forms =
        o->code.target.arches.count ? 0 : clp_default_forms(clp_list_value(profile, "--arch="));
    for (size_t i = 0; i < o->code.target.arches.count; i++)
        forms |= clp_default_forms(o->code.target.arches.items[i]);
    if (clp_forms_need_tool(forms))
        forms |= clp_default_forms(NULL);
    return forms & ~CLP_FORM_BIT(CLP_SOURCE);
}

/* Sets `bundle` to the program for one device, as in read_profile. */
static exit_status compile_for(capture *c, const char *name, const char *device, clp_buf *bundle)
{
    const compile_options *o = c->o;
    clp_list inputs = {0}, profile = {0}, build_options = {0};
    exit_status status = captured_words(c->folder, name, ".options", &build_options);
    if (!status)
        status = read_profile(c, name, device, &build_options, &profile);
    if (!status)
        status = add_inputs(c, name, device, &inputs);
    clp_form_set forms = c->forms ? c->forms : default_forms(o, &profile);
    if (!status)
        status = compiler_run((clp_compile_request){.inputs = &inputs,
                                                    .profile = &profile,
                                                    .forms = forms,
                                                    .build_options = &build_options,
                                                    .flags = &o->code.flags},
                              bundle);
    clp_list_free(&inputs);
    clp_list_free(&profile);
    clp_list_free(&build_options);
    return status;
}

/* Adds NAME.DEVICE for each device that the program was captured on. */
static void list_devices(const capture *c, const char *name, clp_list *stems)
{
    for (size_t i = 0; i < c->files.count; i++) {
        const char *file = c->files.items[i], *rest = clp_after(file, name);
        const char *ending = clp_path_ending(file);
        if (rest && *rest == '.' && rest != ending && clp_equal(ending, ".profile"))
            clp_list_add_span(stems, clp_path_stem(file));
    }
}

static exit_status compile_for_each(capture *c, const char *name, const clp_list *stems)
{
    clp_bundle all = {0};
    clp_buf bytes = {0}, error = {0};
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < stems->count; i++) {
        clp_bundle one = {0};
        status = compile_for(c, name, clp_after(stems->items[i], name), &bytes);
        if (!status)
            status = write_result(c, stems->items[i], ".clb", &bytes);
        if (!status && !clp_bundle_read(clp_bundle_keep(&all, clp_buf_span(&bytes)), &one, &error))
            status = fail(STATUS_BAD_INPUT, "%s.clb: %s", stems->items[i], clp_buf_str(&error));
        for (size_t k = 0; !status && k < one.count; k++)
            clp_bundle_add(&all, &one.images[k]);
        clp_bundle_free(&one);
        clp_buf_free(&bytes);
    }
    clp_bundle_write(&all, &bytes);
    if (!status)
        status = write_result(c, name, ".clb", &bytes);
    clp_bundle_free(&all);
    clp_buf_free(&bytes);
    clp_buf_free(&error);
    return status;
}

static exit_status compile_program(capture *c, const char *name)
{
    clp_list stems = {0};
    clp_buf bytes = {0}, path = {0};
    list_devices(c, name, &stems);
    bool has_several = stems.count > 1 && !c->has_target;
    const char *device = stems.count ? clp_after(stems.items[0], name) : "";
    exit_status status =
        has_several ? compile_for_each(c, name, &stems) : compile_for(c, name, device, &bytes);
    if (!status && !has_several)
        status = write_result(c, name, ".clb", &bytes);
    /* The layer would prefer a device's bundle from an earlier run. */
    for (size_t i = 0; !status && !has_several && i < stems.count; i++) {
        clp_buf_truncate(&path, 0);
        clp_buf_printf(&path, "%s/%s.clb", c->o->output.folder, stems.items[i]);
        clp_os_remove(path.data);
    }
    clp_list_free(&stems);
    clp_buf_free(&bytes);
    clp_buf_free(&path);
    return status;
}

static bool is_object(const char *file)
{
    return clp_equal(clp_path_ending(file), ".object");
}

exit_status compile_captured(const compile_options *o, const clp_list *names)
{
    capture c = {.o = o,
                 .folder = o->inputs.items[0],
                 .has_target = o->code.target.profile || o->code.target.device};
    if (!o->output.folder || clp_list_has(&o->output.emit, "native"))
        return fail(
            STATUS_BAD_USAGE,
            "%s holds captured programs, which need --out-dir, and a form other than native",
            c.folder);
    output_plan plan;
    exit_status status = output_plan_of(o, &plan);
    if (!status) {
        c.forms = plan.is_default ? 0 : plan.forms;
        status = profile_add_args(&o->code, NULL, &c.target);
    }
    if (!status && o->code.target.device && !o->code.target.profile)
        status = session_open(o->code.target.device, &c.local);
    exit_status worst = status;
    clp_os_list(c.folder, &c.files);
    clp_list_sort(&c.files);
    clp_os_make_folders(o->output.folder, false); /* a failure shows in the first write */
    for (size_t i = 0; !status && i < names->count; i++) {
        clp_buf name = {0};
        clp_span stem = clp_path_stem(names->items[i]);
        clp_buf_add(&name, stem.data, stem.size);
        exit_status one = is_object(names->items[i]) ? mark_object(&c, clp_buf_str(&name))
                                                     : compile_program(&c, clp_buf_str(&name));
        worst = one > worst ? one : worst;
        clp_buf_free(&name);
    }
    if (c.scratch.size)
        clp_os_remove_tree(c.scratch.data);
    clp_buf_free(&c.scratch);
    clp_list_free(&c.files);
    clp_list_free(&c.target);
    session_close(&c.local);
    return worst;
}

bool find_captured(const compile_options *o, clp_list *names)
{
    if (o->inputs.count == 1)
        clp_os_list(o->inputs.items[0], names);
    for (size_t i = names->count; i-- > 0;)
        if (!clp_equal(clp_path_ending(names->items[i]), ".options") && !is_object(names->items[i]))
            clp_list_remove(names, i);
    clp_list_sort(names);
    return names->count != 0;
}
