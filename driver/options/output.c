#include "options/output.h"

#include "common/whole_files.h"
#include "options/embed.h"
#include "os/os.h"
#include "os/paths.h"

/* A kind of output file. */
typedef struct {
    const char *ending; /* NULL where a path has no ending that clpipe knows */
    clp_form form;      /* CLP_NO_FORM for a bundle */
    output_wrap wrap;
} file_kind;

static const file_kind BUNDLE = {".clb", CLP_NO_FORM, WRAP_BUNDLE};

/* What --emit asks for. */
typedef struct {
    clp_form_set forms;
    clp_form last; /* the form that was named last, or the default form if none was */
    bool wants_text;
} emit_request;

static exit_status refuse_form(const char *name)
{
    clp_buf names = {0};
    FOR_FORMS (form, CLP_ALL_FORMS) {
        clp_buf_printf(&names, "%s%s", names.size ? ", " : "", CLP_FORMS[form]->name);
        if (CLP_FORMS[form]->text_name)
            clp_buf_printf(&names, ", %s", CLP_FORMS[form]->text_name);
    }
    fail(STATUS_BAD_USAGE, "--emit=%s: the forms are %s", name, names.data);
    clp_buf_free(&names);
    return STATUS_BAD_USAGE;
}

/* The form whose text has this name, as SPIR's has "llvm", or CLP_NO_FORM. */
static clp_form form_with_text_name(const char *name)
{
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (CLP_FORMS[form]->text_name && clp_equal(name, CLP_FORMS[form]->text_name))
            return form;
    return CLP_NO_FORM;
}

static exit_status read_emit(const compile_options *o, emit_request *emit)
{
    *emit = (emit_request){.last = CLP_SPIRV, .wants_text = o->output.text};
    for (size_t i = 0; i < o->output.emit.count; i++) {
        const char *name = o->output.emit.items[i];
        clp_form form = form_with_text_name(name);
        if (form != CLP_NO_FORM)
            emit->wants_text = true;
        else
            form = clp_form_named(clp_span_of(name));
        if (form == CLP_NO_FORM)
            return refuse_form(name);
        emit->last = form;
        emit->forms |= CLP_FORM_BIT(form);
    }
    return STATUS_DONE;
}

static file_kind find_kind(const char *ending, const file_kind *kinds, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (kinds[i].ending && clp_os_equal_ignoring_case(ending, kinds[i].ending))
            return kinds[i];
    return (file_kind){0};
}

/* The kind that the path's ending names, if any. `path` may be NULL. */
static file_kind kind_of_path(const char *path)
{
    if (!path)
        return (file_kind){0};
    const char *ending = clp_path_ending(path);
    const file_kind bundles[] = {
        BUNDLE, {".c", CLP_NO_FORM, WRAP_C_SOURCE}, {".h", CLP_NO_FORM, WRAP_C_HEADER}};
    file_kind kind = find_kind(ending, bundles, CLP_COUNT(bundles));
    FOR_FORMS (form, CLP_ALL_FORMS & ~CLP_FORM_BIT(CLP_SOURCE)) {
        const clp_form_row *row = CLP_FORMS[form];
        const file_kind images[] = {{row->ending, form, WRAP_NONE},
                                    {row->other_ending, form, WRAP_NONE},
                                    {row->text_ending, form, WRAP_TEXT}};
        if (!kind.ending)
            kind = find_kind(ending, images, CLP_COUNT(images));
    }
    return kind;
}

/* The kind that the ending of -o has `named` wins. Without one, the kind follows from --emit. */
static file_kind choose_kind(file_kind named, const emit_request *emit, bool needs_bundle)
{
    const clp_form_row *row = CLP_FORMS[emit->last];
    /* .bin, the ending of CLP_NATIVE, stands for whichever driver's binary is asked for. It is too
     * common an ending to ask for one by itself. */
    if (named.form == CLP_NATIVE && row->is_drivers_build)
        named.form = emit->last;
    bool is_just_a_name = named.form == CLP_NATIVE && emit->last == CLP_SPIRV;
    if (named.ending && !is_just_a_name)
        return named;
    if (needs_bundle || row->is_drivers_build)
        return BUNDLE;
    if (emit->wants_text && row->text_ending)
        return (file_kind){row->text_ending, emit->last, WRAP_TEXT};
    return (file_kind){row->ending, emit->last, WRAP_NONE};
}

