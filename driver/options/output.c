#include "options/output.h"

#include "os/os.h"
#include "os/paths.h"

/* A kind of output file. */
typedef struct {
    const char *ending; /* NULL for no kind */
    clp_form form;      /* CLP_NO_FORM for a bundle */
    output_wrap wrap;
} file_kind;

static const file_kind BUNDLE = {".clb", CLP_NO_FORM, WRAP_BUNDLE};

/* What --emit asks for. */
typedef struct {
    clp_form_set forms;
    clp_form last; /* the default one, when it names none */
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

static exit_status read_emit(const compile_options *o, emit_request *emit)
{
    *emit = (emit_request){.last = CLP_SPIRV, .wants_text = o->output.text};
    for (size_t i = 0; i < o->output.emit.count; i++) {
        const char *name = o->output.emit.items[i];
        emit->last = clp_form_named(clp_span_of(name));
        FOR_FORMS (form, CLP_ALL_FORMS)
            if (CLP_FORMS[form]->text_name && clp_equal(name, CLP_FORMS[form]->text_name)) {
                emit->last = form;
                emit->wants_text = true;
            }
        if (emit->last == CLP_NO_FORM)
            return refuse_form(name);
        emit->forms |= CLP_FORM_BIT(emit->last);
    }
    return STATUS_DONE;
}

static file_kind kind_of_path(const char *path)
{
    file_kind kinds[3 + 3 * CLP_FORM_COUNT] = {
        BUNDLE, {".c", CLP_NO_FORM, WRAP_C_SOURCE}, {".h", CLP_NO_FORM, WRAP_C_HEADER}};
    size_t count = 3;
    FOR_FORMS (form, CLP_ALL_FORMS & ~CLP_FORM_BIT(CLP_SOURCE)) {
        kinds[count++] = (file_kind){CLP_FORMS[form]->ending, form, WRAP_NONE};
        kinds[count++] = (file_kind){CLP_FORMS[form]->other_ending, form, WRAP_NONE};
        kinds[count++] = (file_kind){CLP_FORMS[form]->text_ending, form, WRAP_TEXT};
    }
    for (size_t i = 0; path && i < count; i++)
        if (kinds[i].ending && clp_os_equal_ignoring_case(clp_path_ending(path), kinds[i].ending))
            return kinds[i];
    return (file_kind){0};
}

static file_kind choose_kind(file_kind named, const emit_request *emit, bool needs_bundle)
{
    const clp_form_row *row = CLP_FORMS[emit->last];
    /* .bin is too common an ending to mean a device binary by itself. */
    if (named.form == CLP_NATIVE && row->is_drivers_build)
        named.form = emit->last;
    if (named.ending && !(named.form == CLP_NATIVE && emit->last == CLP_SPIRV))
        return named;
    if (needs_bundle || row->is_drivers_build)
        return BUNDLE;
    return emit->wants_text && row->text_ending
               ? (file_kind){row->text_ending, emit->last, WRAP_TEXT}
               : (file_kind){row->ending, emit->last, WRAP_NONE};
}

static clp_form_set default_forms(const compile_options *o)
{
    clp_form_set forms = clp_default_forms(NULL);
    for (size_t i = 0; !o->internal.describe && i < o->code.target.arches.count; i++)
        forms |= clp_default_forms(o->code.target.arches.items[i]);
    return o->code.pipeline.strip ? forms & ~CLP_FORM_BIT(CLP_SOURCE) : forms;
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

/* Only a bundle can name its late constants, and some forms can have only their defaults. */
static exit_status fit_late(const compile_options *o, output_plan *plan)
{
    const clp_late_set *late = &o->code.source.late;
    clp_form_set fixed = plan->forms & ~clp_late_forms();
    for (size_t i = 0; i < late->count; i++) {
        if (!late->items[i].has_default && plan->wrap <= WRAP_TEXT)
            return fail(STATUS_BAD_USAGE,
                        "--late=%s has no default, and only a bundle (.clb) takes a value at load",
                        o->code.source.late_declarations.items[i]);
        if (late->items[i].has_default || !fixed)
            continue;
        clp_form form = clp_form_after(fixed, 0);
        if (!plan->is_default || CLP_FORMS[form]->arches)
            return fail(STATUS_BAD_USAGE,
                        "--late=%s has no default, and the %s image can have no other value; "
                        "give one after the type, as in N:int=4, or leave that form out",
                        o->code.source.late_declarations.items[i], CLP_FORMS[form]->title);
        plan->forms &= ~fixed;
    }
    return STATUS_DONE;
}

exit_status output_plan_of(const compile_options *o, output_plan *plan)
{
    emit_request emit;
    *plan = (output_plan){.is_default = !o->output.emit.count};
    exit_status status = read_emit(o, &emit);
    if (status)
        return status;
    file_kind named = kind_of_path(o->output.path);
    if (named.form == CLP_NATIVE && !emit.forms)
        emit.last = binary_of_arches(o, emit.last);
    bool needs_bundle = emit.forms & ~CLP_FORM_BIT(emit.last) ||
                        (emit.forms && has_several_images(o, emit.last)) ||
                        emit.last == CLP_SOURCE || o->code.source.variants.count ||
                        o->internal.bundle || o->internal.describe;
    needs_bundle |= ((o->internal.bundle_by_default && !emit.forms) || o->output.syntax_only ||
                     o->code.source.late.count) &&
                    !o->output.text && !o->output.object && !o->output.preprocess &&
                    !o->output.stop_after && !named.ending;
    file_kind kind = choose_kind(named, &emit, needs_bundle);
    const clp_form_row *bare = kind.form == CLP_NO_FORM ? NULL : CLP_FORMS[kind.form];
    bool is_text = kind.wrap == WRAP_TEXT || (bare && bare->is_text);
    if (bare && (needs_bundle || (emit.forms && kind.form != emit.last)))
        return fail(STATUS_BAD_USAGE,
                    "a %s file holds one %s image, which is not what %s asks for%s", kind.ending,
                    bare->title, o->code.source.variants.count ? "--variant" : "--emit",
                    needs_bundle ? "; write a bundle (.clb)" : "");
    if (bare && has_several_images(o, kind.form))
        return fail(STATUS_BAD_USAGE, "a %s file is for one --arch; write a bundle (.clb)",
                    kind.ending);
    if (o->output.text && !is_text)
        return fail(STATUS_BAD_USAGE, "-S writes text, which a %s file is not", kind.ending);
    if (o->output.object && !o->output.stop_after && (!bare || bare->is_device_code))
        return fail(STATUS_BAD_USAGE, "-c writes SPIR or SPIR-V to link later, not a %s file",
                    kind.ending);
    if (o->output.stop_after &&
        (!bare || (named.ending == kind.ending && !clp_equal(kind.ending, ".ll"))))
        return fail(STATUS_BAD_USAGE, "--stop-after writes one module as LLVM IR, not a %s file",
                    kind.ending);
    plan->wrap = o->output.stop_after ? WRAP_TEXT : kind.wrap;
    plan->is_text = is_text || o->output.stop_after;
    plan->ending = o->output.preprocess ? ".i" : o->output.stop_after ? ".ll" : kind.ending;
    plan->forms = bare ? CLP_FORM_BIT(kind.form) : emit.forms ? emit.forms : default_forms(o);
    if (o->output.syntax_only &&
        plan->forms & CLP_FORM_BIT(CLP_NATIVE)) /* which no target writes */
        plan->forms |= CLP_FORM_BIT(CLP_SPIR);
    return o->code.source.late.count && !o->output.preprocess && !o->output.stop_after &&
                   !o->output.syntax_only
               ? fit_late(o, plan)
               : STATUS_DONE;
}

void output_path(const compile_options *o, const output_plan *plan, const char *input,
                 clp_buf *path)
{
    clp_span stem = clp_equal(input, "-") ? clp_span_of("a") : clp_path_stem(input);
    if (o->output.path)
        clp_buf_puts(path, o->output.path);
    else if ((o->output.preprocess || o->output.stop_after) && !o->output.folder)
        clp_buf_puts(path, "-");
    else
        clp_buf_printf(path, "%s%s%.*s%s", o->output.folder ? o->output.folder : "",
                       o->output.folder ? "/" : "", (int)stem.size, stem.data, plan->ending);
}

exit_status output_hold_bundle(const compile_options *o, const output_plan *plan,
                               const clp_bundle *bundle, const char *path)
{
    clp_buf bytes = {0}, text = {0};
    clp_bundle_write(bundle, &bytes);
    exit_status status = STATUS_DONE;
    if (plan->wrap != WRAP_BUNDLE)
        status = embed_bundle(clp_buf_span(&bytes), path, o->output.symbol,
                              plan->wrap == WRAP_C_HEADER, &text);
    if (!status)
        hold_output(path, clp_buf_span(text.size ? &text : &bytes));
    clp_buf_free(&bytes);
    clp_buf_free(&text);
    return status;
}
