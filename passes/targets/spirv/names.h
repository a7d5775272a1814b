/* Both SPIR-V writers take a mangled name for a builtin by how it begins, and so mistake a
 * program's own atomic_add_float, convert_rgb or vload_pixel. Therefore every mangled name that is
 * no builtin's is disguised while the writer runs: _Z11convert_rgbf becomes ?Z11convert_rgbf. */
#ifndef PASSES_SPIRV_NAMES_H
#define PASSES_SPIRV_NAMES_H

#include "ir/ir.h"

/* Call this before the writer. */
void spirv_hide_names(LLVMModuleRef module);
/* Call this on what the writer made. */
void spirv_restore_names(clp_buf *words);

#endif
