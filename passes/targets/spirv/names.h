/* Both SPIR-V writers take a mangled name for a builtin by how it begins: atomic_add_float,
 * convert_rgb or vload_pixel. So they see no mangled name but the builtins'. */
#ifndef PASSES_SPIRV_NAMES_H
#define PASSES_SPIRV_NAMES_H

#include "ir/ir.h"

/* Before and after the writer. */
void spirv_hide_names(LLVMModuleRef module);
void spirv_restore_names(clp_buf *words);

#endif
