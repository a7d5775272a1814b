#include "ir/worklist.h"

void worklist_add(worklist *w, LLVMValueRef value)
{
    if (value && !worklist_has(w, value)) {
        clp_map_put(&w->seen, value, 0);
        ir_push(&w->all, value);
    }
}

bool worklist_has(const worklist *w, LLVMValueRef value)
{
    return clp_map_get(&w->seen, value, NULL);
}

void worklist_free(worklist *w)
{
    ir_values_free(&w->all);
    clp_map_free(&w->seen);
}