/* A bundle's forms without --emit: the portable ones, and those of each vendor in --arch. */
static clp_form_set default_forms(const compile_options *o)
{
    const clp_list *arches = &o->code.target.arches;
    clp_form_set forms = clp_default_forms(NULL);
    if (!o->internal.describe)
        for (size_t i = 0; i < arches->count; i++)
            forms |= clp_default_forms(arches->items[i]);
    if (o->code.pipeline.strip || o->code.pipeline.coarsening.count) {
        forms &= ~CLP_FORM_BIT(CLP_SOURCE);
        forms |= CLP_FORM_BIT(CLP_OPENCL_C); /* for the drivers that only the source would serve */
    }
    return forms;
}

/* What .bin means with no --emit: a driver's binary, if --arch asks for one. */
static clp_form binary_of_arches(const compile_options *o, clp_form otherwise)
{
    FOR_FORMS (form, default_forms(o))
        if (CLP_FORMS[form]->is_drivers_build)
            return form;
    return otherwise;
}

static bool has_several_images(const compile_options *o, clp_form form)
{
    clp_list arches = {0};
    clp_arches_of(CLP_FORM_BIT(form), &o->code.target.arches, &arches);
    bool has_several = CLP_FORMS[form]->is_for_one_arch && arches.count > 1;
    clp_list_free(&arches);
    return has_several;
}

/* A late constant with no default must get its value at load. Only a bundle can name such a
 * constant, and only some forms can take a value. The other forms are dropped if they are merely
 * portable defaults, and refused if --emit or --arch asked for them. */
static exit_status fit_late(const code_options *o, output_plan *plan)
{
    const clp_late_set *late = &o->source.late;
    clp_form_set fixed = plan->forms & ~clp_late_forms();
    for (size_t i = 0; i < late->count; i++) {
        const char *declaration = o->source.late_declarations.items[i];
        if (late->items[i].has_default)
            continue;
        if (!output_is_bundle(plan))
            return fail(STATUS_BAD_USAGE,
                        "--late=%s has no default, and only a bundle (.clb) takes a value at load",
                        declaration);
        if (!fixed)
            continue;
        const clp_form_row *best = CLP_FORMS[clp_form_after(fixed, 0)];
        if (!plan->is_default || best->arches)
            return fail(STATUS_BAD_USAGE,
                        "--late=%s has no default, and the %s image can have no other value; "
                        "give one after the type, as in N:int=4, or leave that form out",
                        declaration, best->title);
        plan->forms &= ~fixed;
    }
    return STATUS_DONE;
}

/* Whether the options ask for more than one bare image can hold. */
static bool must_be_bundle(const compile_options *o, const emit_request *emit)
{
    bool has_several_forms = emit->forms & ~CLP_FORM_BIT(emit->last);
    bool has_several_arches = emit->forms && has_several_images(o, emit->last);
    return has_several_forms || has_several_arches || emit->last == CLP_SOURCE ||
           o->variants.are_given || o->internal.bundle || o->internal.describe;
}

/* Whether a bundle is the better default, and no option asks for another kind of file. */
static bool prefers_bundle(const compile_options *o, const emit_request *emit, file_kind named)
{
    if (named.ending || o->output.text || o->output.object || o->output.preprocess ||
        o->output.stop_after)
        return false;
    return (o->internal.bundle_by_default && !emit->forms) || o->output.syntax_only ||
           o->code.source.late.count;
}

static bool is_text(file_kind kind)
{
    return kind.wrap == WRAP_TEXT || (kind.form != CLP_NO_FORM && CLP_FORMS[kind.form]->is_text);
}

/* The option that says which images there are to be. */
static const char *option_for_images(const compile_options *o)
{
    if (o->variants.texts.count)
        return "--variant";
    if (o->variants.vary.count)
        return "--vary";
    return o->variants.are_given ? "a second --profile" : "--emit";
}

