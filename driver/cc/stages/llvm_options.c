#include "cc/stages/llvm_options.h"

#include "ir/ir.h"

#include <inttypes.h>
#include <string.h>

/* Sets the threshold, unless it is UNSET, and the options from the index `first` on. */
static exit_status set(uint64_t inline_threshold, const clp_list *options, size_t first)
{
    clp_list all = {0};
    if (inline_threshold != UNSET) {
        clp_list_addf(&all, "-inline-threshold=%" PRIu64, inline_threshold);
        clp_list_addf(&all, "-inlinehint-threshold=%" PRIu64, inline_threshold);
    }
    for (size_t i = first; i < options->count; i++)
        clp_list_add(&all, options->items[i]);
    if (!all.count)
        return STATUS_DONE;
    clp_buf error = {0};
    exit_status status = STATUS_DONE;
    if (!seam_set_options((const char *const *)all.items, all.count, ir_writer(&error))) {
        const char *reason = error.size ? error.data : "-mllvm: LLVM refused the option";
        status = fail(STATUS_BAD_USAGE, "%.*s", (int)strcspn(reason, "\n"), reason);
    }
    clp_list_free(&all);
    clp_buf_free(&error);
    return status;
}

exit_status llvm_options_set(const code_options *command)
{
    return set(command->pipeline.inline_threshold, &command->pipeline.llvm, 0);
}

/* A variant's list of -mllvm starts with the command's. */
exit_status llvm_options_add(const code_options *command, const code_options *of_variant)
{
    uint64_t inline_threshold = of_variant->pipeline.inline_threshold;
    if (inline_threshold == command->pipeline.inline_threshold)
        inline_threshold = UNSET;
    return set(inline_threshold, &of_variant->pipeline.llvm, command->pipeline.llvm.count);
}
