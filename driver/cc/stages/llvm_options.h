/* Sets LLVM's own options, from -mllvm and --inline-threshold. They belong to the whole process. So
 * the parent sets the command's, which every unit inherits, and a unit adds its variant's. */
#ifndef CC_LLVM_OPTIONS_H
#define CC_LLVM_OPTIONS_H

#include "options/options.h"

exit_status llvm_options_set(const code_options *command);
exit_status llvm_options_add(const code_options *command, const code_options *of_variant);

#endif
