#include "ir/values.h"

#include "base/buffer.h"

#include <stdlib.h>

void ir_push(ir_values *list, LLVMValueRef value)
{
    CLP_ASSERT(list->count <= list->capacity);
    if (clp_reserve(&list->items, &list->capacity, list->count + 1, sizeof(LLVMValueRef)))
        list->items[list->count++] = value;
}

void ir_values_free(ir_values *list)
{
    free(list->items);
    *list = (ir_values){0};
}
