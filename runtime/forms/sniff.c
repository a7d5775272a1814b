#include "forms/sniff.h"

#include "format/elf.h"

clp_form clp_sniff_form(clp_span data)
{
    unsigned machine = clp_elf_machine(data); /* first, since any other ELF file counts as native */
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (machine && CLP_FORMS[form]->elf_machine == machine &&
            (!CLP_FORMS[form]->has_signature || CLP_FORMS[form]->has_signature(data)))
            return form;
    FOR_FORMS (form, CLP_ALL_FORMS)
        if (CLP_FORMS[form]->has_signature && CLP_FORMS[form]->has_signature(data))
            return form;
    return CLP_SOURCE;
}

bool clp_sniff_needs(clp_form form, clp_span data, clp_list *needs, clp_buf *error)
{
    return !CLP_FORMS[form]->read_needs || CLP_FORMS[form]->read_needs(data, needs, error);
}
