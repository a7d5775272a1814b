#include "launch/program.h"

#include "base/suggest.h"
#include "common/compiler.h"
#include "common/whole_files.h"
#include "devices/macros.h"
#include "forms/sniff.h"
#include "launch/device_forms.h"
#include "os/os.h"

/* Whether any option asks for other code than a compiled file has. */
static bool has_code_options(const code_options *o)
{
    for (size_t i = 0; i < o->flags.count; i++)
        if (!clp_has_word("--strict -v -w", o->flags.items[i]) &&
            !clp_starts_with(o->flags.items[i], "--emit="))
            return true;
    return false;
}

/* Compiles the workload's file, which is of the form `form`, to the device's best form. */
static exit_status compile(const code_options *o, const device_session *session, const workload *w,
                           clp_form form, device_program *p)
{
    const clp_device *device = session->device;
    const char *path = w->path.data;
    clp_list profile = {0}, flags = {0};
    clp_compile_request request = {.inputs = CLP_LIST_OF(path),
                                   .profile = &profile,
                                   .build_options = &w->build,
                                   .flags = &flags};
    exit_status status = choose_for_device(o, device, &request.forms, &profile);
    clp_form best = clp_form_after(request.forms, 0);
    if (!status && best != CLP_SOURCE)
        status = driver_macros_add_args(o, session, request.inputs, &w->build, &profile);
    if (!status && form != CLP_SOURCE && form != best)
        inform("%s is %s, and is converted to %s for %s", path, CLP_FORMS[form]->title,
               CLP_FORMS[best]->title, clp_buf_str(&device->name));
    if (form != CLP_SOURCE && !has_code_options(o))
        clp_list_add(&flags, "-O0"); /* it is converted, and not optimised again */
    if (w->folder && best != CLP_SOURCE)
        workload_add_flags(w, &flags);
    clp_list_extend(&flags, &o->flags);
    clp_flags_take_form(&flags);
    double start = clp_os_seconds();
    if (!status)
        status = compile_for_device(o, device, request, &p->bytes);
    p->compile_seconds = clp_os_seconds() - start;
    clp_list_free(&profile);
    clp_list_free(&flags);
    return status;
}

/* The library takes clBuildProgram's options at a load, and none of clpipe's own. */
static bool applies_at_load(const code_options *o, const char *option)
{
    return clp_has_word("--strict -v", option) || clp_starts_with(option, "-D") ||
           clp_starts_with(option, "--emit=") || clp_list_has(&o->source.build, option);
}

/* For --emit: takes the images of other forms out of a file that is compiled already. */
static exit_status keep_only(clp_form form, const char *path, clp_buf *bytes)
{
    clp_bundle all, kept = {0};
    clp_buf error = {0}, written = {0};
    exit_status status = STATUS_DONE;
    if (!clp_bundle_read(clp_buf_span(bytes), &all, &error))
        status = fail(STATUS_BAD_INPUT, "%s: %s", path, error.data);
    for (size_t i = 0; !status && i < all.count; i++)
        if (all.images[i].form == form)
            clp_bundle_add(&kept, &all.images[i]);
    if (!status && !kept.count)
        status = fail(STATUS_BAD_INPUT, "%s has no %s image, which --emit asks for", path,
                      CLP_FORMS[form]->title);
    if (!status && kept.count < all.count) {
        clp_bundle_write(&kept, &written);
        clp_buf_free(bytes);
        *bytes = written;
    }
    clp_bundle_free(&all);
    clp_bundle_free(&kept);
    clp_buf_free(&error);
    return status;
}

/* Leaves the file's bytes for the library, with the build options. */
static exit_status use_as_it_is(const launch_options *o, const workload *w, device_program *p)
{
    const clp_list *flags = &o->code.flags;
    for (size_t i = 0; i < flags->count; i++)
        if (!applies_at_load(&o->code, flags->items[i]))
            return fail(STATUS_BAD_USAGE, "%s is compiled already, so %s cannot apply",
                        w->path.data, flags->items[i]);
    workload_format_options(w, o, &(clp_list){0}, &p->options_text);
    clp_form named = options_named_form(&o->code);
    return named == CLP_NO_FORM ? STATUS_DONE : keep_only(named, w->path.data, &p->bytes);
}

