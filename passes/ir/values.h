/* A growable list of LLVM values. Editing IR while walking it is unsafe, so a pass often collects
 * the values in such a list first, and edits them in a second loop. */
#ifndef PASSES_IR_VALUES_H
#define PASSES_IR_VALUES_H

#include <llvm-c/Core.h>
#include <stddef.h>

/* The zero value is an empty list. The list owns its array, and LLVM owns the values. */
typedef struct {
    LLVMValueRef *items;
    size_t count, capacity;
} ir_values;

void ir_push(ir_values *list, LLVMValueRef value);
/* Leaves the list empty, and ready for more use. */
void ir_values_free(ir_values *list);

#endif
