#include "commands/captured.h"

#include "base/hash.h"
#include "common/compiler.h"
#include "devices/macros.h"
#include "devices/profile.h"
#include "format/tuned.h"
#include "launch/recorded.h"
#include "options/output.h"
#include "os/os.h"
#include "os/paths.h"

#include <string.h>

typedef struct {
    const code_options *options;
    const char *folder, *out_folder;
    clp_list files;       /* the names in `folder`, sorted */
    bool has_target;      /* --profile or --device stands for every captured device */
    clp_list target;      /* clpipe-cc's arguments for those options */
    device_session local; /* open for --device without --profile, to ask its driver for macros */
    clp_form_set forms;   /* those of --emit, or 0 for each device's own */
    const char *ending;   /* of the bundles that are being written */
    clp_buf scratch;      /* a folder for objects, made when it is first needed */
} capture;

/* Throughout, `name` is a program's NAME, and `device` is the .DEVICE in the name of one of its
 * profiles, with the dot, or "" for the last device that was captured. */

/* Adds clpipe-cc's arguments for the device that the program is to be compiled for. */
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
        status = driver_macros_add_args(c->options, &c->local, CLP_LIST_OF(file.data),
                                        build_options, profile);
    }
    clp_buf_free(&file);
    return status;
}

static exit_status write_result(const capture *c, const char *stem, const char *ending,
                                const clp_buf *bytes)
{
    clp_buf path = {0};
    clp_buf_printf(&path, "%s/%s%s", c->out_folder, stem, ending);
    exit_status status = STATUS_DONE;
    int error = clp_os_write(path.data, clp_buf_span(bytes), CLP_WRITE_OUTPUT);
    if (error)
        status = fail(STATUS_BAD_INPUT, "cannot write %s: %s", path.data, strerror(error));
    clp_buf_free(&path);
    return status;
}

static exit_status make_scratch(capture *c)
{
    if (c->scratch.size)
        return STATUS_DONE;
    int error = clp_os_temporary_folder("clpipe", &c->scratch);
    if (!error)
        return STATUS_DONE;
    clp_buf_free(&c->scratch);
    return fail(STATUS_BAD_INPUT, "cannot make a temporary folder: %s", strerror(error));
}

static bool is_of_device_without_il(const clp_list *profile)
{
    const char *words = clp_list_value(profile, "--profile-words=");
    return words && !strstr(words, " spirv=") && !clp_has_word(words, "cl_khr_spir");
}

/* The forms of the vendors that --arch names, or else those of the profile's device. What a
 * vendor's tool makes comes with the portable forms, since a driver may decline it. */
static clp_form_set default_forms(const code_options *o, const clp_list *profile)
{
    const clp_list *arches = &o->target.arches;
    clp_form_set forms = 0;
    if (!arches->count)
        forms = clp_default_forms(clp_list_value(profile, "--arch="));
    for (size_t i = 0; i < arches->count; i++)
        forms |= clp_default_forms(arches->items[i]);
    if (clp_forms_need_tool(forms))
        forms |= clp_default_forms(NULL);
    bool serves_no_form = forms == clp_default_forms(NULL) && is_of_device_without_il(profile);
    if (o->pipeline.strip || serves_no_form)
        forms |= CLP_FORM_BIT(CLP_OPENCL_C);
    return forms & ~CLP_FORM_BIT(CLP_SOURCE);
}

static clp_form_set forms_for(const capture *c, const clp_list *profile)
{
    return c->forms ? c->forms : default_forms(c->options, profile);
}

/* An object's bitcode is named after the object and the profile, so that links which share both
 * find it compiled already. */
static clp_buf object_path(const capture *c, const char *name, const clp_list *profile)
{
    clp_buf key = {0}, path = {0};
    clp_buf_printf(&key, "%s ", name);
    clp_join_words(profile, &key);
    clp_buf_printf(&path, "%s/%s.clb", c->scratch.data, clp_digest_of(clp_buf_span(&key)).hex);
    clp_buf_free(&key);
    return path;
}

/* Compiles the object for each target of its link, if that has not been done, and adds the path of
 * its bitcode to `paths`. */
