/* A list that holds each value once, in the order in which the values were first added. It serves
 * to walk a graph that may have cycles, such as the uses of a value or the calls of a module:
 *
 *   worklist_add(&list, start);
 *   for (size_t i = 0; i < list.all.count; i++)
 *       ... visit list.all.items[i], and add its neighbours ... */
#ifndef PASSES_WORKLIST_H
#define PASSES_WORKLIST_H

#include "base/map.h"
#include "ir/ir.h"

/* The zero value is an empty list. */
typedef struct {
    ir_values all;
    clp_map seen; /* the same values, as a set */
} worklist;

/* Does nothing for NULL, or for a value that the list already has. */
void worklist_add(worklist *list, LLVMValueRef value);
bool worklist_has(const worklist *list, LLVMValueRef value);
void worklist_free(worklist *list);

#endif