/* Refuses a file of one image where the options ask for other images, or for more. */
static exit_status check_one_image(const compile_options *o, const emit_request *emit,
                                   file_kind kind, bool needs_bundle)
{
    if (needs_bundle || (emit->forms && kind.form != emit->last)) {
        const char *advice = needs_bundle ? "; write a bundle (.clb)" : "";
        return fail(STATUS_BAD_USAGE,
                    "a %s file holds one %s image, which is not what %s asks for%s", kind.ending,
                    CLP_FORMS[kind.form]->title, option_for_images(o), advice);
    }
    if (has_several_images(o, kind.form))
        return fail(STATUS_BAD_USAGE, "a %s file is for one --arch; write a bundle (.clb)",
                    kind.ending);
    return STATUS_DONE;
}

/* Refuses a kind of file that -S, -c or --stop-after cannot write. */
static exit_status check_mode(const compile_options *o, file_kind kind, file_kind named)
{
    bool is_bundle = kind.form == CLP_NO_FORM;
    if (o->internal.raw_object)
        return STATUS_DONE;
    if (o->output.text && !is_text(kind))
        return fail(STATUS_BAD_USAGE, "-S writes text, which a %s file is not", kind.ending);
    if (o->output.stop_after) {
        bool is_named_otherwise = named.ending == kind.ending && !clp_equal(kind.ending, ".ll");
        if (is_bundle || is_named_otherwise)
            return fail(STATUS_BAD_USAGE,
                        "--stop-after writes one module as LLVM IR, not a %s file", kind.ending);
    } else if (o->output.object && (is_bundle || CLP_FORMS[kind.form]->is_device_code)) {
        return fail(STATUS_BAD_USAGE, "-c writes SPIR or SPIR-V to link later, not a %s file",
                    kind.ending);
    }
    return STATUS_DONE;
}

/* Whether a .cl after -o means source, and no form. What -E writes is source. So is an input, and
 * the user must then hear that it would be replaced, whatever else is wrong. */
static bool names_source(const compile_options *o)
{
    return o->output.preprocess || clp_list_has(&o->inputs, o->output.path);
}

/* Chooses the kind of the output, and checks the options against it. */
static exit_status settle_kind(const compile_options *o, emit_request emit, file_kind *kind)
{
    file_kind named = kind_of_path(o->output.path);
    if (named.form == CLP_OPENCL_C && names_source(o))
        named = (file_kind){0};
    if (named.form == CLP_NATIVE && !emit.forms)
        emit.last = binary_of_arches(o, emit.last);
    bool needs_bundle = must_be_bundle(o, &emit) || prefers_bundle(o, &emit, named);
    *kind = choose_kind(named, &emit, needs_bundle);
    if (kind->form != CLP_NO_FORM) {
        exit_status status = check_one_image(o, &emit, *kind, needs_bundle);
        if (status)
            return status;
    }
    return check_mode(o, *kind, named);
}

static compile_goal goal_of(const compile_options *o)
{
    if (o->output.syntax_only)
        return GOAL_CHECK;
    if (o->output.preprocess)
        return GOAL_PREPROCESS;
    if (o->internal.describe)
        return GOAL_DESCRIBE;
    if (o->internal.library_for)
        return GOAL_LIBRARY;
    if (o->internal.raw_object)
        return GOAL_RAW_OBJECT;
    return GOAL_COMPILE;
}

static void plan_goal(const compile_options *o, output_plan *plan)
{
    plan->goal = goal_of(o);
    plan->writes_output = plan->goal != GOAL_CHECK;
    plan->keeps_inputs_apart = o->output.folder || plan->goal == GOAL_CHECK;
    /* These two follow -E even where -fsyntax-only has taken the goal from it. */
    plan->needs_targets = !o->output.preprocess && plan->goal != GOAL_DESCRIBE;
    plan->has_one_unit = !plan->needs_targets || plan->goal == GOAL_LIBRARY;
}