static exit_status add_object(capture *c, const char *name, const char *device, clp_list *paths)
{
    clp_list source = {0}, build_options = {0}, profile = {0};
    exit_status status = make_scratch(c);
    if (status)
        return status;
    status = captured_words(c->folder, name, ".object", &build_options);
    if (!status)
        status = read_profile(c, name, device, &build_options, &profile);
    clp_buf output = object_path(c, name, &profile);
    clp_list_add(paths, output.data);
    clp_list_addf(&source, "%s/%s.cl", c->folder, name);
    bool is_compiled = clp_os_info(output.data, &(clp_file_info){0}) == 0;
    if (!status && !is_compiled) {
        clp_compile_request request = {.goal = CLP_MAKE_RAW_OBJECT,
                                       .inputs = &source,
                                       .profile = &profile,
                                       .forms = forms_for(c, &profile),
                                       .build_options = &build_options,
                                       .flags = &c->options->flags,
                                       .output = output.data};
        status = compiler_run(request, NULL);
    }
    clp_buf_free(&output);
    clp_list_free(&source);
    clp_list_free(&build_options);
    clp_list_free(&profile);
    return status;
}

/* Writes the empty file NAME.compiled. It tells the layer that the object compiles, so that the
 * driver need not try. */
static exit_status mark_object(capture *c, const char *name)
{
    clp_list paths = {0};
    exit_status status = add_object(c, name, "", &paths);
    if (!status)
        status = write_result(c, name, ".compiled", &(clp_buf){0});
    clp_list_free(&paths);
    return status;
}

/* Adds the program's source to `paths`, or for a link the bitcode of each of its objects. */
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

/* Fills the empty `bundle` with the program for one device. */
static exit_status compile_for(capture *c, const char *name, const char *device, clp_buf *bundle)
{
    clp_list inputs = {0}, profile = {0}, build_options = {0};
    exit_status status = captured_words(c->folder, name, ".options", &build_options);
    if (!status)
        status = read_profile(c, name, device, &build_options, &profile);
    if (!status)
        status = add_inputs(c, name, device, &inputs);
    if (!status) {
        clp_compile_request request = {.inputs = &inputs,
                                       .profile = &profile,
                                       .forms = forms_for(c, &profile),
                                       .build_options = &build_options,
                                       .flags = &c->options->flags};
        status = compiler_run(request, bundle);
    }
    clp_list_free(&inputs);
    clp_list_free(&profile);
    clp_list_free(&build_options);
    return status;
}

/* The stem NAME.DEVICE for each device that the program was captured on. */
static clp_list device_stems(const capture *c, const char *name)
{
    clp_list stems = {0};
    for (size_t i = 0; i < c->files.count; i++) {
        const char *file = c->files.items[i];
        const char *after_name = clp_after(file, name), *ending = clp_path_ending(file);
        bool has_device = after_name && *after_name == '.' && after_name != ending;
        if (has_device && clp_equal(ending, ".profile"))
            clp_list_add_span(&stems, clp_path_stem(file));
    }
    return stems;
}

/* Adds the images of `bytes`, which is the bundle STEM.clb, to `all`. */
static exit_status add_images(const char *stem, const clp_buf *bytes, clp_bundle *all)
{
    clp_bundle bundle = {0};
    clp_buf error = {0};
    exit_status status = STATUS_DONE;
    if (!clp_bundle_read(clp_bundle_keep(all, clp_buf_span(bytes)), &bundle, &error))
        status = fail(STATUS_BAD_INPUT, "%s.clb: %s", stem, clp_buf_str(&error));
    for (size_t i = 0; !status && i < bundle.count; i++)
        clp_bundle_add(all, &bundle.images[i]);
    clp_bundle_free(&bundle);
    clp_buf_free(&error);
    return status;
}

/* Writes NAME.DEVICE.clb for each device, and NAME.clb with the images of them all. */
static exit_status compile_for_each_device(capture *c, const char *name, const clp_list *stems)
{
    clp_bundle all = {0};
    clp_buf bytes = {0};
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < stems->count; i++) {
        const char *stem = stems->items[i];
        status = compile_for(c, name, clp_after(stem, name), &bytes);
        if (!status)
            status = write_result(c, stem, c->ending, &bytes);
        if (!status)
            status = add_images(stem, &bytes, &all);
        clp_buf_free(&bytes);
    }
    if (!status) {
        clp_bundle_write(&all, &bytes);
        status = write_result(c, name, c->ending, &bytes);
    }
    clp_bundle_free(&all);
    clp_buf_free(&bytes);
    return status;
}

/* Writes only NAME.clb. */
static exit_status compile_for_one_device(capture *c, const char *name, const clp_list *stems)
{
    const char *device = stems->count ? clp_after(stems->items[0], name) : "";
    clp_buf bytes = {0}, path = {0};
    exit_status status = compile_for(c, name, device, &bytes);
    if (!status)
        status = write_result(c, name, c->ending, &bytes);
    /* The layer would prefer a device's own bundle, if an earlier run had left one. */
    for (size_t i = 0; !status && i < stems->count; i++) {
        clp_buf_truncate(&path, 0);
        clp_buf_printf(&path, "%s/%s%s", c->out_folder, stems->items[i], c->ending);
        clp_os_remove(path.data);
    }
    clp_buf_free(&bytes);
    clp_buf_free(&path);
    return status;
}

