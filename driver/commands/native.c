#include "commands/native.h"

#include "common/clashes.h"
#include "common/compiler.h"
#include "common/whole_files.h"
#include "devices/macros.h"
#include "devices/profile.h"
#include "launch/device_forms.h"
#include "launch/program.h"

/* Passes on those of the output's options that clpipe-cc must carry out: the language, the variants
 * and the depfile. This file carries out the rest itself. */
static void add_output_flags(const compile_options *o, const char *output, clp_list *args)
{
    for (size_t i = 0; i < o->output_flags.count; i++) {
        const char *flag = o->output_flags.items[i];
        if (clp_starts_with(flag, "-x") || clp_starts_with(flag, "--variant="))
            clp_list_add(args, flag);
    }
    if (!o->depfile.is_wanted && !o->depfile.path)
        return;
    if (o->depfile.path)
        clp_list_addf(args, "-MF%s", o->depfile.path);
    else
        clp_list_add(args, "-MD");
    clp_list_addf(args, "--depfile-output=%s", output);
    for (size_t i = 0; i < o->depfile.targets.count; i++)
        clp_list_addf(args, "-MT%s", o->depfile.targets.items[i]);
    if (o->depfile.has_absolute_paths)
        clp_list_add(args, "--absolute-deps");
    if (o->depfile.has_phony_rules)
        clp_list_add(args, "-MP");
}

/* Compiles to a bundle in memory, and adds its images to `out`. `bytes` gets that whole bundle,
 * which `out` keeps. */
static exit_status add_compiled(const compile_options *o, clp_compile_request request,
                                const char *output, clp_bundle *out, clp_span *bytes)
{
    clp_buf data = {0}, error = {0};
    clp_list flags = {0};
    clp_list_extend(&flags, &o->code.flags);
    add_output_flags(o, output, &flags);
    request.flags = &flags;
    exit_status status = compiler_run_again(request, &data);
    clp_list_free(&flags);
    clp_bundle read = {0};
    *bytes = clp_bundle_keep(out, clp_buf_span(&data));
    if (!status && !clp_bundle_read(*bytes, &read, &error))
        status = fail(STATUS_INTERNAL, "the compiler's output: %s", error.data);
    for (size_t i = 0; i < read.count; i++)
        clp_bundle_add(out, &read.images[i]);
    clp_bundle_free(&read);
    clp_buf_free(&data);
    clp_buf_free(&error);
    return status;
}

/* Replaces image `index` of `out` with the driver's build of it. The image is one of the bundle
 * `bundle_bytes`, and the library finds it there by its options. */
static exit_status make_native(const device_session *s, clp_span bundle_bytes, clp_bundle *out,
                               size_t index)
{
    clp_image *image = &out->images[index];
    clpipe_options load = CLPIPE_OPTIONS_INIT;
    load.data = bundle_bytes.data;
    load.size = bundle_bytes.size;
    load.build_options = image->options;
    load.cache = CLPIPE_CACHE_OFF;
    cl_program program = clpipe_load(s->context, &load, NULL, NULL);
    if (!program)
        return fail(STATUS_BAD_INPUT, "%s", clpipe_last_error());
    clp_buf binary = {0};
    exit_status status = check_cl(clp_program_binary(program, s->device->id, &binary),
                                  "asking the driver for its binary");
    image->form = CLP_NATIVE;
    image->needs = "";
    image->data = clp_bundle_keep(out, clp_buf_span(&binary));
    image->target = clp_bundle_keep(out, clp_buf_span(&s->device->identity)).data;
    clp_buf_free(&binary);
    clp_cl->clReleaseProgram(program);
    return status;
}

