/* --late in the front end. Each macro is a call of a function with no body, which Clang refuses
 * wherever it needs a constant, and which then becomes a specialisation constant. */
#ifndef CC_LATE_H
#define CC_LATE_H

#include "format/late.h"
#include "ir/ir.h"

/* Defines the macros. Those whose bit is in `early` are plain constants, to find who is to blame
 * for an error. */
void late_write_prelude(const clp_late_set *set, uint64_t early, clp_buf *prelude);
/* Returns a constant whose macro has been made a string, or else NULL. */
const clp_late *late_adopt(const clp_late_set *set, bool takes_defaults, LLVMModuleRef module);

#endif