static exit_status write_bundles(capture *c, const char *name, const char *ending)
{
    c->ending = ending;
    clp_list stems = device_stems(c, name);
    exit_status status;
    if (stems.count > 1 && !c->has_target)
        status = compile_for_each_device(c, name, &stems);
    else
        status = compile_for_one_device(c, name, &stems);
    clp_list_free(&stems);
    return status;
}

/* Coarsened code takes only the launches that the layer can divide, so plain code goes beside it.
 */
static exit_status compile_program(capture *c, const char *name)
{
    const code_options *given = c->options;
    if (!given->pipeline.coarsening.count)
        return write_bundles(c, name, ".clb");
    code_options own = *given;
    own.flags = (clp_list){0};
    clp_list_extend(&own.flags, &given->flags);
    clp_list_add(&own.flags, "--of-application");
    c->options = &own;
    exit_status status = write_bundles(c, name, ".clb");
    clp_list_remove_starting(&own.flags, "--coarsen=");
    if (!status)
        status = write_bundles(c, name, CLP_PLAIN_ENDING);
    c->options = given;
    clp_list_free(&own.flags);
    return status;
}

/* Each program has exactly one file of this kind, and each object one of the next. */
static bool stands_for_program(const char *file)
{
    return clp_equal(clp_path_ending(file), ".options");
}

static bool stands_for_object(const char *file)
{
    return clp_equal(clp_path_ending(file), ".object");
}

static bool has_any_program(const clp_list *files)
{
    for (size_t i = 0; i < files->count; i++)
        if (stands_for_program(files->items[i]) || stands_for_object(files->items[i]))
            return true;
    return false;
}

static exit_status compile_all(capture *c)
{
    exit_status worst = STATUS_DONE;
    for (size_t i = 0; i < c->files.count; i++) {
        const char *file = c->files.items[i];
        clp_span stem = clp_path_stem(file);
        clp_buf name = {0};
        clp_buf_add(&name, stem.data, stem.size);
        if (stands_for_object(file))
            worst = worse_status(worst, mark_object(c, clp_buf_str(&name)));
        else if (stands_for_program(file))
            worst = worse_status(worst, compile_program(c, clp_buf_str(&name)));
        clp_buf_free(&name);
    }
    return worst;
}

/* Sets the forms and the target that the options ask for. */
static exit_status take_options(capture *c, const compile_options *o)
{
    if (!o->output.folder || clp_list_has(&o->output.emit, "native"))
        return fail(
            STATUS_BAD_USAGE,
            "%s holds captured programs, which need --out-dir, and a form other than native",
            c->folder);
    if (o->variants.are_given)
        return fail(STATUS_BAD_USAGE,
                    "%s holds captured programs, which have the application's options, and so "
                    "take no --variant, --vary or second --profile",
                    c->folder);
    output_plan plan;
    exit_status status = output_plan_of(o, &plan);
    if (status)
        return status;
    c->forms = plan.is_default ? 0 : plan.forms;
    const char *profile = c->options->target.profile, *device = c->options->target.device;
    c->has_target = profile || device;
    status = profile_add_args(c->options, NULL, &c->target);
    if (!status && device && !profile)
        status = session_open(device, &c->local);
    return status;
}

exit_status compile_captured(const compile_options *o)
{
    CLP_ASSERT(o->inputs.count == 1);
    capture c = {.options = &o->code, .folder = o->inputs.items[0], .out_folder = o->output.folder};
    clp_os_list(c.folder, &c.files);
    clp_list_sort(&c.files);
    exit_status status;
    if (has_any_program(&c.files))
        status = take_options(&c, o);
    else
        status =
            fail(STATUS_BAD_INPUT,
                 "%s is a folder with no captured program. 'clpipe exec --capture=DIR' captures "
                 "only what an application builds from source, so empty its own cache of binaries "
                 "first. To compile the files in a folder, name them",
                 c.folder);
    if (!status) {
        clp_os_make_folders(c.out_folder, false); /* a failure shows in the first write */
        status = compile_all(&c);
    }
    if (c.scratch.size)
        clp_os_remove_tree(c.scratch.data);
    clp_buf_free(&c.scratch);
    clp_list_free(&c.files);
    clp_list_free(&c.target);
    session_close(&c.local);
    return status;
}
