/* The table of forms, and the questions that span its rows. */
#ifndef CLP_FORMS_H
#define CLP_FORMS_H

#include "format/form_row.h"

extern const clp_form_row *const CLP_FORMS[CLP_FORM_COUNT];

/* Of `forms`, the one with the next rank after `rank`, or CLP_NO_FORM. A lower rank is better. */
clp_form clp_form_after(clp_form_set forms, unsigned rank);
/* Each of `forms`, best first. */
#define FOR_FORMS(form, forms)                                                                     \
    for (clp_form form = clp_form_after(forms, 0); (form) != CLP_NO_FORM;                          \
         (form) = clp_form_after(forms, CLP_FORMS[form]->rank))

/* CLP_NO_FORM for an unknown name. */
clp_form clp_form_named(clp_span name);
/* The default forms of the vendor that `arch` belongs to; for NULL, those of no vendor. */
clp_form_set clp_default_forms(const char *arch);
/* The forms that take values for late constants at load. The others have only the defaults. */
clp_form_set clp_late_forms(void);
/* The compiled forms that clpipe-cc makes with no tool of a vendor's. */
clp_form_set clp_forms_made_alone(void);
bool clp_forms_need_tool(clp_form_set forms);
/* Adds those of `arches` that belong to the vendor of one of `forms`, each once. */
void clp_arches_of(clp_form_set forms, const clp_list *arches, clp_list *own);
/* The macros of the vendor that one of the forms belongs to, or NULL if all are portable. */
const clp_predefines *clp_predefines_of(clp_form_set forms);

#endif
