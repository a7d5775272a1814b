#include "forms/forms.h"

#include "forms/opencl_c.h"

extern const clp_form_row CLP_NATIVE_FORM, CLP_CUBIN_FORM, CLP_HSACO_FORM, CLP_PTX_FORM,
    CLP_INTEL_FORM, CLP_SPIRV_FORM, CLP_SPIR_FORM, CLP_OPENCL_C_FORM;

/* Source is whatever has no other form's signature. */
static const clp_form_row SOURCE_FORM = {
    .name = "source",
    .title = "source",
    .ending = ".cl",
    .rank = 90,
    .is_default = true,
    .read_needs = clp_opencl_c_read_address_need,
    .handover = CLP_AS_SOURCE,
};

const clp_form_row *const CLP_FORMS[CLP_FORM_COUNT] = {
    [CLP_NATIVE] = &CLP_NATIVE_FORM,     [CLP_CUBIN] = &CLP_CUBIN_FORM,
    [CLP_PTX] = &CLP_PTX_FORM,           [CLP_SPIRV] = &CLP_SPIRV_FORM,
    [CLP_SPIR] = &CLP_SPIR_FORM,         [CLP_SOURCE] = &SOURCE_FORM,
    [CLP_HSACO] = &CLP_HSACO_FORM,       [CLP_INTEL] = &CLP_INTEL_FORM,
    [CLP_OPENCL_C] = &CLP_OPENCL_C_FORM,
};

clp_form clp_form_after(clp_form_set forms, unsigned rank)
{
    clp_form best = CLP_NO_FORM;
    for (unsigned i = 0; i < CLP_FORM_COUNT; i++) {
        if (!(forms & CLP_FORM_BIT(i)) || CLP_FORMS[i]->rank <= rank)
            continue;
        if (best == CLP_NO_FORM || CLP_FORMS[i]->rank < CLP_FORMS[best]->rank)
            best = (clp_form)i;
    }
    return best;
}

clp_form clp_form_named(clp_span name)
{
    for (unsigned i = 0; i < CLP_FORM_COUNT; i++)
        if (clp_span_is(name, CLP_FORMS[i]->name))
            return (clp_form)i;
    return CLP_NO_FORM;
}

static bool belongs_to_vendor(const char *arch, clp_form form)
{
    const clp_arches *arches = CLP_FORMS[form]->arches;
    return arches && clp_starts_with(arch, arches->prefix);
}

clp_form_set clp_default_forms(const char *arch)
{
    clp_form_set forms = 0;
    FOR_FORMS (form, CLP_ALL_FORMS) {
        bool is_wanted = arch ? belongs_to_vendor(arch, form) : !CLP_FORMS[form]->arches;
        if (is_wanted && CLP_FORMS[form]->is_default)
            forms |= CLP_FORM_BIT(form);
    }
    return forms;
}

clp_form_set clp_late_forms(void)
{
    clp_form_set forms = CLP_FORM_BIT(CLP_SOURCE);
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (CLP_FORMS[form]->set_late)
            forms |= CLP_FORM_BIT(form);
    return forms;
}

clp_form_set clp_forms_made_alone(void)
{
    clp_form_set forms = 0;
    FOR_FORMS (form, CLP_ALL_FORMS & ~CLP_FORM_BIT(CLP_SOURCE))
        if (!CLP_FORMS[form]->needs_tool)
            forms |= CLP_FORM_BIT(form);
    return forms;
}

bool clp_forms_need_tool(clp_form_set forms)
{
    FOR_FORMS (form, forms)
        if (CLP_FORMS[form]->needs_tool)
            return true;
    return false;
}

const clp_predefines *clp_predefines_of(clp_form_set forms)
{
    FOR_FORMS (form, forms)
        if (CLP_FORMS[form]->arches)
            return CLP_FORMS[form]->arches->predefines;
    return NULL;
}

/* Whether one of `names` is another name of the GPU `arch`. */
static bool has_same_gpu(const clp_arches *vendor, const clp_list *names, const char *arch)
{
    for (size_t i = 0; vendor->covers && i < names->count; i++)
        if (vendor->covers(names->items[i], arch) && vendor->covers(arch, names->items[i]))
            return true;
    return false;
}

void clp_arches_of(clp_form_set forms, const clp_list *arches, clp_list *own)
{
    for (size_t i = 0; i < arches->count; i++)
        FOR_FORMS (form, forms)
            if (belongs_to_vendor(arches->items[i], form) &&
                !has_same_gpu(CLP_FORMS[form]->arches, own, arches->items[i]))
                clp_list_add_once(own, arches->items[i]);
}
