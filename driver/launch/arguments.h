/* A kernel's arguments as the command line gives them. */
#ifndef RUN_ARGUMENTS_H
#define RUN_ARGUMENTS_H

#include "common/message.h"
#include "format/signature.h"
#include "launch/values.h"

typedef enum { ARG_IN, ARG_OUT, ARG_INOUT, ARG_LOCAL, ARG_VALUE } argument_kind;

typedef struct {
    const char *text; /* as given */
    argument_kind kind;
    value_type type;
    size_t size;         /* in bytes */
    clp_buf initial;     /* empty for local memory */
    uint64_t row;        /* as npy_read gives it */
    const char *save_to; /* for out:...=@FILE */
} argument;

typedef struct {
    argument *items;
    size_t count;
} argument_list;

/* No buffer may be larger than `largest` bytes. The list borrows `words`; free it after failure
 * too. */
exit_status arguments_parse(char *const *words, size_t count, uint64_t largest,
                            argument_list *list);
void arguments_free(argument_list *list);
bool argument_is_output(const argument *a);

/* check_arguments.c */
exit_status arguments_check(const argument_list *list, const clp_kernel *kernel);

#endif
