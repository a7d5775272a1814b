/* Decides whether saving a program's binary pays, from its form and the driver's row. Asking some
 * drivers for a binary costs more than the build. docs/cache.md has the evidence. */
#ifndef CLP_POLICY_H
#define CLP_POLICY_H

#include "load/lookup.h"

/* Whether to save unasked. If not, the lookup notes why. */
bool clp_policy_saves(clp_lookup *lookup, cl_program program, clp_save_time when);
/* Whether a later build finds what this program's launches compiled. */
bool clp_policy_shares_launches(const clp_driver *driver);

#endif