/* Adds the driver's binary of each variant, for the device that --device=`name` means. */
static exit_status add_device(const compile_options *o, const char *name, const clp_list *inputs,
                              const char *output, clp_bundle *out)
{
    device_session s;
    clp_list profile = {0};
    clp_compile_request request = {.inputs = inputs, .profile = &profile};
    clp_span bytes = {0};
    size_t first = out->count;
    exit_status status = session_open(name, &s);
    if (!status)
        status = choose_for_device(&o->code, s.device, &request.forms, &profile);
    request.forms = CLP_FORM_BIT(clp_form_after(request.forms, 0));
    if (!status)
        status = driver_macros_add_args(&o->code, &s, inputs, NULL, &profile);
    if (!status)
        status = add_compiled(o, request, output, out, &bytes);
    for (size_t i = first; !status && i < out->count; i++)
        status = make_native(&s, bytes, out, i);
    clp_list_free(&profile);
    session_close(&s);
    return status;
}

/* Adds the plan's other forms. They are for other machines, so --device does not narrow their
 * profile. */
static exit_status add_portable(const compile_options *o, const output_plan *plan,
                                const clp_list *inputs, const char *output, clp_bundle *out)
{
    clp_form_set forms = plan->forms & ~CLP_FORM_BIT(CLP_NATIVE);
    if (!forms)
        return STATUS_DONE;
    clp_list profile = {0};
    exit_status status = STATUS_DONE;
    if (o->code.target.profile)
        status = profile_add_args(&o->code, NULL, &profile);
    if (!status) {
        clp_compile_request request = {.inputs = inputs, .profile = &profile, .forms = forms};
        clp_span bytes;
        status = add_compiled(o, request, output, out, &bytes);
    }
    clp_list_free(&profile);
    return status;
}

/* Holds the output of the one program that `inputs` form. */
static exit_status compile_program(const compile_options *o, const output_plan *plan,
                                   const clp_list *inputs)
{
    const char *device_option = o->code.target.device;
    bool is_bare = plan->wrap == WRAP_NONE;
    clp_bundle bundle = {0};
    clp_buf output = {0};
    clp_list devices = {0};
    output_path(o, plan, inputs->items[0], &output);
    clp_list_split(&devices, device_option ? device_option : "0", ",");
    exit_status status = STATUS_DONE;
    if (is_bare && devices.count != 1)
        status =
            fail(STATUS_BAD_USAGE, "a .bin file holds one device's binary; write a bundle (.clb)");
    for (size_t i = 0; !status && i < devices.count; i++)
        status = add_device(o, devices.items[i], inputs, output.data, &bundle);
    if (!status)
        status = add_portable(o, plan, inputs, output.data, &bundle);
    if (!status && is_bare && bundle.count)
        hold_output(output.data, bundle.images[0].data);
    else if (!status)
        status = output_hold_bundle(o, plan, &bundle, output.data);
    clp_list_free(&devices);
    clp_buf_free(&output);
    clp_bundle_free(&bundle);
    return status;
}

static exit_status plan_outputs(const compile_options *o, const output_plan *plan)
{
    for (size_t i = 0; i < o->inputs.count; i++)
        clashes_note_read(o->inputs.items[i]);
    size_t count = plan->keeps_inputs_apart ? o->inputs.count : 1;
    for (size_t i = 0; i < count; i++) {
        clp_buf output = {0};
        output_path(o, plan, o->inputs.items[i], &output);
        clashes_plan(output.data);
        clp_buf_free(&output);
    }
    return check_outputs_are_safe();
}

static exit_status compile_programs(const compile_options *o, const output_plan *plan)
{
    if (!plan->keeps_inputs_apart)
        return compile_program(o, plan, &o->inputs);
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < o->inputs.count; i++)
        status = compile_program(o, plan, CLP_LIST_OF(o->inputs.items[i]));
    return status;
}

exit_status compile_native(const compile_options *o, const output_plan *plan)
{
    CLP_ASSERT(plan->forms & CLP_FORM_BIT(CLP_NATIVE));
    if (!o->inputs.count || clp_list_has(&o->inputs, "-"))
        return fail(STATUS_BAD_USAGE,
                    "--emit=native needs input files, since it compiles them more than once");
    exit_status status = plan_outputs(o, plan);
    if (!status && o->output.folder)
        status = make_output_folder(o->output.folder);
    if (!status)
        status = compile_programs(o, plan);
    if (!status)
        status = write_held_outputs();
    return status;
}
