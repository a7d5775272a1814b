#include "options/output.h"

#include "os/os.h"

#define ANY_FORM CLP_FORM_COUNT

static const struct ending {
    const char *ending;
    clp_form form;
    output_wrap wrap;
} ENDINGS[] = {
    {".spv", CLP_SPIRV, WRAP_NONE},  {".spvasm", CLP_SPIRV, WRAP_TEXT},
    {".bc", CLP_SPIR, WRAP_NONE},    {".spir", CLP_SPIR, WRAP_NONE},
    {".ll", CLP_SPIR, WRAP_TEXT},    {".bin", CLP_NATIVE, WRAP_NONE},
    {".ptx", CLP_PTX, WRAP_NONE},    {".cubin", CLP_CUBIN, WRAP_NONE},
    {".clb", ANY_FORM, WRAP_BUNDLE}, {".c", ANY_FORM, WRAP_C_SOURCE},
    {".h", ANY_FORM, WRAP_C_HEADER},
};

static exit_status read_emit(const options *o, output_plan *plan, size_t *count, clp_form *last)
{
    for (size_t i = 0; i < o->emit.count; i++) {
        const char *name = clp_equal(o->emit.items[i], "llvm") ? "spir" : o->emit.items[i];
        clp_form form = clp_form_named(clp_span_of(name));
        if (form == CLP_FORM_COUNT)
            return fail(STATUS_BAD_USAGE,
                        "--emit=%s: the forms are spirv, spir, llvm, ptx, cubin, native and source",
                        name);
        *count += !(plan->forms & CLP_FORM_BIT(form));
        plan->forms |= CLP_FORM_BIT(form);
        *last = form;
    }
    return STATUS_DONE;
}

static const struct ending *named_ending(const char *path)
{
    for (size_t i = 0; path && i < CLP_COUNT(ENDINGS); i++)
        if (clp_os_equal_ignoring_case(clp_path_ending(path), ENDINGS[i].ending))
            return &ENDINGS[i];
    return NULL;
}

static const struct ending *default_ending(clp_form form, output_wrap wrap)
{
    for (size_t i = 0; i < CLP_COUNT(ENDINGS); i++)
        if (ENDINGS[i].wrap == wrap && (ENDINGS[i].form == form || ENDINGS[i].form == ANY_FORM))
            return &ENDINGS[i];
    return NULL;
}

exit_status output_plan_of(const options *o, output_plan *plan)
{
    *plan = (output_plan){.is_default = !o->emit.count};
    size_t count = 0;
    clp_form form = CLP_SPIRV;
    exit_status status = read_emit(o, plan, &count, &form);
    if (status)
        return status;
    bool needs_bundle = count > 1 || (form == CLP_CUBIN && o->arches.count > 1) ||
                        form == CLP_SOURCE || o->variants.count || o->bundle || o->describe;
    needs_bundle |= o->bundle_by_default && !count && !o->text && !o->object && !o->preprocess &&
                    !named_ending(o->output);
    bool wants_text = o->text || clp_list_has(&o->emit, "llvm");
    const struct ending *chosen = named_ending(o->output);
    if (chosen && form == CLP_SPIRV && clp_equal(chosen->ending, ".bin"))
        chosen = NULL; /* too common an ending to mean a device binary by itself */
    if (!chosen && (needs_bundle || form == CLP_NATIVE))
        chosen = default_ending(form, WRAP_BUNDLE);
    if (!chosen)
        chosen = default_ending(form, wants_text && form >= CLP_SPIRV ? WRAP_TEXT : WRAP_NONE);
    if (chosen->form != ANY_FORM && (needs_bundle || (count && chosen->form != form)))
        return fail(STATUS_BAD_USAGE,
                    "a %s file holds one %s image, which is not what %s asks for%s", chosen->ending,
                    CLP_FORMS[chosen->form].title, o->variants.count ? "--variant" : "--emit",
                    needs_bundle ? "; write a bundle (.clb)" : "");
    if (chosen->form == CLP_CUBIN && o->arches.count > 1)
        return fail(STATUS_BAD_USAGE, "a .cubin file is for one --arch; write a bundle (.clb)");
    if (o->text && chosen->wrap != WRAP_TEXT && chosen->form != CLP_PTX)
        return fail(STATUS_BAD_USAGE, "-S writes text, which a %s file is not", chosen->ending);
    if (o->object && (chosen->form == ANY_FORM || chosen->form < CLP_SPIRV))
        return fail(STATUS_BAD_USAGE, "-c writes SPIR or SPIR-V to link later, not a %s file",
                    chosen->ending);
    if (o->stop_after && (chosen->form == ANY_FORM ||
                          (chosen == named_ending(o->output) && !clp_equal(chosen->ending, ".ll"))))
        return fail(STATUS_BAD_USAGE, "--stop-after writes one module as LLVM IR, not a %s file",
                    chosen->ending);
    plan->wrap = o->stop_after ? WRAP_TEXT : chosen->wrap;
    plan->ending = o->preprocess ? ".i" : o->stop_after ? ".ll" : chosen->ending;
    if (chosen->form != ANY_FORM)
        plan->forms |= CLP_FORM_BIT(chosen->form);
    else if (!count)
        plan->forms = CLP_FORM_BIT(CLP_SPIRV) | CLP_FORM_BIT(CLP_SPIR) | CLP_FORM_BIT(CLP_SOURCE);
    if (!count && chosen->form == ANY_FORM && o->arches.count && !o->describe)
        plan->forms |= CLP_FORM_BIT(CLP_PTX);
    return STATUS_DONE;
}

void output_path(const options *o, const output_plan *plan, const char *input, clp_buf *path)
{
    clp_span stem = clp_equal(input, "-") ? clp_span_of("a") : clp_path_stem(input);
    if (o->output)
        clp_buf_puts(path, o->output);
    else if ((o->preprocess || o->stop_after) && !o->out_dir)
        clp_buf_puts(path, "-");
    else
        clp_buf_printf(path, "%s%s%.*s%s", o->out_dir ? o->out_dir : "", o->out_dir ? "/" : "",
                       (int)stem.size, stem.data, plan->ending);
}

exit_status output_write_bundle(const options *o, const output_plan *plan, const clp_bundle *bundle,
                                const char *path)
{
    clp_buf bytes = {0}, text = {0};
    clp_bundle_write(bundle, &bytes);
    exit_status status = STATUS_DONE;
    if (plan->wrap != WRAP_BUNDLE)
        status =
            embed_bundle(clp_buf_span(&bytes), path, o->symbol, plan->wrap == WRAP_C_HEADER, &text);
    if (!status)
        status = write_output(path, clp_buf_span(text.size ? &text : &bytes));
    clp_buf_free(&bytes);
    clp_buf_free(&text);
    return status;
}
