#include "ir/worklist.h"

void worklist_add(worklist *list, LLVMValueRef value)
{
    if (!value || worklist_has(list, value))
        return;
    clp_map_put(&list->seen, value, 0);
    ir_push(&list->all, value);
}

bool worklist_has(const worklist *list, LLVMValueRef value)
{
    return clp_map_get(&list->seen, value, NULL);
}

void worklist_free(worklist *list)
{
    ir_values_free(&list->all);
    clp_map_free(&list->seen);
}
