/* A list of values to visit, each once. The zero value is empty. */
#ifndef PASSES_WORKLIST_H
#define PASSES_WORKLIST_H

#include "base/map.h"
#include "ir/ir.h"

typedef struct {
    ir_values all;
    clp_map seen;
} worklist;

/* Does nothing for NULL, or for a value that the list has. */
void worklist_add(worklist *w, LLVMValueRef value);
bool worklist_has(const worklist *w, LLVMValueRef value);
void worklist_free(worklist *w);

#endif
