#include "forms/sniff.h"

#include "format/elf.h"

clp_form clp_sniff_form(clp_span data)
{
    /* The forms with an ELF machine go first, since "native" claims any ELF file. */
    unsigned machine = clp_elf_machine(data);
    FOR_FORMS (form, CLP_ALL_FORMS) {
        const clp_form_row *row = CLP_FORMS[form];
        if (!machine || row->elf_machine != machine)
            continue;
        if (!row->has_signature || row->has_signature(data))
            return form;
    }
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (CLP_FORMS[form]->has_signature && CLP_FORMS[form]->has_signature(data))
            return form;
    return CLP_SOURCE;
}

bool clp_sniff_needs(clp_form form, clp_span data, clp_list *needs, clp_buf *error)
{
    CLP_ASSERT(form < CLP_FORM_COUNT);
    if (!CLP_FORMS[form]->read_needs)
        return true;
    return CLP_FORMS[form]->read_needs(data, needs, error);
}
