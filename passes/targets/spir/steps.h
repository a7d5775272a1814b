/* The steps of the portable target that also serve a form which a vendor's tool makes from SPIR-V.
 * Whatever SPIR-V cannot hold refuses such a form too. common/target.h says what each step does. */
#ifndef PASSES_SPIR_STEPS_H
#define PASSES_SPIR_STEPS_H

#include "targets/common/target.h"

void spir_survey(const target_options *options, clp_form form, target_offer *offer);
target_status spir_check(target_code *code);
void spir_add_clang_args(const target_options *options, clp_list *args);
target_status spir_refuse(target_code *code);
bool spir_legalise(const target_code *code, clp_buf *error);

#endif
