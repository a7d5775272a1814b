/* The forms that a vendor's tool makes from SPIR-V. They belong to the SPIR target, which writes
 * the SPIR-V once and hands it to each row.
 *
 * Another vendor needs a folder with the three functions of a row, and a line in the table. */
#ifndef PASSES_DERIVED_FORMS_H
#define PASSES_DERIVED_FORMS_H

#include "targets/common/target.h"
#include "targets/intel/intel.h"

typedef struct {
    clp_form form;
    /* Says what the installed tool can build. It is asked only where SPIR-V can be written. */
    void (*survey)(const target_options *options, target_offer *offer);
    /* Runs before any job that wants the form. It fails for bad options, or a missing tool. */
    target_step *check;
    /* Adds the form's images, or refuses the form. `spirv` is valid, and needs `features` of a
     * device. */
    target_status (*write)(target_code *code, clp_span spirv, const clp_list *features);
} derived_form;

/* The table, in the order in which the images follow the SPIR-V. It is a macro because the target's
 * row needs the set of these forms as a constant. */
#define DERIVED_FORM_TABLE(ROW)                                                                    \
    ROW(CLP_INTEL, intel_form_survey, intel_form_check, intel_form_write)

#endif