static void plan_file(const compile_options *o, file_kind kind, output_plan *plan)
{
    plan->wrap = kind.wrap;
    plan->is_text = is_text(kind);
    plan->ending = kind.ending;
    if (o->output.stop_after) {
        plan->wrap = WRAP_TEXT;
        plan->is_text = true;
        plan->ending = ".ll";
    }
    if (o->output.preprocess) {
        plan->is_text = true;
        plan->ending = ".i";
    }
}

static void plan_forms(const compile_options *o, const emit_request *emit, file_kind kind,
                       output_plan *plan)
{
    plan->is_default = !emit->forms;
    if (kind.form != CLP_NO_FORM)
        plan->forms = CLP_FORM_BIT(kind.form);
    else if (emit->forms)
        plan->forms = emit->forms;
    else
        plan->forms = default_forms(o);
    /* No target writes a driver's own binary, so a check of that form reads the source as SPIR. */
    if (plan->goal == GOAL_CHECK && (plan->forms & CLP_FORM_BIT(CLP_NATIVE)))
        plan->forms |= CLP_FORM_BIT(CLP_SPIR);
}

exit_status output_plan_of(const compile_options *o, output_plan *plan)
{
    emit_request emit;
    file_kind kind;
    *plan = (output_plan){0};
    exit_status status = read_emit(o, &emit);
    if (!status)
        status = settle_kind(o, emit, &kind);
    if (status)
        return status;
    plan_goal(o, plan);
    plan_file(o, kind, plan);
    plan_forms(o, &emit, kind, plan);
    bool writes_images = plan->writes_output && !o->output.preprocess && !o->output.stop_after;
    if (!writes_images)
        return STATUS_DONE;
    if (o->code.pipeline.coarsening.count && (plan->forms & CLP_FORM_BIT(CLP_SOURCE)))
        return fail(STATUS_BAD_USAGE,
                    "--coarsen divides the launch, for which the source would be wrong; write "
                    "opencl-c in its place");
    return fit_late(&o->code, plan);
}

bool output_is_bundle(const output_plan *plan)
{
    return plan->wrap != WRAP_NONE && plan->wrap != WRAP_TEXT;
}

void output_path(const compile_options *o, const output_plan *plan, const char *input,
                 clp_buf *path)
{
    if (o->output.path) {
        clp_buf_puts(path, o->output.path);
        return;
    }
    if (o->output.folder) {
        clp_buf_printf(path, "%s/", o->output.folder);
    } else if (o->output.preprocess || o->output.stop_after) {
        clp_buf_puts(path, "-");
        return;
    }
    clp_span stem = clp_equal(input, "-") ? clp_span_of("a") : clp_path_stem(input);
    clp_buf_printf(path, "%.*s%s", (int)stem.size, stem.data, plan->ending);
}

/* One variant or part that lacks --strip is enough to ship the source of them all. */
static void warn_of_half_stripped(const clp_bundle *bundle, const char *path)
{
    bool has_stripped = false, has_unstripped = false;
    for (size_t i = 0; i < bundle->count; i++) {
        const clp_image *image = &bundle->images[i];
        if (clp_has_word(image->flags, "--strip"))
            has_stripped = true;
        else if (image->form != CLP_SOURCE)
            has_unstripped = true;
    }
    if (has_stripped && has_unstripped && clp_bundle_has_source(bundle))
        warn("%s holds the source, since only some of its variants or parts have --strip", path);
}

exit_status output_hold_bundle(const compile_options *o, const output_plan *plan,
                               const clp_bundle *bundle, const char *path)
{
    clp_buf bytes = {0}, text = {0};
    exit_status status = STATUS_DONE;
    warn_of_half_stripped(bundle, path);
    clp_bundle_write(bundle, &bytes);
    if (plan->wrap == WRAP_BUNDLE) {
        hold_output(path, clp_buf_span(&bytes));
    } else {
        bool is_header = plan->wrap == WRAP_C_HEADER;
        status = embed_bundle(clp_buf_span(&bytes), path, o->output.symbol, is_header, &text);
        if (!status)
            hold_output(path, clp_buf_span(&text));
    }
    clp_buf_free(&bytes);
    clp_buf_free(&text);
    return status;
}
