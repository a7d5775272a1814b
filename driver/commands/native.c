#include "commands/native.h"

#include "common/clashes.h"
#include "common/compiler.h"
#include "common/whole_files.h"
#include "devices/variant_devices.h"
#include "launch/device_forms.h"
#include "launch/program.h"

#include <stdlib.h>

/* One output in the making. */
typedef struct {
    const compile_options *options;
    const variant_list *variants;
    const clp_list *inputs;
    clp_buf path;
    clp_bundle bundle;
} program;

/* Compares the values of an option that may not have been given. */
static bool is_same(const char *a, const char *b)
{
    return a && b ? clp_equal(a, b) : a == b;
}

static bool wants_native(const variant *v)
{
    return v->plan.forms & CLP_FORM_BIT(CLP_NATIVE);
}

/* Passes on those of the output's options that clpipe-cc must carry out: the language, the forms,
 * the variants and the depfile. This file carries out the rest itself. */
static void add_output_flags(const compile_options *o, const char *output, clp_list *args)
{
    static const char *const STARTS[] = {"-x", "--emit=", "--variant=", "--vary="};
    for (size_t i = 0; i < o->output_flags.count; i++) {
        const char *flag = o->output_flags.items[i];
        if (clp_span_starts_any(clp_span_of(flag), STARTS, CLP_COUNT(STARTS)))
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

/* Describes the variants' devices for one compile. For native images, `local` names the device
 * that will build them. It is NULL for the other forms, which are for other machines, so that the
 * command's --device does not narrow their profile. */
static exit_status add_device_flags(const program *p, const char *local, clp_list *flags)
{
    size_t count = p->variants->count;
    variant_list aimed = {.items = clp_zalloc(count, sizeof(variant)), .count = count};
    for (size_t i = 0; i < count; i++) {
        aimed.items[i] = p->variants->items[i]; /* a shallow copy, which is not freed */
        code_options *o = &aimed.items[i].options.code;
        if (local)
            o->target.device = o->target.profile ? NULL : local;
        else if (!o->target.profile && is_same(o->target.device, p->options->code.target.device))
            o->target.device = NULL;
    }
    clp_list_extend(flags, &p->options->device_flags);
    exit_status status = variant_devices_add_args(&aimed, p->inputs, flags);
    free(aimed.items);
    return status;
}

/* Compiles to a bundle in memory, and adds its images to the program's. `bytes` gets that whole
 * bundle, which the program's keeps. `own_flags` are for this compile alone. */
static exit_status add_compiled(program *p, const clp_list *own_flags, clp_span *bytes)
{
    clp_bundle *out = &p->bundle;
    clp_buf data = {0}, error = {0};
    clp_list flags = {0};
    clp_list_extend(&flags, own_flags);
    clp_list_extend(&flags, &p->options->code.flags);
    add_output_flags(p->options, p->path.data, &flags);
    exit_status status =
        compiler_run_again((clp_compile_request){.inputs = p->inputs, .flags = &flags}, &data);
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
    image->meant_for = ""; /* `target` says more */
    image->data = clp_bundle_keep(out, clp_buf_span(&binary));
    image->target = clp_bundle_keep(out, clp_buf_span(&s->device->identity)).data;
    clp_buf_free(&binary);
    clp_cl->clReleaseProgram(program);
    return status;
}

/* Adds the driver's binary of each variant, for the device that --device=`name` means. */
static exit_status add_device(program *p, const char *name)
{
    device_session s;
    clp_list flags = {0}, unused_profile = {0};
    clp_form_set forms = 0;
    clp_span bytes = {0};
    size_t first = p->bundle.count;
    exit_status status = session_open(name, &s);
    if (!status)
        status = choose_for_device(&p->options->code, s.device, &forms, &unused_profile);
    if (!status) {
        clp_list_addf(&flags, "--native-from=%s", CLP_FORMS[clp_form_after(forms, 0)]->name);
        status = add_device_flags(p, name, &flags);
    }
    if (!status)
        status = add_compiled(p, &flags, &bytes);
    for (size_t i = first; !status && i < p->bundle.count; i++)
        status = make_native(&s, bytes, &p->bundle, i);
    clp_list_free(&flags);
    clp_list_free(&unused_profile);
    session_close(&s);
    return status;
}

static exit_status add_other_forms(program *p)
{
    clp_form_set forms = 0;
    for (size_t i = 0; i < p->variants->count; i++)
        forms |= p->variants->items[i].plan.forms;
    if (forms == CLP_FORM_BIT(CLP_NATIVE))
        return STATUS_DONE;
    clp_list flags = {0};
    clp_span bytes;
    exit_status status = add_device_flags(p, NULL, &flags);
    if (!status)
        status = add_compiled(p, &flags, &bytes);
    clp_list_free(&flags);
    return status;
}

/* Holds the output of the one program that `inputs` form. */
static exit_status compile_program(const compile_options *o, const variant_list *variants,
                                   const clp_list *inputs)
{
    const output_plan *plan = &variants->items[0].plan;
    const char *device_option = o->code.target.device;
    bool is_bare = plan->wrap == WRAP_NONE;
    program p = {.options = o, .variants = variants, .inputs = inputs};
    clp_list devices = {0};
    output_path(o, plan, inputs->items[0], &p.path);
    clp_list_split(&devices, device_option ? device_option : "0", ",");
    exit_status status = STATUS_DONE;
    if (is_bare && devices.count != 1)
        status =
            fail(STATUS_BAD_USAGE, "a .bin file holds one device's binary; write a bundle (.clb)");
    for (size_t i = 0; !status && i < devices.count; i++)
        status = add_device(&p, devices.items[i]);
    if (!status)
        status = add_other_forms(&p);
    if (!status && is_bare && p.bundle.count)
        hold_output(p.path.data, p.bundle.images[0].data);
    else if (!status)
        status = output_hold_bundle(o, plan, &p.bundle, p.path.data);
    clp_list_free(&devices);
    clp_buf_free(&p.path);
    clp_bundle_free(&p.bundle);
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

static exit_status compile_programs(const compile_options *o, const variant_list *variants)
{
    if (!variants->items[0].plan.keeps_inputs_apart)
        return compile_program(o, variants, &o->inputs);
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < o->inputs.count; i++)
        status = compile_program(o, variants, CLP_LIST_OF(o->inputs.items[i]));
    return status;
}

static exit_status check_usage(const compile_options *o, const variant_list *variants)
{
    if (!o->inputs.count || clp_list_has(&o->inputs, "-"))
        return fail(STATUS_BAD_USAGE,
                    "--emit=native needs input files, since it compiles them more than once");
    for (size_t i = 0; i < variants->count; i++) {
        const code_options *own = &variants->items[i].options.code;
        bool has_commands_device = is_same(own->target.device, o->code.target.device) &&
                                   is_same(own->target.profile, o->code.target.profile);
        if (wants_native(&variants->items[i]) && !has_commands_device)
            return fail(STATUS_BAD_USAGE,
                        "native images are for the devices of the command's --device; give a "
                        "variant for another device or profile an --emit of its own");
    }
    return STATUS_DONE;
}

exit_status compile_native(const compile_options *o, const variant_list *variants)
{
    exit_status status = check_usage(o, variants);
    if (!status)
        status = plan_outputs(o, &variants->items[0].plan);
    if (!status && o->output.folder)
        status = make_output_folder(o->output.folder);
    if (!status)
        status = compile_programs(o, variants);
    if (!status)
        status = write_held_outputs();
    return status;
}