/* Whether clpipe-cc can make something for the device of a file with these bytes. */
static bool can_compile(clp_span bytes, const clp_device *device)
{
    clp_form form = clp_sniff_form(bytes);
    if (clp_is_bundle(bytes) || CLP_FORMS[form]->is_device_code)
        return false;
    /* Compiled code cannot be turned back into source, for a device that takes nothing else. */
    if (form != CLP_SOURCE && clp_device_best_form(device) == CLP_SOURCE)
        return false;
    return clp_compiler_is_installed();
}

exit_status program_prepare(const launch_options *o, const device_session *session,
                            const workload *w, device_program *p)
{
    const char *path = w->path.data;
    *p = (device_program){0};
    /* Standard input is left for the compiler. Having no bytes here, it counts as source. */
    if (!clp_equal(path, "-")) {
        exit_status status = read_input(path, &p->bytes);
        if (status)
            return status;
    }
    if (!can_compile(clp_buf_span(&p->bytes), session->device))
        return use_as_it_is(o, w, p);
    clp_form form = clp_sniff_form(clp_buf_span(&p->bytes));
    clp_buf_truncate(&p->bytes, 0);
    /* Code that needs no change is still wrapped in a bundle, which has the kernels' signatures. */
    clp_form named = options_named_form(&o->code);
    bool is_wanted = form != CLP_SOURCE && (named == CLP_NO_FORM || named == form);
    if (is_wanted && clp_device_takes(session->device, form) && !has_code_options(&o->code))
        return compiler_describe(path, &p->bytes);
    return compile(&o->code, session, w, form, p);
}

static exit_status no_such_kernel(const device_program *p, const char *path, const char *name)
{
    clp_buf all = {0}, text = {0};
    clp_list names = {0};
    clp_suggestion nearest = {.typed = name};
    clp_program_string(p->program, CL_PROGRAM_KERNEL_NAMES, &all);
    clp_list_split(&names, clp_buf_str(&all), ";");
    for (size_t i = 0; i < names.count; i++)
        clp_suggest(&nearest, names.items[i]);
    clp_list_join(&names, ", ", &text);
    if (nearest.best)
        fail(STATUS_BAD_USAGE, "%s has no kernel '%s'; did you mean '%s'?", path, name,
             nearest.best);
    else
        fail(STATUS_BAD_USAGE, "%s has no kernel '%s'; it has %s", path, name,
             text.size ? text.data : "none");
    clp_list_free(&names);
    clp_buf_free(&all);
    clp_buf_free(&text);
    return STATUS_BAD_USAGE;
}

/* Reads the signatures of the image that the library chose. The library has checked only the parts
 * of the bundle that it needed. */
static exit_status read_signatures(const char *path, device_program *p)
{
    clp_bundle bundle;
    clp_buf error = {0};
    exit_status status = STATUS_DONE;
    if (clp_bundle_read(clp_buf_span(&p->bytes), &bundle, &error))
        clp_signatures_read(bundle.images[p->report->image].kernels, &p->signatures);
    else
        status = fail(STATUS_BAD_INPUT, "%s: %s", path, error.data);
    clp_bundle_free(&bundle);
    clp_buf_free(&error);
    return status;
}

exit_status program_build(const device_session *s, const char *path, const char *name,
                          device_program *p)
{
    clpipe_options load = CLPIPE_OPTIONS_INIT;
    load.data = clp_buf_str(&p->bytes);
    load.size = p->bytes.size;
    load.build_options = clp_buf_str(&p->options_text);
    p->program = clpipe_load(s->context, &load, &p->report, NULL);
    if (!p->program)
        return fail(STATUS_BAD_INPUT, "%s: %s", path, clpipe_last_error());
    cl_int error;
    p->kernel = clp_cl->clCreateKernel(p->program, name, &error);
    if (error == CL_INVALID_KERNEL_NAME)
        return no_such_kernel(p, path, name);
    exit_status status = read_signatures(path, p);
    if (status)
        return status;
    p->signature = clp_signatures_find(&p->signatures, name);
    return check_cl(error, "clCreateKernel");
}

void program_free(device_program *p)
{
    if (p->kernel)
        clp_cl->clReleaseKernel(p->kernel);
    if (p->program)
        clp_cl->clReleaseProgram(p->program);
    clpipe_report_free(p->report);
    clp_signatures_free(&p->signatures);
    clp_buf_free(&p->bytes);
    clp_buf_free(&p->options_text);
    *p = (device_program){0};
}
